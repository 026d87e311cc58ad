"""What the owner does to entries directly. Each act is its own confirmation."""

from typing import Any

from zhongshu.language.text import folded
from zhongshu.nodes.memory import captions, storing
from zhongshu.perception.memory import drafting
from zhongshu.policy.ledger.approval import is_cosmetic
from zhongshu.policy.memory import precedence
from zhongshu.services.env import Job
from zhongshu.services.memory import similar
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.memory import ArchiveEntry, EditEntry, Remember, RenewEntry
from zhongshu.state.errors import RefusedError
from zhongshu.state.memory import Entry, EntryFields


@handles
def add(job: Job, command: Remember) -> Writes:
    case, text, given = job.case, command.text, _given(job, command)
    # Only these very words are merged: the owner who types a rewording may mean its difference.
    for held in similar.nearby(job, text, limit=4):
        if (
            is_cosmetic(held.conclusion, text)
            and folded(held.conclusion) == folded(text)
            and not held.audience
        ):
            return revise(job, held, {"trust": "confirmed", **given}, f"{held.id} holds it already")
    fields = storing.drafted(text, case.now)
    fields["background"] = captions.background(job, "typed")
    entry = case.new(Entry, **fields | given, confirmed_at=case.now)
    writes = Writes([entry], reasons=["the owner typed it"])
    storing.store(job, writes, entry, case.now)
    return writes


@handles
def edit(job: Job, command: EditEntry) -> Writes:
    entry = job.tx.need(Entry, command.id)
    if command.version not in (None, entry.version):
        raise RefusedError(f"{entry.id} has changed since you saw it. It now reads: {entry.conclusion}")
    if entry.state == "outdated":
        raise RefusedError(f"{entry.id} is archived; renew it first")
    return revise(job, entry, _given(job, command), f"the owner edited {entry.id}")


@handles
def renew(job: Job, command: RenewEntry) -> Writes:
    entry = job.tx.need(Entry, command.id)
    return revise(job, entry, _given(job, command), f"the owner renewed {entry.id}")


@handles
def archive(job: Job, command: ArchiveEntry) -> Writes:
    return archived(job, job.tx.need(Entry, command.id))


def archived(job: Job, entry: Entry) -> Writes:
    if entry.state == "outdated":
        raise RefusedError(f"{entry.id} is already archived")
    return Writes.of(
        "record_only", job.case.revise(entry, state="outdated"), f"the owner archived {entry.id}"
    )


def revise(job: Job, entry: Entry, given: dict[str, Any], reason: str) -> Writes:
    """A new version, which is confirmed afresh and so active again."""
    now, conclusion = job.case.now, given.get("conclusion", entry.conclusion)
    fresh = {"state": "active", "confirmed_at": now, "superseded_by": None}
    fields = drafting.reworded(entry, conclusion) if conclusion != entry.conclusion else {}
    after = job.case.revise(
        entry, **fields | fresh | {"expires_at": precedence.renewed_until(entry, now)} | given
    )
    writes = Writes([after], reasons=[reason])
    if (conclusion, after.trust) != (entry.conclusion, entry.trust) or entry.state == "outdated":
        storing.store(job, writes, after, now)
    else:
        writes.outcomes.append(outcome_on("record_only", after))
    return writes


def _given(job: Job, command: Remember | EditEntry | RenewEntry) -> dict[str, Any]:
    return checked(job, command.fields)


def checked(job: Job, fields: EntryFields) -> dict[str, Any]:
    given, now = fields.given(), job.case.now
    if end := fields.expires_at:
        given["expires_at"] = end = end if end.tzinfo else end.replace(tzinfo=now.tzinfo)
        if end <= now:
            raise RefusedError(f"the expiry {end:%Y-%m-%d %H:%M} is not in the future")
    if "tags" in given:
        given["tags"] = drafting.tidy_tags(given["tags"])
    if "related" in given:
        given["related"] = tuple(job.tx.need(Entry, other).id for other in given["related"])
    return given
