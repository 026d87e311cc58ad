"""Asking the chat model twice, without memory and with it. Python, the CLI and chat all ask through this."""

from zhongshu.policy.prompts import opinions
from zhongshu.services import commands
from zhongshu.services.view import View
from zhongshu.state.commands.memory import Recall
from zhongshu.state.errors import ModelError
from zhongshu.state.facts import MAX_TEXT
from zhongshu.state.memory.opinions import SecondOpinion

RECALLED = 8
NOT_OFFERED = "Nothing was offered for memory: "


def gathered(view: View, question: str) -> SecondOpinion:
    """Once the independent answer is in, a later failure costs only the later parts."""
    fresh = _consult(view, opinions.independent(question))
    entries = tuple(commands.ask(view, Recall(question, RECALLED)))
    informed = conclusion = None
    note = None if entries else "Memory holds nothing relevant, so there is only one view."
    try:
        informed = _consult(view, opinions.with_memory(question, entries)) if entries else None
        conclusion = _consult(view, opinions.merged(question, fresh, informed))
    except ModelError as error:
        note = f"{NOT_OFFERED}{error}"
    return SecondOpinion(
        question=question,
        independent=fresh,
        with_memory=informed,
        entries=entries,
        conclusion=conclusion,
        note=note,
    )


def _consult(view: View, prompt: opinions.Prompt) -> str:
    from langchain_core.messages import HumanMessage, SystemMessage

    model, tenant = view.env.model(), view.tenant
    assert model is not None
    if not view.env.may_spend(tenant):
        raise ModelError("today's tokens are used up; `zhongshu config daily_tokens=N` raises the limit")
    answered = model.ask([SystemMessage(prompt[0]), HumanMessage(prompt[1])])
    view.env.spend(tenant, answered.tokens)
    if not answered.text:
        raise ModelError("the model's reply was empty")
    return answered.text[:MAX_TEXT]
