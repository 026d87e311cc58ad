"""The second opinion."""

from zhongshu.policy.audience import narrowest
from zhongshu.runtime.context import CallContext
from zhongshu.services.memory import opinions
from zhongshu.state.commands.memory import ProposeMemory
from zhongshu.state.errors import InputError, ModelError
from zhongshu.state.facts import MAX_TEXT
from zhongshu.state.memory.opinions import SecondOpinion


def second_opinion(ctx: CallContext, text: str) -> SecondOpinion:
    """Ask with no memory, profile or history, then with memory, and offer the merged conclusion."""
    ctx.only_owner("ask for a second opinion")
    question = text.strip()
    if not 0 < len(question) <= MAX_TEXT:
        raise InputError(f"a question takes 1 to {MAX_TEXT} characters")
    if ctx.env.model() is None:
        raise ModelError("a second opinion needs a chat model: give --model NAME, or set ZHONGSHU_MODEL")
    with ctx.env.store.write(ctx.env.tenant) as tx:
        ctx.env.stored_tenant(tx)  # a missing owner is found out before any tokens are spent
    views = opinions.gathered(ctx, question)
    if views.conclusion is None:
        return views
    audience = narrowest(ctx.tenant, (entry.audience for entry in views.entries))
    card = ctx.run(ProposeMemory(views.conclusion, audience))
    if card.state == "waiting":
        return views.model_copy(update={"approval": card.id})
    note = opinions.NOT_OFFERED + (card.note or f"{card.id} proposed it before, and was {card.state}")
    return views.model_copy(update={"note": note})
