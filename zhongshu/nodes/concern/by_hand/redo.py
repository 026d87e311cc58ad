"""Reversing an undo."""

from functools import partial
from typing import NamedTuple

from zhongshu.memory_store.judging import facts, verdicts
from zhongshu.memory_store.provenance import journal
from zhongshu.nodes.concern.by_hand import undo
from zhongshu.services import viewing
from zhongshu.services.env import Job
from zhongshu.state.cases import Effect, Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import Redo
from zhongshu.state.errors import RefusedError
from zhongshu.state.records import Change


class _Undone(NamedTuple):
    by: Change
    steps: list[Change]


@handles
def redo(job: Job, command: Redo) -> Writes:
    """The last undo of a record, or the undo of a Fact, with all else that that undo reversed."""
    viewing.check_in_sight(job, command.id)
    cause = _undo_of(job, command.id)
    made = journal.find(job.tx, fact=cause)
    writes, steps = Writes(), []
    for change in filter(undo.is_reversible, made):
        last = _last_undone(job, change.record)
        if last is None or last.by != change:
            raise RefusedError(f"{change.record} has changed since it was undone")
        writes += undo.restore(job, [change])
        steps += last.steps
    writes = undo.with_follow_ups(job, writes, made)
    reason = f"the owner redid {command.id}: {undo.described(job, writes)}"
    return writes + Writes(
        effects=[Effect("redo", partial(journal.redone, by=job.case.fact.id, steps=steps))], reasons=[reason]
    )


def _undo_of(job: Job, subject: str) -> str:
    touched = [change.record for change in journal.find(job.tx, fact=subject)] or [subject]
    for record in touched:
        last = _last_undone(job, record)
        if last and subject in (record, last.by.fact, *(step.fact for step in last.steps)):
            return last.by.fact
    raise RefusedError(f"there is nothing to redo in {subject}")


def _last_undone(job: Job, record: str) -> _Undone | None:
    """Replay the record's journal as undo and redo stacks. A new change empties the redo stack."""
    done: list[Change] = []
    undone: list[_Undone] = []
    for change in filter(undo.is_reversible, journal.find(job.tx, record=record)):
        fact, verdict = facts.get(job.tx, change.fact), verdicts.get(job.tx, change.fact)
        said = verdict.orders[0] if verdict and verdict.orders and change.undone else None
        order = (fact and fact.order) or said
        if order and order.verb == "undo" and done:
            causes = [step.fact for step in done]
            start = causes.index(order.subject if order.subject in causes else causes[-1])
            undone.append(_Undone(change, done[start:]))
            del done[start:]
        elif order and order.verb == "redo" and undone:
            done += undone.pop().steps
        else:
            done.append(change)
            undone.clear()
    return undone[-1] if undone else None
