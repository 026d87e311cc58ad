"""Reversing automatic writes, from the journal."""

from collections.abc import Collection, Sequence
from typing import Any

from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.provenance import journal
from zhongshu.memory_store.records import kinds
from zhongshu.nodes.concern.by_hand.reviving import revived
from zhongshu.policy.items import reversals
from zhongshu.services import cards, viewing
from zhongshu.services.env import Job
from zhongshu.state.actions import Action, Approval
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import Undo
from zhongshu.state.commands.team import MergeItems, SplitItem
from zhongshu.state.corrections import Correction
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item
from zhongshu.state.records import Change, Language, Record
from zhongshu.state.verdicts import OutcomeType

_LADDER = frozenset({"state", "who", "due", "next_action", "next_at"})


@handles
def undo(job: Job, command: Undo) -> Writes:
    """A record's last change, or all that a Fact changed."""
    viewing.check_in_sight(job, command.id)
    cause, only = command.id, None
    if record := job.tx.any_record(command.id):
        cause = next((step.fact for step in _steps(journal.find(job.tx, record=record.id))[-1:]), "")
        # A correction, a merge and a split are each one act, whichever of their records is named.
        corrected = job.tx.find(Correction, source=cause) and not isinstance(record, Correction)
        given = facts.get(job.tx, cause)
        reshaped = given and given.order and given.order.verb in (MergeItems.verb, SplitItem.verb)
        only = None if corrected or reshaped else record.id
    if record is None:
        check_nothing_later(job, journal.find(job.tx, fact=cause), [cause])
    writes = reverse(job, [cause], only)
    if not writes.records:
        raise RefusedError(f"there is nothing to undo in {command.id}")
    return writes + Writes(
        reasons=[
            f"the owner undid {command.id}: {described(job, writes)}",
            *_already_sent(job, cause, only),
            f"`redo {command.id}` reverses this",
        ]
    )


def described(job: Job, writes: Writes, language: Language = "en") -> str:
    return reversals.described(language, [(job.tx.need(type(r), r.id), r) for r in writes.records])


def is_reversible(change: Change) -> bool:
    """The changes that can be undone. A timer's changes are left out, since they follow from these."""
    return not change.by_system and kinds()[change.kind].UNDONE is not None


def _steps(changes: list[Change]) -> list[Change]:
    return [change for change in changes if is_reversible(change) and not change.undone]


def reverse(job: Job, causes: Collection[str], only: str | None = None) -> Writes:
    """Take back what these Facts did, to every record or `only` to one."""
    made = journal.find(job.tx, fact=tuple(causes))
    steps = [step for step in _steps(made) if only in (None, step.record)]
    # A corrected reading replaces what the message opened, whatever has happened to that since.
    check_nothing_later(job, [step for step in steps if step.before], causes)
    writes = Writes()
    for step in {step.record: step for step in reversed(steps)}.values():  # each record's earliest
        since = [s for s in _steps(journal.find(job.tx, record=step.record)) if s.version >= step.version]
        writes += restore(job, since) + Writes(undoes=[(s.record, s.version) for s in since])
    return with_follow_ups(job, writes, made, only) if steps or only is None else writes


def check_nothing_later(job: Job, changes: list[Change], causes: Collection[str]) -> None:
    for step in _steps(changes):
        since = (s for s in _steps(journal.find(job.tx, record=step.record)) if s.version > step.version)
        if later := [s.fact for s in since if s.fact not in causes]:
            raise RefusedError(f"{step.record} has changed since; undo {later[-1]} first")


def restore(job: Job, steps: Sequence[Change]) -> Writes:
    """One record, as it was before these changes to it."""
    record = job.tx.need(kinds()[steps[0].kind], steps[0].record)
    before: dict[str, Any] = journal.fields_before(steps[0]) if steps[0].before else record.UNDONE or {}
    if not isinstance(record, Item):
        after = job.case.revise(record, **before)
        return Writes([after], outcomes=[outcome_on("record_only", after)])
    viewing.check_in_sight(job, record.id)
    changed = {name for step in steps for name in journal.fields_changed(job.tx, step)}
    if steps[0].before and not changed & _LADDER:  # such as a pin: the follow-ups since then stand
        return _on_item(job.case.revise(record, **{name: before[name] for name in changed}))
    item = job.case.revise(record, **before)
    return _on_item(item) + cards.call_off(job, item, f"a change to {item.id} was undone")


def _on_item(item: Item) -> Writes:
    outcome: OutcomeType = "advance_concern" if item.is_open else "close_concern"
    return Writes.of(outcome, item)


def with_follow_ups(job: Job, writes: Writes, made: list[Change], only: str | None = None) -> Writes:
    """Withdraw the cards and unsent messages that these changes made, and revive those that they ended."""
    causes, note = tuple({change.fact for change in made}), cards.UNDONE
    about = {"item": only} if only else {}
    waiting = job.tx.find(Approval, source=causes, state="waiting", **about)
    queued = job.tx.find(Action, source=causes, status="queued", **about)
    unsent = cards.cancel(job, queued, note) + Writes.joined(cards.withdraw(job, c, note) for c in waiting)
    reopened = {record.id for record in writes.records if isinstance(record, Item)}
    back = [record for record in revived(job, made) if record.item in reopened]
    records: dict[str, Record] = {record.id: record for record in (*writes.records, *unsent.records, *back)}
    writes.records = list(records.values())
    return writes


def _already_sent(job: Job, cause: str, only: str | None) -> list[str]:
    sent = job.tx.find(Action, source=cause, status="sent", live=True, **({"item": only} if only else {}))
    return [f"the {action.type} {action.id} had already gone out" for action in sent]
