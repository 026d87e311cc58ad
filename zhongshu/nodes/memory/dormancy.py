"""Entries go dormant when unused, and ask to be renewed when they expire."""

from datetime import timedelta
from typing import Any

from zhongshu.language.text import clip
from zhongshu.memory_store.knowledge import entries
from zhongshu.policy.memory import precedence
from zhongshu.policy.memory.phrases import say
from zhongshu.policy.sending import messages
from zhongshu.services import routines
from zhongshu.services.env import Job
from zhongshu.services.memory import similar
from zhongshu.state.actions import Routine
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.memory import ExpireEntry, SweepMemory
from zhongshu.state.memory import Entry
from zhongshu.state.records import Link

SWEEP = SweepMemory.verb
BATCH = 200
BETWEEN_SWEEPS = timedelta(hours=6)


def set_sweep(job: Job, writes: Writes) -> Writes:
    """One routine serves all entries: a use would otherwise have to move a timer."""
    active = [record for record in writes.records if isinstance(record, Entry) and record.state == "active"]
    for live in {entry.live for entry in active}:
        writes += routines.ensure(job, SWEEP, min(map(precedence.sleeps_at, active)), live=live)
    return writes


@handles
def sweep(job: Job, command: SweepMemory) -> Writes:
    case = job.case
    oldest = entries.longest_idle(job.tx, BATCH + 1, live=job.tx.need(Routine, command.id).live)
    idle = [entry for entry in oldest[:BATCH] if precedence.sleeps_at(entry) <= case.now]
    again = precedence.sleeps_at(oldest[len(idle)]) if len(oldest) > len(idle) else None
    if again and again > case.now:
        again = max(again, case.now + BETWEEN_SWEEPS)
    _, writes = routines.fired(job, command, again and max(again, case.now))
    dormant = Writes([case.revise(entry, state="dormant") for entry in idle])
    return writes + dormant + Writes(reasons=[f"entries that went dormant: {len(idle)}"])


@handles
def expire(job: Job, command: ExpireEntry) -> Writes:
    """The entry stands until the owner answers."""
    entry = job.tx.need(Entry, command.id)
    asked = job.case.revise(entry, expiry_asked=entry.expires_at)
    return Writes([asked], reasons=[f"{entry.id} has expired"]) + review(job, entry, "expired")


def review(job: Job, entry: Entry, cause: str, more: dict[str, Any] | None = None, **words: object) -> Writes:
    """The card that asks whether an entry still holds."""
    summary = say(entry.language, cause, text=clip(entry.conclusion, 200), **words)
    fields = {"subject": entry.id, "text": entry.conclusion, "payload": {"cause": cause}} | (more or {})
    card = messages.card(job.case, entry.id, "review", similar.REVIEW, summary, entry, **fields)
    return Writes([card], [Link.between(card, "caused_by", entry)])
