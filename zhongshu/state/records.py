"""The base of everything that a verdict may write."""

from datetime import datetime
from typing import Any, ClassVar, Literal

from zhongshu.state.base import Audience, Model

Language = Literal["zh", "en"]
Relation = Literal[
    "derived_from", "caused_by", "supports", "contradicts", "amends", "supersedes", "depends_on"
]


class Record(Model):
    """A versioned row. Saving version n succeeds only over version n - 1."""

    KIND: ClassVar[str]
    PREFIX: ClassVar[str]
    UNDONE: ClassVar[dict[str, Any] | None] = None
    """The fields that retire it when its creation is undone; None if `undo` does not apply."""
    ANSWER_VERB: ClassVar[str | None] = None
    """The order that an answer becomes, for a record that can be answered with no card."""

    id: str
    tenant: str
    version: int = 1
    source: str
    """The Fact that created it."""
    audience: Audience = None
    live: bool = True
    zone: str
    language: Language = "en"
    created_at: datetime
    updated_at: datetime

    @property
    def label(self) -> str:
        """One line that says what it is."""
        raise NotImplementedError

    @property
    def searchable(self) -> str | None:
        """The words by which search finds it, if it is to be indexed."""
        return None

    @property
    def wakes_at(self) -> datetime | None:
        """When its timer is due. The timer is saved with the record, so the two cannot disagree."""
        return None

    @property
    def wake_verb(self) -> str:
        """The order that its timer becomes."""
        return f"{self.KIND}.wake"


class Link(Model):
    """`source` rests on `target`."""

    source: str
    source_kind: str
    relation: Relation
    target: str
    target_kind: str
    asserted: bool = True

    @classmethod
    def between(cls, source: Record, relation: Relation, target: Record, *, asserted: bool = True) -> "Link":
        return cls(
            source=source.id,
            source_kind=source.KIND,
            relation=relation,
            target=target.id,
            target_kind=target.KIND,
            asserted=asserted,
        )

    @classmethod
    def to_fact(cls, source: Record, relation: Relation, fact_id: str) -> "Link":
        return cls(
            source=source.id, source_kind=source.KIND, relation=relation, target=fact_id, target_kind="fact"
        )


class Change(Model):
    """One write, as the journal keeps it."""

    fact: str
    record: str
    kind: str
    version: int
    at: datetime
    before: dict[str, Any] | None
    by_system: bool
    undone: bool


class Ground(Model):
    """One step of `why` or `impact`."""

    id: str
    kind: str
    text: str
    at: datetime
    depth: int = 0
    relation: Relation | None = None
    asserted: bool = True
    sender: str | None = None
    reason: str | None = None
