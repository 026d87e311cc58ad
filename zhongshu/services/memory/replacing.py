"""One statement giving way to another, whether each is an entry or a decision."""

from collections.abc import Sequence

from zhongshu.language.text import clip
from zhongshu.policy.audience import may_see
from zhongshu.policy.memory import phrases
from zhongshu.services.env import Job
from zhongshu.services.memory import knowledge
from zhongshu.services.memory.knowledge import Held
from zhongshu.services.staging import present, stage
from zhongshu.state.actions import Answer, Approval
from zhongshu.state.cases import Writes
from zhongshu.state.errors import RefusedError
from zhongshu.state.ledger import Decision, DecisionState
from zhongshu.state.memory import Entry
from zhongshu.state.records import Link


def chosen(job: Job, card: Approval, given: Answer) -> list[Held]:
    """What gives way to an accepted card: its conflicts, nothing for "both", or what "replace" names."""
    words = (given.text or "") if given.type == "respond" else ""
    if phrases.choice(words) == "both":
        return []
    ids: Sequence[str] = card.standing[: card.payload.get("conflicts", 0)]
    if not card.standing and card.kind == "memory" and card.subject:  # a card from an earlier release
        return list(filter(None, [knowledge.held(job, card.subject)]))
    if (place := phrases.place_to_replace(words)) is not None:
        if not card.standing or place > len(card.standing):
            raise RefusedError(f"{card.id} shows no such statement to replace")
        ids = [card.standing[place - 1]] if place else ids or card.standing[:1]
    found = list(filter(None, (knowledge.held(job, one) for one in ids)))
    for record in found:
        if clip(record.label, knowledge.QUOTED) not in card.summary:
            raise RefusedError(f"{record.id} has changed since {card.id} was proposed")
    return found


def replace(job: Job, writes: Writes, old: Held, new: Held) -> None:
    if isinstance(old, Decision):
        return _retire(job, writes, old, new)
    stage(job, writes, old, state="outdated", superseded_by=new.id)
    if isinstance(new, Entry) and not new.tags and may_see(job.case.tenant, new.audience, old.audience):
        stage(job, writes, new, tags=old.tags)
    writes.links.append(Link.between(new, "supersedes", old))
    writes.reasons.append(f"{new.id} replaces {old.id}")
    return None


def drop(job: Job, writes: Writes, proposal: Decision, state: DecisionState, note: str) -> None:
    """End a proposal that never bound, and take its card out of the inbox."""
    card = job.tx.get(Approval, proposal.approval or "")
    if card and present(writes, card).state == "waiting":
        stage(job, writes, card, state="withdrawn", note=note)
    stage(job, writes, proposal, state=state, approval=None, decided_at=job.case.now)


def _retire(job: Job, writes: Writes, old: Decision, successor: Held) -> None:
    if old.state == "proposed":
        return drop(job, writes, old, "rejected", f"{successor.id} was chosen instead")
    stage(job, writes, old, state="superseded", superseded_by=successor.id, flag=None, warning=None)
    writes.links.append(Link.between(successor, "supersedes", old))
    for amendment in job.tx.find(Decision, amends=old.id, state="active"):
        _retire(job, writes, amendment, successor)
    for waiting in job.tx.find(Decision, state="proposed"):
        if waiting.id != successor.id and old.id in (waiting.amends, waiting.supersedes):
            note = f"{old.id} was superseded by {successor.id}"
            drop(job, writes, waiting, "withdrawn", note)
    if old.amends:
        root = present(writes, job.tx.need(Decision, old.amends))
        others = (present(writes, amendment) for amendment in job.tx.find(Decision, amends=root.id))
        if root.binds and not any(amendment.binds for amendment in others):
            stage(job, writes, root, state="active")
    return None
