"""An action that breaks a binding decision waits for the owner."""

from zhongshu.memory_store.knowledge import ledger
from zhongshu.perception.ledger import prohibitions
from zhongshu.policy.audience import may_see
from zhongshu.policy.ledger import wording
from zhongshu.policy.sending import messages
from zhongshu.policy.sending.wording import say
from zhongshu.services.env import Job
from zhongshu.services.memory import decisions
from zhongshu.services.staging import stage
from zhongshu.state.actions import UNSENT, Action, Approval
from zhongshu.state.cases import Writes
from zhongshu.state.ledger import Decision
from zhongshu.state.records import Link


def broken_by(job: Job, deed: str) -> list[Decision]:
    """The decisions that an action would break. It has no scope, so every scope is checked."""
    said = ledger.statements(job.tx).items()
    return [
        job.tx.need(Decision, found) for found, statement in said if prohibitions.forbids(statement, deed)
    ]


def forbids_call(job: Job, tool: str, args: str) -> bool:
    """For a low-risk tool, which would otherwise run at once."""
    return bool(broken_by(job, prohibitions.deed("tool", tool, args, job.case.now)))


def hold_breaches(job: Job, writes: Writes) -> Writes:
    for action in [r for r in writes.records if isinstance(r, Action) and _is_outward(job, r)]:
        broken = broken_by(job, prohibitions.deed(action.type, action.to, action.text, action.at))
        if action.type == "relay":
            broken += [
                d for d in decisions.contradicted(job, action.text, action.audience) if d not in broken
            ]
        if broken:
            _hold(job, writes, action, broken)
    return writes


def _is_outward(job: Job, action: Action) -> bool:
    new = action.version == 1 and action.status in UNSENT
    return new and action.type in prohibitions.OUTWARD and not job.case.tenant.is_owner(action.to)


def _hold(job: Job, writes: Writes, action: Action, broken: list[Decision]) -> None:
    """Standing permission does not cover it. A card that it already has says what it breaks."""
    language = action.language
    shown = (
        d if may_see(job.case.tenant, action.audience, d.audience) else wording.unquoted(d) for d in broken
    )
    card = next((r for r in writes.records if isinstance(r, Approval) and r.subject == action.id), None)
    if card is None:
        line = "card_tool" if action.type == "tool" else "card_send"
        summary = say(language, line, to=action.to, text=action.text, sender=job.case.fact.sender)
        bound = {"subject": action.id, "subject_version": 1, "item": action.item, "text": action.text}
        card = messages.card(job.case, action.id, "action", "action.answer", summary, action, **bound)
        stage(job, writes, action, status="awaiting_approval")
        writes.records.append(card)
        writes.links.append(Link.between(card, "caused_by", action))
    warning = wording.say(language, "breaks", others=wording.quoted(language, shown))
    stage(job, writes, card, summary=f"{card.summary} {warning}")
    writes.links += [Link.between(card, "caused_by", decision) for decision in broken]
