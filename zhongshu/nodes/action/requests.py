"""Replies, relays, escalations, and the owner's answers to them."""

import json
from typing import Any

from zhongshu.language.text import clip, is_addressed, without_vocative, yes_or_no
from zhongshu.nodes.action import schedules
from zhongshu.nodes.concern.answers import settle_stuck
from zhongshu.perception.statements.negation import is_negated
from zhongshu.policy.audience import may_see
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards
from zhongshu.services.env import Job, RulingHandler
from zhongshu.services.memory.decisions import bearing_on
from zhongshu.services.search import recall
from zhongshu.state.actions import Action
from zhongshu.state.cases import Binding, Case, Ruling, Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.inbox import AnswerOnAction, AnswerOnReview
from zhongshu.state.errors import RefusedError
from zhongshu.state.verdicts import Outcome


def act(job: Job, ruling: Ruling) -> Writes:
    case, binding = job.case, ruling.bound
    writes = Writes(outcomes=[Outcome(type="direct_action")])
    if binding.signal.repeats:
        return writes + schedules.from_chat(job, ruling)
    if is_relay(case, binding):
        relayed = relay(job, binding.who or case.owner, without_vocative(binding.signal.text))
        line = "relay_sent" if case.tenant.is_owner(binding.who) else "relay_waits"
        said = wording.say.answering(case, line, who=binding.who) + drafts_in(case, relayed)
        return writes + relayed + messages.reply(case, said)
    return writes + messages.reply(case, job.answer or _plain_answer(job, ruling))


def is_relay(case: Case, binding: Binding) -> bool:
    if is_negated(binding.signal.text) and not case.by_owner:  # it may say what not to tell
        return False
    """One to a named person is passed on by rule, so that no model can drop it or claim to have sent it."""
    return binding.signal.act == "relay" and not case.tenant.same_person(binding.who, case.fact.sender)


def relay(job: Job, to: str, text: str) -> Writes:
    case = job.case
    return messages.message(
        case, "relay", to, wording.say(case.language, "relay", sender=case.fact.sender, text=text)
    )


def drafts_in(case: Case, writes: Writes) -> str:
    """The exact words of each message that would be passed on, for the reply to whoever ordered it."""
    drafts = (record for record in writes.records if isinstance(record, Action) and record.type == "relay")
    return "".join(wording.say(case.language, "will_read", who=one.to, text=one.text) for one in drafts)


def _plain_answer(job: Job, ruling: Ruling) -> str:
    """What can be answered with no model, from what everyone in the conversation may see."""
    case, signal = job.case, ruling.bound.signal
    question, viewers = without_vocative(signal.text), case.viewers
    known = {
        "recalled": [entry.conclusion for entry in recall.entries(job.env, job.tx, viewers, question, 3)],
        "decided": [decision.statement for decision in bearing_on(job.env, job.tx, question, viewers)],
    }
    lines = []
    for heading, texts in known.items():
        lines += [wording.say(case.language, heading), *(f"· {text}" for text in texts)] if texts else []
    return "\n".join(lines) or _why_not(job)


def _why_not(job: Job) -> str:
    """Only the owner, in private, is shown the provider's words, which may be about her account."""
    case, model = job.case, job.env.model()
    if model is None:
        return wording.say(case.language, "cannot")
    if not job.env.may_spend(case.tenant):
        return wording.say(case.language, "model_spent")
    if model.failure and case.by_owner and case.fact.direct:
        return wording.say(case.language, "model_said", text=model.failure)
    return wording.say(case.language, "model_failed")


def escalate(job: Job, ruling: Ruling) -> Writes:
    """Do nothing of what was asked, and put it before the owner. `doubt` names an exhausted budget."""
    case, fact, budget = job.case, job.case.fact, ruling.doubt
    withheld = budget and not may_see(case.tenant, (case.owner,), fact.audience)
    text = "…" if withheld else clip(without_vocative(fact.text), 300)
    # Asking the assistant for what only the owner can grant is asking the owner.
    audience = fact.audience and tuple(dict.fromkeys((*fact.audience, case.owner)))
    said = wording.say(
        case.language, "out_of_budget" if budget else "beyond", sender=fact.sender, text=text, budget=budget
    )
    asked = {"asker": fact.sender, "text": text} if fact.kind == "message" and not budget else {}
    card = messages.card(
        case, ruling.key, "review", "review.answer", said, audience=audience, urgent=True, payload=asked
    )
    writes = Writes.of("escalate", card)
    if not (case.by_owner and fact.kind == "message"):
        writes += messages.message(case, "escalation", case.owner, said, audience=audience)
    if is_addressed(fact):
        writes += messages.reply(case, wording.say.answering(case, "gave_up" if budget else "passed_on"))
    return writes


@handles
def answer_review(job: Job, command: AnswerOnReview) -> Writes:
    """A review carries out nothing. Whoever asked hears what the owner said."""
    card, given, writes = cards.settle(job, command)
    if card.is_escalation:
        return writes + cards.sparing(card, settle_stuck(job, card, given))
    asker = card.payload.get("asker")
    if asker is None or job.case.tenant.is_owner(asker):
        return writes
    line = {"approve": "owner_agreed", "reject": "owner_declined"}.get(given.type, "owner_said")
    owner = job.case.owner_in(card.language)
    text = wording.say(card.language, line, owner=owner, text=clip(card.payload["text"]), answer=given.text)
    return writes + messages.message(job.case, "report", asker, text, about=card, confirmed=True)


@handles
def answer_action(job: Job, command: AnswerOnAction) -> Writes:
    card, given, writes = cards.settle(job, command)
    case, action = job.case, job.tx.need(Action, card.subject or "")
    go = yes_or_no(given.text or "") if given.type == "respond" else given.type != "reject"
    if go is None:
        raise RefusedError(f"{card.id} takes yes or no; to change its words, approve it with an edit")
    if not go:
        return writes + Writes.of("record_only", case.revise(action, status="rejected"))
    edits: dict[str, Any] = {}
    if given.type == "edit" and action.type == "tool":
        if given.args is None:
            raise RefusedError("a tool call is edited by giving its arguments as a JSON object")
        edits = {"args": given.args, "text": json.dumps(given.args, ensure_ascii=False)}
    elif given.type == "edit":
        edits = {"text": given.text or action.text}
    queued = case.revise(action, status="queued", **edits)
    return writes + Writes.of("direct_action", messages.timed(case.tenant, queued, case.now))


RULINGS: dict[str, RulingHandler] = {"direct_action": act, "escalate": escalate}
