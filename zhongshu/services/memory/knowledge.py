"""Entries and decisions as one body of knowledge: what stands near some words, and what a card says of it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from zhongshu.language.text import clip, terms
from zhongshu.policy.audience import may_see
from zhongshu.policy.memory.phrases import say
from zhongshu.policy.sending.wording import listed
from zhongshu.services.env import Job
from zhongshu.services.memory import similar
from zhongshu.services.search import indexing
from zhongshu.state.base import Audience
from zhongshu.state.ledger import Decision
from zhongshu.state.meanings import Relation
from zhongshu.state.memory import Entry
from zhongshu.state.records import Language

Held = Entry | Decision
COMPARED = 8
"""How many of each kind the comparer sees."""
SHOWN = 3
QUOTED = 120
CLOSE = 0.5
"""The relevance at which a statement is shown beside a card, whatever the comparer says."""
MAYBE_RELATED = 0.2


class Near(NamedTuple):
    record: Held
    relation: Relation
    closeness: float
    """Above zero, it is worth showing in case the comparer missed a conflict."""


def near(job: Job, text: str, kinds: Sequence[type[Held]] = (Entry, Decision)) -> list[Near]:
    """What stands or is proposed to, the closest first. The caller minds each one's audience."""
    found = []
    for cls in kinds:
        for match in indexing.nearest(job.env, job.tx, cls.KIND, text, COMPARED):
            record = job.tx.get(cls, match.id) if match.relevance >= similar.NEAR_ENOUGH else None
            if isinstance(record, Entry | Decision) and stands(record):
                relation, related = similar.compared(job, record.label, text)
                closeness = max(related - MAYBE_RELATED, 0) + max(match.relevance - CLOSE, 0)
                found.append(Near(record, relation, closeness))
    return sorted(found, key=lambda one: -one.closeness)


def stands(record: Held) -> bool:
    if isinstance(record, Decision):
        return record.searchable is not None
    return record.state != "outdated" and not record.filed_apart


def held(job: Job, any_id: str | None) -> Held | None:
    record = job.tx.get(Entry, any_id or "") or job.tx.get(Decision, any_id or "")
    return record if record and stands(record) else None


class Beside(NamedTuple):
    """What a card shows. Approval replaces its `conflicts`, and the `others` only if the owner says so."""

    conflicts: Sequence[Held]
    others: Sequence[Held]

    @property
    def payload(self) -> dict[str, Any]:
        ids = [record.id for record in (*self.conflicts, *self.others)]
        return {"standing": ids, "conflicts": len(self.conflicts)} if ids else {}


def beside(job: Job, found: Iterable[Near], audience: Audience, conflicts: Sequence[Held]) -> Beside:
    known = {record.id for record in conflicts}
    others = [
        one.record
        for one in found
        if one.closeness > 0
        and one.record.id not in known
        and may_see(job.case.tenant, audience, one.record.audience)
    ]
    return Beside(conflicts, others[: max(SHOWN - len(conflicts), 0)])


def footer(language: Language, shown: Beside, goes_to: type[Held], audience: Audience) -> list[str]:
    """A card's last lines: what stands near it, where it goes, and who will see it."""
    records, lines = [*shown.conflicts, *shown.others], []
    for place, record in enumerate(records, 1):
        line = "standing_conflict" if place <= len(shown.conflicts) else "standing_near"
        if isinstance(record, Decision) and not record.binds:
            line += "_waiting"
        lines.append(say(language, line, place=place, old=clip(record.label, QUOTED)))
    if records:
        how = "how_conflict" if shown.conflicts else "how_near"
        lines.append(say(language, how if len(records) == 1 else f"{how}_several"))
    if audience is not None and any(record.audience is None for record in records):
        lines.append(say(language, "team_loses"))
    place_name = "memory" if goes_to is Entry else "ledger"
    if audience is None:
        return [*lines, say(language, f"to_{place_name}")]
    return [*lines, say(language, f"to_{place_name}_private", names=listed(language, audience))]


def is_partial(record: Held, words: str) -> bool:
    """Whether new words for a statement give only its new value, and could not stand in its place."""
    return len(words.encode()) * 2 < len(record.label.encode()) or not set(terms(words)) & set(
        terms(record.label)
    )
