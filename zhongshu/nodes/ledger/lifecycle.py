"""Adopting a proposal, and all that follows for the decisions that it amends or replaces."""

from collections.abc import Iterable

from zhongshu.services.env import Job
from zhongshu.services.memory import knowledge, replacing
from zhongshu.services.staging import present, stage
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes
from zhongshu.state.ledger import STANDING, Decision


def adopt(job: Job, writes: Writes, change: Decision, by: str, rivals: Iterable[str]) -> None:
    """`rivals` names the entries and decisions that give way, besides the decision that it supersedes."""
    decided = {"decided_by": by, "decided_at": job.case.now}
    change = stage(job, writes, change, state="active", approval=None, **decided)
    for old_id in dict.fromkeys((change.supersedes or "", *rivals)):
        if old := next(iter(job.tx.find(Decision, id=old_id, state=STANDING)), knowledge.held(job, old_id)):
            replacing.replace(job, writes, old, change)
    if change.amends:
        stage(job, writes, job.tx.need(Decision, change.amends), state="amended")


def follow_cards(job: Job, writes: Writes) -> Writes:
    """A proposal ends with its card, whether that lapsed or was undone."""
    for card in list(writes.records):
        if isinstance(card, Approval) and card.kind == "decision" and card.state in ("lapsed", "withdrawn"):
            proposal = job.tx.get(Decision, card.subject or "")
            if proposal and present(writes, proposal).state == "proposed":
                replacing.drop(job, writes, proposal, "withdrawn", card.state)
    return writes
