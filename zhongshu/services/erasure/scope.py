"""What an erasure takes by provenance: the journal says which Fact wrote which words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from zhongshu.memory_store.columns import RECORD_TABLES
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.knowledge import profiles
from zhongshu.memory_store.ownership import erasure
from zhongshu.memory_store.provenance import journal
from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.sending import rooms
from zhongshu.memory_store.tables.core import links
from zhongshu.policy.erasure.blanking import (
    MARK,
    bare_label,
    is_utterance,
    outlives_its_words,
    reworded,
    words,
)
from zhongshu.policy.erasure.overlap import Wording
from zhongshu.policy.erasure.provenance import WHOLE
from zhongshu.policy.erasure.tombstones import mark_of
from zhongshu.policy.facts.editing import original_of
from zhongshu.state.actions import Action, Approval
from zhongshu.state.commands.memory import AnswerOnFiling
from zhongshu.state.corrections import Correction
from zhongshu.state.facts import StoredFact
from zhongshu.state.gaps import Need, Topic
from zhongshu.state.items import Item
from zhongshu.state.memory import Entry
from zhongshu.state.people import Person, person_id
from zhongshu.state.profiles import Statement
from zhongshu.state.records import Record

_TYPED = ("command", "answer")


class Echo(NamedTuple):
    """A card or a message that repeats erased words."""

    record: Record
    erased: set[str]
    spared: set[str]
    """The texts that it has a right to repeat."""


class Scope:
    """It only reads. A record that it `spares` is left word for word, whatever it rests on."""

    def __init__(self, tx: Tx, spares: Callable[[Record], bool] = lambda record: False) -> None:
        self.tx, self.spares = tx, spares
        self.facts: dict[str, StoredFact] = {}
        self.records: dict[str, Record] = {}
        self.lost: dict[str, set[str]] = defaultdict(set)
        """By record, the words that go from every version of it."""
        self.citing: dict[str, Record] = {}
        """Records that rest directly on something that goes."""
        self.echoes: dict[str, Echo] = {}
        self._listed: dict[str, list[Record]] = {}
        """By echo, the records that it is about."""
        self.reasons: dict[str, set[str]] = defaultdict(set)
        """By Fact, the erased texts that its verdict quotes."""
        self.resent: list[Action] = []
        """Queued messages that go only for a quotation, and are to be sent without it."""
        self.names: set[str] = set()
        """Of a person who is forgotten."""

    @property
    def hashed_ids(self) -> set[str]:
        """The ids that go and may hash a text, which would let a guess at the text be confirmed."""
        digests = (record.source for record in self.records.values() if record.source.startswith("digest:"))
        return {*self.records, *digests, *(fact_id for fact_id in self.facts if mark_of(fact_id) != fact_id)}

    def take_facts(self, ids: Sequence[str]) -> None:
        """Most of what people say is cited by nothing, and so needs no look-ups."""
        for fact, is_cited in erasure.facts_among(self.tx, ids):
            if is_cited:
                self.take_fact(fact.id)
            else:
                self.facts[fact.id] = fact

    def take_wordings(self, fact: StoredFact) -> None:
        """A message in every wording that its sender gave it."""
        self.take_fact(fact.id)
        for wording in self._facts(rooms.wordings(self.tx, original_of(fact) or fact.id)):
            if wording.sender == fact.sender:  # anyone can choose an id
                self.take_fact(wording.id)

    def take_fact(self, fact_id: str) -> None:
        if fact_id in self.facts or not (fact := facts.get(self.tx, fact_id)):
            return
        self.facts[fact_id] = fact
        for change in journal.find(self.tx, fact=fact_id):
            if record := self.tx.any_record(change.record):
                self.lose(record, self._written(record)[fact_id])
        for record in self._resting_on(fact_id):
            # A corrected reading copies a message's words in the name of the owner's command.
            held = set[str]().union(words(record), *self._written(record).values())
            self.lose(record, {text for text in held if text in fact.text})
            # The command may put it in other words, and wrote those into the item and the lesson.
            if isinstance(record, Correction) and record.fact == fact_id:
                self.take_fact(record.source)

    def take_record(self, record: Record) -> None:
        """The record with its versions, and the commands and answers that worded it."""
        if record.id in self.records or self.spares(record):
            return
        self.records[record.id] = record
        written = self._written(record)
        self.lost[record.id].update(words(record), *written.values())
        for resting in self._resting_on(record.id):
            if isinstance(record, Action) and isinstance(resting, Approval):
                self.take_record(resting)
        for card in self.tx.find(Approval, state="waiting", subject=record.id):
            self.records[card.id] = card
        if isinstance(record, Statement):
            self.take_facts(profiles.answers_since(self.tx, record.person, record.created_at))
        for need in self._needs_of(record):
            self.take_record(need)
        # A person is no wording: the list that gave their title gave everyone else's too.
        is_wording = not is_utterance(record) and bare_label(record) != record.label
        for fact in self._facts([fact_id for fact_id, texts in written.items() if texts and is_wording]):
            if fact.kind in _TYPED:
                self.take_fact(fact.id)
        for fact in self._facts(list(written) if isinstance(record, Approval) else []):
            if fact.kind == "answer" and fact.data["subject"] == record.id:
                self.take_fact(fact.id)

    def take_with_sources(self, record: Record) -> None:
        """The record, and the Facts that it came from, directly or through a card."""
        sources = [fact_id for fact_id, texts in self._written(record).items() if texts]
        answers = self._answers_in_chat(record) if isinstance(record, Approval) else set()
        # What supports a promise or a decision is news of it, or its basis, and not its source.
        relations = ("derived_from",) if outlives_its_words(record) else ("derived_from", "supports")
        for link in self.tx.rows(links, source=record.id, relation=relations).all():
            if link.target_kind == "fact":
                sources.append(link.target)
            elif link.relation == "derived_from" and (card := self.tx.get(Approval, link.target)):
                self.take_with_sources(card)
                answers |= self._answers_in_chat(card)
        # A turn that only answered its card holds none of its words, and may have answered others too.
        sources = [fact_id for fact_id in sources if fact_id not in answers]
        if isinstance(record, Statement):  # a turn that another statement rests on only loses these words
            others = (one for one in self.tx.find(Statement, person=record.person) if one.id != record.id)
            shared = {fact_id for one in others if one.id not in self.records for fact_id in one.facts}
            sources = [fact_id for fact_id in sources if fact_id not in shared]
        self.take_record(record)
        # Each value that was ever proposed for its key, whatever became of it.
        if isinstance(record, Entry) and record.address:
            for filing in self.tx.find(Approval, verb=AnswerOnFiling.verb):
                if filing.payload.get("id") == record.id:
                    self.take_with_sources(filing)
        # The entries that it replaced are its earlier versions, unless they have been renewed since.
        for link in self.tx.rows(links, source=record.id, relation="supersedes").all():
            earlier = self.tx.get(Entry, link.target)
            replaced = earlier and earlier.state == "outdated" and earlier.superseded_by == record.id
            if earlier and replaced and earlier.id not in self.records:
                self.take_with_sources(earlier)
        for fact in self._facts(sources):
            if fact.authority != "system" and (fact.kind not in _TYPED or fact.id == record.source):
                self.take_wordings(fact)

    def _answers_in_chat(self, card: Approval) -> set[str]:
        changes = journal.find(self.tx, record=card.id) if card.state != "waiting" else []
        last = [
            change.fact
            for change in changes
            if change.before and journal.fields_before(change)["state"] == "waiting"
        ]
        return {
            fact.id
            for fact in self._facts(last[-1:])
            if fact.kind not in _TYPED and not self._written(card)[fact.id]
        }

    def take_person(self, name: str, person: Person | None) -> None:
        """All that they said, all that is held about them, and all that is addressed to them."""
        self.names = {name, *((person.name, *person.aliases) if person else ())}
        folded = {name.casefold() for name in self.names}
        for cls in RECORD_TABLES:
            for field in cls.model_fields.keys() & {"person", "name", "to"}:
                for record in erasure.naming(self.tx, cls, field, folded):
                    self.take_record(record)
        accounts = {str(held) for r in self.records.values() if (held := getattr(r, "sender_id", None))}
        # Names ignore case, so a host's user may go by what this one's id folds to.
        theirs = {name for name in accounts if self.tx.get(Person, person_id(name)) not in (None, person)}
        self.names |= accounts - theirs
        for admitted in self._facts([person.source] if person and theirs else []):
            self.take_fact(admitted.id)
        self.take_facts([*erasure.said_by(self.tx, folded, accounts), *erasure.answers_to(self.tx, folded)])
        self.take_facts([*erasure.written_for(self.tx, folded), *erasure.written_serving(self.tx, folded)])
        # An answer that was shown what they owe may name them in any language.
        owed = [item.id for item in erasure.naming(self.tx, Item, "who", folded)]
        self.take_facts([quote.holder for quote in erasure.quotes_of(self.tx, owed) if quote.field == WHOLE])

    def take_if_reworded(self, action: Action, cleaned: Action) -> None:
        if action.id not in self.records and (cleaned.text, cleaned.args) != (action.text, action.args):
            self.take_record(action)
            if action.status == "queued" and action.type != "tool":
                self.resent.append(action)

    def echo(self, record: Record, erased: set[str], spared: set[str]) -> None:
        held = self.echoes.get(record.id, Echo(record, set(), set()))
        self.echoes[record.id] = Echo(record, held.erased | erased, held.spared | spared)
        grounds = self.tx.rows(links, source=record.id, relation=("caused_by", "derived_from")).all()
        self._listed[record.id] = [one for link in grounds if (one := self.tx.any_record(link.target))]

    def blanked(self, record: Record, otherwise: Callable[[str], str] = str) -> Record:
        is_resent = isinstance(record, Action) and record in self.resent
        lost = set() if is_resent else self.lost.get(record.id, set())
        names = {name.casefold() for name in self.names}
        echo = self.echoes.get(record.id)
        erased, spared = Wording(echo.erased if echo else ()), Wording(echo.spared if echo else ())

        others = list(self._others_quoted(record.id)) if echo else []

        def change(text: str) -> str:
            if text in lost:
                return MARK
            return erased.scrub(otherwise(text), spared, others) if echo else otherwise(text)

        return reworded(record, change, names)

    def _others_quoted(self, utterance: str) -> Iterator[Wording]:
        """The records that a shared card or a digest lists, and that lose nothing."""
        for other in self._listed[utterance]:
            if other.id in self.echoes:
                yield from self._others_quoted(other.id)
            elif not (self.lost.get(other.id) or other.id in self.records):
                # Its debtor's name opens its line.
                name = getattr(other, "who", None) or ""
                yield Wording(f"{name} {text}" for text in words(other))

    def lose(self, record: Record, texts: set[str]) -> None:
        self.citing[record.id] = record
        shared = any(need.source not in self.facts for need in self._needs_of(record))
        if texts and not (shared or self.spares(record)):
            self.lost[record.id] |= texts
            emptied = reworded(record, lambda text: MARK if text in texts else text).label != record.label
            if emptied and not outlives_its_words(record):
                self.take_record(record)

    def _written(self, record: Record) -> dict[str, set[str]]:
        """By Fact, the words that it brought into the record."""
        changes = journal.find(self.tx, record=record.id)
        written: dict[str, set[str]] = defaultdict(set)
        stages = [words(type(record).model_validate(c.before)) if c.before else set() for c in changes]
        for change, before, after in zip(changes, stages, [*stages[1:], words(record)], strict=False):
            written[change.fact] |= after - before
        return written

    def _resting_on(self, any_id: str) -> Iterator[Record]:
        for link in self.tx.rows(links, target=any_id).all():
            # An entry does not rest on the one that it replaced, though they may share most of their words.
            if (link.relation, link.source_kind) == ("supersedes", Entry.KIND):
                continue
            if record := self.tx.any_record(link.source):
                self.citing[record.id] = record
                yield record

    def _needs_of(self, record: Record) -> list[Need]:
        """A topic is worded by the first plan to need it, and then serves every other."""
        return self.tx.find(Need, topic=record.id) if isinstance(record, Topic) else []

    def _facts(self, ids: list[str]) -> list[StoredFact]:
        return [fact for fact_id in ids if (fact := facts.get(self.tx, fact_id))]
