"""One Fact on its way through the graph. None of this is stored or checkpointed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, TypeVar

from pydantic import Field

from zhongshu.state.base import Audience, Model, short_hash, zone_name
from zhongshu.state.events import Sighting
from zhongshu.state.facts import Order, StoredFact
from zhongshu.state.items import Item
from zhongshu.state.reading import Scene, Turn
from zhongshu.state.records import Language, Link, Record
from zhongshu.state.signals import Signal
from zhongshu.state.tenants import Tenant
from zhongshu.state.verdicts import Outcome, OutcomeType, Scores

R = TypeVar("R", bound=Record)


class Case(Model):
    """A Fact with all that was loaded to judge it."""

    fact: StoredFact
    tenant: Tenant
    now: datetime
    language: Language
    scene: Scene
    items: dict[str, Item] = Field(default_factory=dict)
    aliases: dict[str, str] = Field(default_factory=dict)
    """Each known name or alias, case-folded, and the name that it stands for."""
    sightings: tuple[Sighting, ...] = ()
    """For an event: what earlier events said of the things that it and its items name."""
    ending: Turn | None = None
    """For an item's timer: a message in which the chat model, looking again, saw the item end."""
    more_items: bool = False
    """Other items are open than the ones loaded."""
    adopted: frozenset[str] = frozenset()
    """For history: the live items that it may bring news of, since no live chat does."""
    rewound: dict[str, Any] = Field(default_factory=dict, exclude=True, repr=False)
    """In a replay: by id, each item and reminder that the Fact changed, as it was; None if it made it."""
    read: dict[str, Any] = Field(default_factory=dict, exclude=True, repr=False)
    """By id, each record and Fact that was read for it, so that its writes can be linked to their sources."""
    stem: str | None = None
    """Stands for the Fact in its records' ids, which outlive an erasure as its tombstone does."""

    @property
    def owner(self) -> str:
        """The owner's name as this conversation spells it."""
        speaking = self.fact.kind == "message" and self.tenant.is_owner(self.fact.sender)
        return self.fact.sender if speaking else self.owner_in(self.language)

    def owner_in(self, language: Language) -> str:
        owners = self.tenant.owners
        return next((name for name in owners if name.isascii() == (language == "en")), owners[0])

    @property
    def by_owner(self) -> bool:
        return self.fact.authority == "owner"

    @property
    def viewers(self) -> Audience:
        """Whose sight an answer has. On a source's word, or the owner's bare name, what all may see."""
        fact = self.fact
        unproven = fact.authority == "source" or (self.tenant.is_owner(fact.sender) and not self.by_owner)
        return None if unproven else self.fact.audience

    def speaks_for(self, name: str | None) -> bool:
        """Whether the sender is that person. The owner's name counts only with the owner's authority."""
        if self.tenant.is_owner(name):
            return self.by_owner
        return self.tenant.same_person(self.fact.sender, name)

    def new(self, cls: type[R], key: object = "", *, like: Record | None = None, **fields: Any) -> R:
        """A record that inherits its audience, zone and language from the Fact, or from `like`.

        Its id depends only on the Fact and `key`, so a rerun makes the same record.
        """
        inherited = {
            "id": f"{cls.PREFIX}_{short_hash(self.fact.tenant, self.stem or self.fact.id, key, length=9)}",
            "tenant": self.fact.tenant,
            "source": self.fact.id,
            "audience": like.audience if like else self.fact.audience,
            "live": like.live if like else self.fact.live,
            "zone": like.zone if like else zone_name(self.fact.at),
            "language": like.language if like else self.language,
            "created_at": self.now,
            "updated_at": self.now,
        }
        return cls.model_validate(inherited | fields)

    def revise(self, record: R, **fields: Any) -> R:
        return record.model_copy(update={**fields, "version": record.version + 1, "updated_at": self.now})


class Binding(Model):
    """A signal, with the person and the item that it means."""

    signal: Signal
    who: str | None
    item: Item | None = None
    scores: Scores = Field(default_factory=Scores)
    score_reasons: dict[str, str] = Field(default_factory=dict)


class Ruling(Model):
    """One outcome that the adjudicator chose, before anything is written."""

    type: OutcomeType
    reason: str
    binding: Binding | None = None
    doubt: str | None = None
    """What to ask the owner, when the news could not be taken as it stands."""
    quiet: bool = False
    """The reading is too faint to report: it only holds back the chasing."""
    key: int | str = 0
    """Tells apart the rulings on one Fact."""

    @property
    def bound(self) -> Binding:
        assert self.binding is not None, f"{self.type} is always ruled on a signal"
        return self.binding


EffectKind = Literal[
    "ledger_turn", "first_proposal", "drop_support", "count_uses",
    "queue_for_digest", "hold_cards", "count_interruption",
    "configure", "set_brief", "redo", "unpark", "erase", "erase_tenant",
]  # fmt: skip


@dataclass(frozen=True)
class Effect:
    """A write that is no record. It runs in the commit's transaction, and a debugger shows its kind."""

    kind: EffectKind
    apply: Callable[[Any], None]


@dataclass
class Writes:
    """What a node proposes to write. `commit` stores all of a Fact's writes together."""

    records: list[Record] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    undoes: list[tuple[str, int]] = field(default_factory=list)
    """The journal's (record, version) rows that it reverses."""
    effects: list[Effect] = field(default_factory=list)
    refusal: str | None = None
    orders: list[Order] = field(default_factory=list)
    """The commands that a turn of conversation gave, without their arguments."""

    def __add__(self, other: "Writes") -> "Writes":
        return Writes(
            self.records + other.records,
            self.links + other.links,
            self.outcomes + other.outcomes,
            self.reasons + other.reasons,
            self.undoes + other.undoes,
            self.effects + other.effects,
            self.refusal or other.refusal,
            self.orders + other.orders,
        )

    @classmethod
    def of(
        cls, outcome: OutcomeType, record: Record, reason: str | None = None, facts: Iterable[str] = ()
    ) -> "Writes":
        """Save one record, and report it as an outcome that rests on these messages."""
        reported = outcome_on(outcome, record).model_copy(update={"facts": tuple(dict.fromkeys(facts))})
        return cls([record], outcomes=[reported], reasons=[reason] if reason else [])

    @classmethod
    def joined(cls, planned: Iterable["Writes"]) -> "Writes":
        return sum(planned, cls())


def outcome_on(outcome: OutcomeType, record: Record) -> Outcome:
    if isinstance(record, Item):
        return Outcome(type=outcome, item=record.id, who=record.who, due=record.due, assumed=record.assumed)
    return Outcome(type=outcome, record=record.id)
