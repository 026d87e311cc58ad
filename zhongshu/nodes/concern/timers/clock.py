"""Taking back what timers did while the clock was ahead, once it has been put right."""

from collections import defaultdict
from datetime import timedelta

from zhongshu.memory_store.judging import history
from zhongshu.memory_store.provenance import journal
from zhongshu.memory_store.records import kinds
from zhongshu.nodes.concern.by_hand.reviving import revived
from zhongshu.services.env import Job
from zhongshu.state.actions import UNSENT, Action, Approval, Routine
from zhongshu.state.base import short_hash
from zhongshu.state.cases import Writes
from zhongshu.state.clock import REWIND, SKEW
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import RewindClock
from zhongshu.state.records import Change, Record

_MARK = f"{Routine.PREFIX}_{short_hash(REWIND, length=9)}"
_MARK_EVERY = timedelta(hours=1)
_NOTE = "the clock was ahead"


def mark(job: Job, writes: Writes) -> Writes:
    """Note how far the clock has run. It is a routine with no timer, so a clock set back is seen at once."""
    case = job.case
    if case.fact.kind != "timer" or case.fact.replayed:
        return writes
    held = job.tx.get(Routine, _MARK)
    if held is None:
        return writes + Writes([case.new(Routine, id=_MARK, verb=REWIND, next_at=None, audience=None)])
    return writes + Writes([case.revise(held)]) if case.now - held.updated_at > _MARK_EVERY else writes


@handles
def rewind(job: Job, command: RewindClock) -> Writes:
    case, horizon = job.case, job.case.now + SKEW
    ahead: dict[str, list[Change]] = defaultdict(list)
    for change in history.changes_by_the_clock(job.tx, horizon):
        ahead[change.record].append(change)
    ahead.pop(_MARK, None)
    put_back = [_put_back(job, changes) for changes in ahead.values()]
    records = {record.id: record for record in put_back if record}
    firsts = [changes[0] for changes in ahead.values()]
    records |= {record.id: record for record in revived(job, firsts)}
    return Writes(
        [*records.values(), case.revise(job.tx.need(Routine, _MARK))],
        undoes=[(change.record, change.version) for changes in ahead.values() for change in changes],
        reasons=[f"{_NOTE} and has been put right, so the follow-ups are set again"],
    )


def _put_back(job: Job, changes: list[Change]) -> Record | None:
    case, first = job.case, changes[0]
    record = job.tx.get(kinds()[first.kind], first.record)
    if isinstance(record, Action | Approval):
        return _unsent(job, record, made_ahead=first.before is None)
    if record is None or first.before is None:
        return None
    since = [c for c in journal.find(job.tx, record=record.id) if c.version > first.version]
    wrong = {name for change in changes for name in journal.fields_changed(job.tx, change)}
    # What someone has changed since then stands. If that set its timer, nothing is left to mend.
    stands = {name for c in since if c not in changes for name in journal.fields_changed(job.tx, c)}
    if stands & {"state", "next_at"}:
        return None
    before = journal.fields_before(first)
    return case.revise(record, **{name: before[name] for name in wrong - stands})


def _unsent(job: Job, record: Action | Approval, *, made_ahead: bool) -> Record | None:
    """What has gone out stays sent. What a timer made too early is dropped, as that timer will fire again."""
    case = job.case
    if isinstance(record, Approval):
        early = made_ahead and record.state == "waiting" and (record.item or record.kind == "action")
        return case.revise(record, state="withdrawn", note=_NOTE) if early else None
    if made_ahead and record.status in UNSENT:
        return case.revise(record, status="cancelled", result=_NOTE)
    return case.revise(record, at=case.now) if record.wakes_at else None
