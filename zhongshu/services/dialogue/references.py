"""Which records the words of a turn point at."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Generic

from zhongshu.language.deadlines import Deadline, find_deadline, find_recurrence
from zhongshu.language.deadlines.periods import ahead_in
from zhongshu.language.names import is_meant, mention, mentions_in
from zhongshu.memory_store.records import R
from zhongshu.perception.references import (
    LIKELY,
    SURE,
    Pointer,
    fits,
    is_of_the_speaker,
    is_possessive,
    is_pronoun,
    pointer_in,
)
from zhongshu.policy.items import changes
from zhongshu.policy.items.focus import is_overdue
from zhongshu.policy.items.topics import topic
from zhongshu.policy.people.picking import is_everyone
from zhongshu.policy.sending.hours import calendar_of
from zhongshu.services import team
from zhongshu.services.dialogue.turn import Turn
from zhongshu.state.actions import Approval, Schedule
from zhongshu.state.errors import UnknownNameError
from zhongshu.state.items import Item
from zhongshu.state.meanings import Meaning, Slot
from zhongshu.state.records import Record

_CLEAR_LEAD = 0.15
_NEAR = 0.15
_WITH_CONTENT = ("rename", "split", "blocked", "remind", "move_reminder", "change", "amend")


@dataclass
class Found(Generic[R]):
    records: list[R] = field(default_factory=list)
    sure: bool = True
    rivals: list[R] = field(default_factory=list)
    """Several that fit where one was meant."""
    missed: str | None = None
    """Words that fit nothing."""
    near: list[R] = field(default_factory=list)
    sweeping: bool = False
    """It is everything, with nothing to narrow it."""


def title_of(record: Record) -> str:
    return topic(record) if isinstance(record, Item) else record.label


def has_content(words: str) -> bool:
    """Whether anything is left once pronouns, ordinals and fillers are taken out."""
    return bool(pointer_in(words).words)


def people_in(turn: Turn, meaning: Meaning, slot: Slot = "who") -> list[str]:
    """A pronoun is whom the turn named before it, or else whoever owes what was last spoken of.

    Raises UnknownNameError.
    """
    picker, names = team.picker(turn.own_view), list[str]()
    for written in meaning.slots.get(slot, ()):
        written = _without_possessive(turn, written)
        if is_pronoun(written) and (before := _named_before(turn, meaning, written)):
            names.append(before)
        elif is_pronoun(written):
            last = (turn.tx.any_record(one) for one in turn.focus or turn.earlier.focus)
            names += [one.who for one in last if isinstance(one, Item) and one.who and turn.sees(one)]
        elif not is_everyone(written):
            names += picker.several("me" if written.casefold() in ("my", "mine") else written)
    return list(dict.fromkeys(names))


def _named_before(turn: Turn, meaning: Meaning, pronoun: str) -> str | None:
    start, scene = turn.words.find(meaning.text), turn.case.scene
    before = turn.words[: start + meaning.span_of(pronoun)[0]] if start >= 0 else ""
    named = {name for name, _ in mentions_in(before, scene.people, scene.aliases)}
    return named.pop() if len(named) == 1 else None


def find(
    turn: Turn, meaning: Meaning, tiers: Sequence[Sequence[R]], slot: Slot = "ref", *, every: bool = False
) -> Found[R]:
    """`tiers` are the candidates, and an earlier tier wins a tie. With `every`, a name means all theirs."""
    if turn.among and turn.answered == slot:
        offered = [one for any_id in turn.among for tier in tiers for one in tier if one.id == any_id]
        chosen = _Search(turn, meaning, [offered], [], every=False).of(meaning.words(slot) or "")
        if chosen.records or chosen.rivals:
            return chosen
    if slot == "ref" and (due := meaning.words("due")):
        undated = meaning.model_copy(update={"slots": {k: v for k, v in meaning.slots.items() if k != "due"}})
        then = _due_then(turn, due, tiers[:1])
        found = find(
            turn, undated.model_copy(update={"text": meaning.text.replace(due, " ")}), then, every=every
        )
        return replace(found, sweeping=False) if found.records or found.rivals else Found(missed=due)
    people, stranger = [], ""
    try:
        people = people_in(turn, meaning) if slot == "ref" else []
    except UnknownNameError as error:
        if error.candidates:
            raise
        stranger = error.name  # it may be a word of the title, such as a supplier
    every = every or any(map(is_everyone, meaning.slots.get("who", ())))
    search, found = _Search(turn, meaning, tiers, people, every=every), Found[R]()
    each = [search.of(words) for words in meaning.slots.get(slot, ())]
    settled = [record for one in each if one.sure for record in one.records]
    for one in each:
        if not one.sure and any(record in settled for record in (*one.records, *one.rivals)):
            continue  # "the contract, the warehouse one" names one thing twice
        if stranger and not all(mention(stranger, " ".join(_texts(r))) for r in one.records):
            one.sure = False
        found.records += [record for record in one.records if record not in found.records]
        found.rivals += one.rivals
        found.sure, found.sweeping = found.sure and one.sure, found.sweeping or one.sweeping
        found.missed, found.near = found.missed or one.missed, found.near or one.near
    if not meaning.slots.get(slot):
        return search.of(stranger) if stranger else search.untagged()
    if found.missed and not found.records and (again := search.loosely(rest_of(meaning, slot))).records:
        return Found(again.records, sure=False)
    return found


def without_exceptions(turn: Turn, meaning: Meaning, records: Sequence[R]) -> list[R] | None:
    """The records that no `but` names. None if one names neither a person nor any of the records."""
    kept = list(records)
    for words in (_without_possessive(turn, one) for one in meaning.slots.get("but", ())):
        named = Meaning(intent=meaning.intent, text=words, slots={"ref": (words,)})
        found = _Search(turn, named, [records], [], every=True).of(words)
        people, rest = without_names(turn, words)
        if not (spared := [*found.records, *found.rivals]) and (has_content(rest) or not people):
            return None
        kept = [one for one in kept if one not in spared]
    return kept


def _without_possessive(turn: Turn, written: str) -> str:
    """People leave out the apostrophe too, as in "jakes"."""
    bare, known = written.removesuffix("'s").removesuffix("’s").removesuffix("的"), turn.case.aliases
    return (
        bare[:-1]
        if bare.endswith("s") and bare.casefold() not in known and bare[:-1].casefold() in known
        else bare
    )


def _due_then(turn: Turn, words: str, tiers: Sequence[Sequence[R]]) -> list[list[R]]:
    tenant = turn.case.tenant
    days = ahead_in(words, turn.case.now, calendar_of(tenant, tenant.zone))

    def fits_days(record: R) -> bool:
        at = _time_of(record)
        return bool(days and at and days[0] <= at.astimezone(turn.case.now.tzinfo).date() < days[1])

    return [[*filter(fits_days, tier)] for tier in tiers]


def rest_of(meaning: Meaning, *kept: Slot) -> str:
    """The stretch without its tagged words, but for those of the `kept` slots."""
    rest = meaning.text
    for slot, stretches in meaning.slots.items():
        for words in () if slot in kept else stretches:
            rest = rest.replace(words, " ")
    return rest


def without_names(turn: Turn, words: str) -> tuple[list[str], str]:
    """The people whom the words name, "my" included, and the other words."""
    scene, named, rest = turn.case.scene, [], words
    for name, at in mentions_in(words, scene.people, scene.aliases):
        if is_meant(words[at.start : at.end], words, at.start, ()):
            named.append(name)
            rest = rest.replace(words[at.start : at.end], " ")
    if not named and pointer_in(words).mine:
        named.append(turn.case.fact.sender)
    return named, rest


def _texts(record: Record) -> tuple[str, ...]:
    if isinstance(record, Item):
        return topic(record), record.words or "", record.latest or "", *record.refs
    if isinstance(record, Approval) and record.kind in ("action", "memory", "decision"):
        return record.label, *(changes.say(one, f"a_card_of_{record.kind}") for one in ("en", "zh"))
    return (record.label,)


def _time_of(record: Record) -> datetime | None:
    return record.due if isinstance(record, Item) else record.wakes_at


@dataclass
class _Search(Generic[R]):
    turn: Turn
    meaning: Meaning
    tiers: Sequence[Sequence[R]]
    people: list[str]
    every: bool

    def __post_init__(self) -> None:
        self.by_id = {record.id: record for tier in self.tiers for record in tier}

    def of(self, words: str) -> Found[R]:
        if words in self.by_id:
            return Found([self.by_id[words]])
        named, rest = without_names(self.turn, words)
        pointer, people = pointer_in(rest), named or self.people
        if not pointer.words:
            return self._by_form(pointer, people, words)
        found = self._by_words(pointer, people, words)
        rule = find_recurrence(rest, self.turn.case.now) if found.missed or not found.sure else None
        if rule and (left := pointer_in(rest.replace(rule.words, " ")).words):  # "the daily queue one"
            return self._by_words(replace(pointer, words=left), people, words)
        if (found.sure and not found.missed) or not (time := self._time_in(rest)):
            return found
        pointer = pointer_in(rest.replace(time.words, " "))
        tiers = [[one for one in tier if _falls_at(one, time)] for tier in self.tiers]
        then = _Search(self.turn, self.meaning, tiers, people, self.every)
        if pointer.words:
            return then._by_words(pointer, people, words) if then.by_id else found
        return then._among(then._narrowed(pointer, people), pointer, words, every=self.every)

    def untagged(self) -> Found[R]:
        # Where no content is expected, words that were tagged as content are the subject.
        kept: tuple[Slot, ...] = () if self.meaning.intent in _WITH_CONTENT else ("text",)
        rest = without_names(self.turn, rest_of(self.meaning, *kept))
        self.people = self.people or rest[0]
        found = self.loosely(rest[1])
        if found.records or found.rivals:
            return found
        pointer, who = pointer_in(rest[1]), self.meaning.words("who") or ""
        found = self._by_form(replace(pointer, back=pointer.back or is_pronoun(who)), self.people, "")
        # In "my leave" or 我的假, the tags may have missed a subject that is none of their items.
        found.sure &= not (
            is_of_the_speaker(who) and is_possessive(who, self.meaning.text) and not pointer.every
        )
        return found

    def loosely(self, words: str) -> Found[R]:
        theirs = [one for one in self.by_id.values() if self._is_theirs(one, self.people)]
        scores = fits(pointer_in(words).words, [_texts(one) for one in theirs], None, loose=True)
        best = self._best(theirs, scores) if max(scores, default=0) >= SURE else []
        return Found(rivals=best) if len(best) > 1 else Found(best)

    def _by_words(self, pointer: Pointer, people: list[str], said: str) -> Found[R]:
        pool = list(self.by_id.values())
        scores = fits(pointer.words, [_texts(one) for one in pool], self.turn.env.encoder)
        theirs = [score * self._is_theirs(one, people) for one, score in zip(pool, scores, strict=True)]
        sure = max(theirs, default=0) >= SURE
        if max(theirs, default=0) >= LIKELY:
            scores = theirs
        if max(scores, default=0) < LIKELY:
            ranked = sorted(zip(scores, pool, strict=True), key=lambda pair: -pair[0])
            return Found(missed=said, near=[one for score, one in ranked[:3] if score >= _NEAR])
        best = self._best(pool, scores)
        best = [one for one in best if self._is_in(one, pointer)] or best
        return self._among(best, pointer, said, sure=sure)

    def _by_form(self, pointer: Pointer, people: list[str], said: str) -> Found[R]:
        turn = self.turn
        offered = turn.among if turn.answered else ()
        listed, focus = offered or turn.earlier.listed, turn.focus or turn.earlier.focus
        if pointer.places == (-1,) and not offered and len(focus) == 1 and focus[0] in self.by_id:
            # "The last one" is the last one spoken of, unless that was picked from a list with another end.
            ends = [focus[0], *(listed[-1:] if focus[0] in listed[:-1] else ())]
            return self._among([self.by_id[one] for one in ends if one in self.by_id], pointer, said)
        if pointer.places:
            with suppress(IndexError, KeyError):
                return Found([self.by_id[listed[place]] for place in pointer.places])
            return Found(missed=said)
        if pointer.both and len(focus) == 1:  # the two may have come up a turn apart
            focus = turn.earlier.last_two
        if pointer.other:
            focus = tuple(one for one in listed if one not in focus)
        meant = [self.by_id[one] for one in offered or focus if one in self.by_id]
        meant = [one for one in meant if self._is_theirs(one, people) and self._is_in(one, pointer)]
        narrowed = bool(people or pointer.state)
        if pointer.both and len(meant) == 1:
            return Found(missed=said)
        if meant and (pointer.back or not (narrowed or pointer.every)):
            return self._among(meant, pointer, said)
        if meant and not narrowed and turn.earlier.just_listed:  # 都催一下, straight after a list
            return Found(
                meant, sweeping=len(meant) > 1 and self.meaning.intent in ("close", "drop", "approve")
            )
        pool = self._narrowed(pointer, people)
        if not narrowed and (pointer.back or not (pointer.every or self.every)):
            return (
                Found(pool, sure=len(self.by_id) == 1)
                if len(pool) == 1
                else Found(rivals=pool, missed=None if pool else said)
            )
        found = self._among(pool, pointer, said, every=self.every or bool(pointer.state))
        found.sweeping = not narrowed and len(pool) > 1
        return found

    def _narrowed(self, pointer: Pointer, people: list[str]) -> list[R]:
        tiers = ([r for r in t if self._is_theirs(r, people) and self._is_in(r, pointer)] for t in self.tiers)
        # Only words or a pronoun reach past the first tier, so "Sam's" is never one of his closed items.
        return next(tiers, [])

    def _among(
        self, fitting: list[R], pointer: Pointer, said: str, *, sure: bool = True, every: bool = False
    ) -> Found[R]:
        if len(fitting) > 1 and (old := self._time_in(self.meaning.words("old") or "")):
            fitting = [one for one in fitting if _falls_at(one, old)] or fitting
        if not fitting:
            return Found(missed=said)
        if len(fitting) == 1 or ((pointer.every or every) and not (pointer.both and len(fitting) > 2)):
            return Found(fitting, sure=sure)
        return Found(rivals=fitting, sure=sure)

    def _best(self, pool: list[R], scores: list[float]) -> list[R]:
        top = max(scores)
        close = {one.id for one, score in zip(pool, scores, strict=True) if score > top - _CLEAR_LEAD}
        return next(filter(None, ([one for one in tier if one.id in close] for tier in self.tiers)))

    def _is_theirs(self, record: R, people: list[str]) -> bool:
        if isinstance(record, Item | Schedule):
            owing = (record.who, *record.members) if isinstance(record, Item) else (record.to,)
            if not people or any(self.turn.case.tenant.same_person(a, b) for a in people for b in owing):
                return True
        return not people or any(mention(name, title_of(record)) for name in people)

    def _is_in(self, record: R, pointer: Pointer) -> bool:
        if pointer.state is None or not isinstance(record, Item):
            return pointer.state is None
        late = record.is_open and is_overdue(record, self.turn.case.now)
        return late if pointer.state == "overdue" else record.state == "blocked"

    def _time_in(self, words: str) -> Deadline | None:
        return find_deadline(words, self.turn.case.now) if words.strip() else None


def _falls_at(record: Record, time: Deadline) -> bool:
    """An hour picks by the clock, whatever the day, and a day by the date."""
    if (at := _time_of(record)) is None:
        return False
    at = at.astimezone(time.at.tzinfo)
    return (
        (at.hour % 12, at.minute) == (time.at.hour % 12, time.at.minute)
        if time.timed
        else at.date() == time.at.date()
    )
