"""The search that checks the links. It finds who else says the same, and copies made before 0.3.0."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from zhongshu.language.names import is_meant
from zhongshu.language.text import terms, without_vocative
from zhongshu.memory_store.columns import RECORD_TABLES
from zhongshu.memory_store.judging import facts, verdicts
from zhongshu.memory_store.ownership import erasure
from zhongshu.memory_store.ownership.scanner import Scanner, key_of
from zhongshu.memory_store.provenance import journal
from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.tables import core
from zhongshu.policy.audience import USER
from zhongshu.policy.erasure.blanking import (
    bare_label,
    is_utterance,
    outlives_its_words,
    reworded,
    strings,
    words,
)
from zhongshu.policy.erasure.overlap import Text, Wording
from zhongshu.policy.erasure.prefilter import Sought
from zhongshu.policy.erasure.quotes import Quotes, codes_in, may_paraphrase, phrases_of
from zhongshu.services.erasure import holders
from zhongshu.services.erasure.scope import Scope
from zhongshu.state.actions import Action
from zhongshu.state.facts import INTERNAL_KINDS, StoredFact
from zhongshu.state.items import Item
from zhongshu.state.ledger.reflection import Review
from zhongshu.state.people import IN_OWN_WORDS, Account, Observation, Person
from zhongshu.state.reading import ASSISTANT_NAMES
from zhongshu.state.records import Record


class Copies:
    """It only reads, and widens the scope by what has to go whole."""

    def __init__(self, scope: Scope, scanner: Scanner | None = None, *, search: bool = True) -> None:
        self.scope, self._tx, self._scanner = scope, scope.tx, scanner or Scanner()
        self.kept: dict[str, StoredFact | Record] = {}
        """What holds the same words for a reason of its own, and is left alone."""
        self.records: dict[str, Record] = {}
        """Records that stay, and may have something to lose."""
        self._orders: list[StoredFact] = []
        self._verdicts: list[str] = []
        self._names = frozenset(name.casefold() for name in scope.names)
        self._longer_names = self._names_around_theirs() if scope.names else []
        self._near: set[str] = set()
        self._linked = self._in_replies = self._anywhere = self._in_own_words = Quotes(())
        self._gone: set[str] = set()
        if search:
            holders.follow(scope)
            self._search()
            holders.follow(scope)
            self._take_orders_about_erased()
        linked = scope.citing | {key: echo.record for key, echo in scope.echoes.items()}
        self.records = {k: v for k, v in (self.records | linked).items() if k not in scope.records}
        self._list_titles_alike()

    def cleaned(self, record: Record) -> Record:
        """A version of a record, as the erasure leaves it."""
        if self.scope.spares(record) or self._is_another_user(record):
            return record
        return self.scope.blanked(record, self._quotes_in(record).scrub)

    def orders(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The new data of each order that stays and changes."""
        for fact in (fact for fact in self._orders if fact.id not in self.scope.facts):
            scrub = str if fact.id in self.kept else self._in_replies.scrub
            if (data := reworded(fact.data, scrub, self._names)) != fact.data:
                yield fact.id, data

    def verdicts(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The new body of each verdict that stays and changes."""
        for fact_id in sorted({*self._verdicts, *self.scope.reasons} - self.scope.facts.keys()):
            if row := self._tx.rows(core.verdicts, fact=fact_id).first():
                linked = partial(Wording(self.scope.reasons[fact_id]).scrub, spared=Wording(()))
                body = reworded(reworded(row.body, self._in_own_words.scrub, self._names), linked)
                if body != row.body:
                    yield fact_id, body

    def missed(self, tx: Tx) -> list[str]:
        """Once the erasure is committed: each row, of any table, that still holds words which had to go."""
        sought, quotes = Sought(frozenset(self._gone)), Quotes(self._gone)
        return [
            f"{table.name} {row._mapping[key_of(table)] if table is not core.facts else row.id}"
            for table in erasure.tenant_tables()
            for row in Scanner().rows(tx, table, sought)
            if any(map(quotes.found, strings(tuple(row))))
        ]

    def mentions(self) -> erasure.Mentions:
        """The rows that may name what goes."""
        return erasure.mentions(self._tx, self._scanner, self.scope.hashed_ids)

    def _is_another_user(self, record: Record) -> bool:
        """A host's ids mind case and names do not, so `user:Ana` would read as a mention of `user:ana`."""
        held = record.sender_id if isinstance(record, Account | Person) else None
        return bool(held and held.startswith(USER)) and record.id not in self.scope.records

    def _quotes_in(self, record: Record) -> Quotes:
        """Plain talk may be a stock phrase of ours too, so it is not sought in an unrelated card or nudge."""
        if (
            isinstance(record, Observation)
            and record.topic not in IN_OWN_WORDS
            and record.id not in self.scope.citing
        ):
            return Quotes(())  # people who want the same thing are described in the same stock words
        if not is_utterance(record):
            return self._anywhere
        if record.id in self.scope.citing or self.scope.lost.get(getattr(record, "item", "")):
            return self._linked
        near = record.id in self._near or getattr(record, "type", "") == "reply"
        return self._in_replies if near else self._in_own_words

    def _resting_on(self, ids: Iterable[str]) -> set[str]:
        return {link.source for any_id in ids for link in self._tx.rows(core.links, target=any_id)}

    def _search(self) -> None:
        scope, tx, scanner = self.scope, self._tx, self._scanner
        said, noted, ours = self._erased_texts()
        codes = codes_in(said | noted)
        talk, stored = phrases_of(said), phrases_of(noted) | codes
        phrases = frozenset(talk | stored | phrases_of(ours) | scope.names)
        self._linked = Quotes(phrases, self._counts)
        # The ids are wanted later; seeking them now saves reading the tables again.
        sought = Sought(phrases, self._names, frozenset(scope.hashed_ids))
        for cls, table in RECORD_TABLES.items():
            self.records |= {row.id: tx.record(cls, row) for row in scanner.rows(tx, table, sought)}
        for row in scanner.rows(tx, core.changes, sought):
            if row.record not in self.records and (record := tx.any_record(row.record)):
                self.records[record.id] = record
        found = [
            facts.fact_from(row) for row in scanner.rows(tx, core.facts, sought) if row.id not in scope.facts
        ]
        self._sort_facts(found)
        # The card of a record that cites it, and the message that announces that card.
        cards = self._resting_on(scope.citing)
        self._near = cards | self._resting_on(cards)
        held = self._held_elsewhere() | self._held_in_own_right()
        self._anywhere = Quotes((talk | stored) - held)
        self._in_own_words = Quotes((stored - held) | scope.names, self._counts)
        self._in_replies = Quotes(((talk | stored) - held) | scope.names, self._counts)
        # A short text may be a stock phrase of ours too.
        self._gone = {phrase for phrase in (talk | stored) - held if len(terms(phrase)) > 3}
        self._sort_records_naming()
        self._take_actions({term for text in said | noted for term in terms(text)})
        for record in self.records.values():
            emptied = record.label != self.cleaned(record).label == bare_label(record)
            if emptied and not outlives_its_words(record):
                scope.take_record(record)
        self._orders = [fact for fact in (*scope.facts.values(), *found) if fact.order]
        self._verdicts = [row.fact for row in scanner.rows(tx, core.verdicts, sought)]

    def _erased_texts(self) -> tuple[set[str], set[str], set[str]]:
        """What people said, what records took from that, and what Zhongshu worded, as it may have others."""
        said, noted, ours = set[str](), set[str](), set[str]()
        for fact in self.scope.facts.values():
            said |= set() if fact.order else {fact.text, without_vocative(fact.text)}
            said |= {text for text in words(fact.data) if len(terms(text)) > 1}
        spoken = "\n".join(map(_text_of, self.scope.facts.values()))
        for record_id, texts in self.scope.lost.items():
            record = self.scope.records.get(record_id) or self.scope.citing[record_id]
            labels = {record.label, *self._earlier_titles(record)}
            for text in texts:
                taken = not isinstance(record, Action) and (text in labels or text in spoken)
                # A tag or a parameter's one word is too common to chase, unless it is a code.
                telling = {text} if text in labels or len(terms(text)) > 2 else codes_in([text])
                (noted if taken else ours).update(telling)
        return said, noted, ours

    def _earlier_titles(self, record: Record) -> set[str]:
        """An item's new title may repeat the one that it replaced."""
        changes = journal.find(self._tx, record=record.id) if isinstance(record, Item) else []
        return {change.before["goal"] for change in changes if change.before}

    def _sort_facts(self, found: list[StoredFact]) -> None:
        """Keep what people said of their own accord, and take the assistant's echoes."""
        for fact in found:
            if fact.id in self.scope.facts or not self._linked.found(_text_of(fact)):
                continue
            if not fact.order and fact.by_assistant and self._could_echo(fact):
                self.scope.take_fact(fact.id)
            elif not fact.order or self._stands_alone(fact):
                self.kept[fact.id] = fact

    def _could_echo(self, answer: StoredFact) -> bool:
        """An agent's stock answer to one user is no copy of its answer to another."""
        heard = {*(answer.audience or ())} - {*ASSISTANT_NAMES}
        sources: list[StoredFact | Record] = [*self.scope.facts.values(), *self.scope.records.values()]
        held = (one for one in sources if self._linked.found(_text_of(one)))
        return not heard or any(one.audience is None or heard.intersection(one.audience) for one in held)

    def _stands_alone(self, fact: StoredFact) -> bool:
        """Whether a typed order worded something that has nothing to do with what is erased."""
        changes = journal.find(self._tx, fact=fact.id) if fact.authority != "system" else []
        written = (self._tx.any_record(change.record) for change in changes)
        touched = self.scope.citing.keys() | self.scope.records.keys()
        return any(
            record and not is_utterance(record) and record.id not in touched and self._holds_words(record)
            for record in written
        )

    def _holds_words(self, record: Record) -> bool:
        return any(self._linked.found(text) for text in words(record))

    def _held_elsewhere(self) -> set[str]:
        for record in self.records.values():
            if self.scope.spares(record) and self._holds_words(record):
                self.kept[record.id] = record
        return {phrase for thing in self.kept.values() for phrase in self._linked.found(_text_of(thing))}

    def _held_in_own_right(self) -> set[str]:
        """A title is made of its own message's words, so it need not stand whole in that message."""
        held = set[str]()
        for record in self.records.values():
            if is_utterance(record) or record.id in self.scope.records:
                continue
            texts = (words(record) | self._earlier_titles(record)) - self.scope.lost.get(record.id, set())
            found = {phrase for text in texts for phrase in self._linked.found(text)} - self.scope.names
            messages = self._surviving_messages(record) if found else []
            own = Wording(fact.text for fact in messages)
            if messages and (theirs := {phrase for phrase in found if own.covers(Text.of(phrase))}):
                held |= theirs
                self.kept |= {fact.id: fact for fact in messages}
        return held

    def _surviving_messages(self, record: Record) -> list[StoredFact]:
        ids = record.opened_by if isinstance(record, Item) else (record.source,)
        found = (facts.get(self._tx, one) for one in ids if one not in self.scope.facts)
        return [f for f in found if f and not f.order and not f.by_assistant]

    def _list_titles_alike(self) -> None:
        """A title that was given later is its giver's, but may tell what the erased message said."""
        gone = self.scope.facts
        for item in (record for record in self.records.values() if isinstance(record, Item)):
            if said := [gone[one].text for one in item.opened_by if one in gone]:
                cleaned = self.cleaned(item)
                if Wording(said).is_hinted_at(cleaned.label, Wording(())):
                    self.kept[item.id] = cleaned

    def _names_around_theirs(self) -> list[str]:
        """Other people's names that hold a name of the one who is forgotten."""
        known = {name for person in self._tx.find(Person) for name in (person.name, *person.aliases)}
        others = (name for name in known if name.casefold() not in self._names)
        return [name for name in others if any(map(name.casefold().__contains__, self._names))]

    def _counts(self, phrase: str, text: str, start: int) -> bool:
        return phrase not in self.scope.names or is_meant(phrase, text, start, self._longer_names)

    def _sort_records_naming(self) -> None:
        """A review of a forgotten person is ours, and goes. What others worded about them is offered."""
        named = Quotes(self.scope.names, self._counts)
        for record in list(self.records.values()):
            if is_utterance(record) or not any(map(named.found, words(self.cleaned(record)))):
                continue
            if isinstance(record, Review):
                self.scope.take_record(record)
            elif record.id not in self.scope.records:
                self.kept[record.id] = record

    def _take_actions(self, erased_terms: set[str]) -> None:
        """Those that quote, and a model's replies that may paraphrase."""
        scope = self.scope
        for action in [record for record in self.records.values() if isinstance(record, Action)]:
            cleaned = self.cleaned(action)
            assert isinstance(cleaned, Action)
            scope.take_if_reworded(action, cleaned)
        for reply in self._tx.find(Action, type="reply"):
            request, verdict = facts.get(self._tx, reply.source), verdicts.get(self._tx, reply.source)
            if (
                request
                and verdict
                and verdict.tokens
                and may_paraphrase(reply.text, request.text, erased_terms)
            ):
                scope.take_record(reply)

    def _take_orders_about_erased(self) -> None:
        """Timers, results and refused edits of what goes. One that made something else stays, scrubbed."""
        scope = self.scope
        rows = self._scanner.rows(self._tx, core.facts, Sought(ids=frozenset(scope.records)))
        for fact in (facts.fact_from(row) for row in rows if row.kind in INTERNAL_KINDS):
            if fact.order and fact.order.subject in scope.records and fact.order.verb != "forget":
                made = (c.record for c in journal.find(self._tx, fact=fact.id) if c.version == 1)
                if all(record_id in scope.records for record_id in made):
                    scope.facts[fact.id] = fact


def _text_of(thing: StoredFact | Record) -> str:
    return "\n".join(words(thing) if isinstance(thing, Record) else (thing.text, *strings(thing.data)))
