"""A second cut, where the reader took two orders for one and would give one's argument to the other."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse, islice

from zhongshu.language.clauses import clause_starts, clauses, sentences
from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.perception.references import is_of_the_speaker, pointer_in
from zhongshu.perception.statements.negation import is_negated
from zhongshu.services.dialogue import Turn, references
from zhongshu.state.meanings import Intent, Meaning, Slot

_SURE, _MAY_BE, _BEYOND_DOUBT = 0.7, 0.15, 0.9
_TO_OTHERS: tuple[Intent, ...] = ("chase", "find_out", "relay")
_QUOTING = re.compile(r"[:：\"“「\n]")
_MOST_TRIED, _MOST_PARTS = 3, 6
_ASIDE = re.compile(r": |[：()（）]")
_OF_ONESELF: tuple[Intent, ...] = ("self", "standing")
_OF_ITEMS: tuple[Intent, ...] = (
    "close", "drop", "reopen", "move", "reassign", "pin", "unpin", "snooze", "chase", "q_status",
)  # fmt: skip
_SUBJECTS: dict[Intent, tuple[Slot, ...]] = dict.fromkeys(_OF_ITEMS, ("ref",)) | {
    "chase": ("ref", "who"), "add": ("text",), "remind": ("text",), "decide": ("text",),
    "q_open": ("who", "when"), "approve": ("ref", "who"), "reject": ("ref", "who"),
}  # fmt: skip
_PAIRS: dict[Intent, tuple[Slot, Slot]] = {
    "move": ("ref", "when"), "reassign": ("ref", "to"), "remind": ("text", "when"), "add": ("text", "text"),
}  # fmt: skip
"""A subject and what is ordered for it. Two of each are two orders."""


def off_the_record(turn: Turn, meanings: Sequence[Meaning]) -> Sequence[Meaning]:
    """Without what they say of themselves, if they also ask that it not be kept.

    To miss that would be a breach, so the first and the last clause are read alone as well.
    """
    if not any(map(_may_be_confided, meanings)):
        return meanings
    parts = [part for said in _ASIDE.split(turn.words) for part in clauses(said)]
    apart = [
        one
        for part in (parts if 1 < len(parts) <= _MOST_PARTS else ())
        for one in turn.env.turns().read(part)
    ]
    told = [one for one in (*apart, *meanings) if one.odds_of(*_OF_ONESELF) >= _MAY_BE]
    if not told or (apart and is_negated(told[0].text) and all(one.intent == "forget" for one in meanings)):
        return meanings  # in "I'm not vegan any more, forget that", it is the old statement that is to go
    ends = (
        one for part in (parts[:: len(parts) - 1] if parts[1:] else ()) for one in turn.env.turns().read(part)
    )
    cut = (turn.env.turns().read(one.text.strip(" ,，"))[0] for one in meanings if _refuses_keeping(one))
    refusal = next(filter(_refuses_keeping, chain(ends, cut)), None)
    if refusal is None:
        return [one for one in meanings if one.intent != "unrecorded"] or meanings
    return [Meaning(intent="unrecorded", text=refusal.text), *filterfalse(_may_be_confided, meanings)]


def _may_be_confided(said: Meaning) -> bool:
    """An erasure that names its subject is an order of its own."""
    bare = not pointer_in(said.words("ref") or "").words
    return said.odds_of(*_OF_ONESELF) >= _MAY_BE or (bare and said.odds_of("unrecorded", "forget") >= _MAY_BE)


def _refuses_keeping(said: Meaning) -> bool:
    """A "forget" counts if it names nothing else that it could mean."""
    bare = not pointer_in(said.words("ref") or "").words and said.odds_of(*_OF_ONESELF) < _MAY_BE
    return bare and said.odds_of("unrecorded", "forget") >= _SURE


def recut(turn: Turn, meaning: Meaning) -> list[Meaning]:
    if meaning.intent in _OF_ONESELF and len(parts := sentences(meaning.text)) > 1:
        # Each is then replaced or erased without the others.
        apart = [one for part in parts[: _MOST_TRIED + 1] for one in turn.env.turns().read(part)]
        if len(parts) <= _MOST_TRIED + 1 and all(one.odds_of(*_OF_ONESELF) >= _SURE for one in apart):
            return apart
    if meaning.intent == "other" and (said := _beside_a_request(turn, meaning)):
        return said
    if halves := _before_a_hand_over(turn, meaning):
        return halves
    if meaning.intent not in _SUBJECTS:
        return [meaning]
    for place in islice(_breaks(meaning), _MOST_TRIED):
        if halves := _paired(meaning, place) or _read_apart(turn, meaning, place):
            return [halves[0], *recut(turn, halves[1])]
    return [meaning]


def _beside_a_request(turn: Turn, meaning: Meaning) -> list[Meaning] | None:
    """In "Find me a flight. I prefer aisle seats" the request drowns out what they say of themselves."""
    parts = sentences(meaning.text) if meaning.text.isascii() else clauses(meaning.text)
    if not 1 < len(parts) <= _MOST_TRIED or _QUOTING.search(meaning.text):
        return None
    apart = [one for part in parts for one in turn.env.turns().read(part)]
    told = [
        one for one in apart[1:] if one.odds_of(*_OF_ONESELF) >= _BEYOND_DOUBT and is_of_the_speaker(one.text)
    ]
    return [apart[0], *told] if told and apart[0].intent == "other" else None


def rejoined(meanings: Sequence[Meaning], words: str) -> list[Meaning]:
    """Two stretches that are one: "wrong" and what is right, or a reminder and its second half."""
    if len(meanings) != 2:
        return list(meanings)
    first, second = meanings
    if first.intent in ("undo", "change") and not first.slots and second.intent in _OF_ONESELF:
        return [Meaning(intent="change", text=words)]
    goes_on = len(sentences(words)) == 1 and "text" in first.slots and "when" not in second.slots
    if first.intent == "remind" and second.intent in _TO_OTHERS and goes_on:
        # A message cannot be taken back, so it waits with the reminder.
        task = words[words.find(first.slots["text"][0]) :].strip(" .。")
        return [first.model_copy(update={"text": words, "slots": first.slots | {"text": (task,)}})]
    return list(meanings)


def _before_a_hand_over(turn: Turn, meaning: Meaning) -> list[Meaning] | None:
    """A leave or a reopening, and then who gets the work. The leave's days are no deadline."""
    starts = clause_starts(meaning.text)
    if meaning.intent not in ("leave", "reopen", "reassign") or len(starts) < 2:
        return None
    parts = (meaning.text[: starts[-1]], meaning.text[starts[-1] :])
    halves = [one for part in parts for one in turn.env.turns().read(part.strip(" ,;，；、"))]
    if len(halves) != 2 or any(one.confidence < _SURE for one in halves) or halves[1].intent != "reassign":
        return None
    first, given = halves
    if first.intent == "leave" and (
        not _has_subject(given) or pointer_in(given.text).every or _is_all_theirs(turn, given)
    ):
        cover = given.slots.get("to") or given.slots.get("who", ())[-1:]
        return [first.model_copy(update={"slots": first.slots | {"to": cover}})] if cover else None
    return halves if first.intent in ("reopen", "leave") else None


def _is_all_theirs(turn: Turn, given: Meaning) -> bool:
    """Words such as "his stuff" fit no one item."""
    named = given.model_copy(update={"slots": {"ref": given.slots["ref"]}})
    found = references.find(turn, named, [candidates.followed(turn)])
    return not (found.records or found.rivals) or found.sweeping


def _breaks(meaning: Meaning) -> Iterator[int]:
    """Clause starts that are inside no argument, with a subject before them."""
    spans = [meaning.span_of(words) for stretches in meaning.slots.values() for words in stretches]
    # After a comma first, since "and" may only join two subjects of one order.
    for place in sorted(
        clause_starts(meaning.text)[1:], key=lambda at: meaning.text[:at].rstrip()[-1:].isalnum()
    ):
        if not any(start < place < end for start, end in spans) and _has_subject(_before(meaning, place)):
            yield place


def _before(meaning: Meaning, place: int) -> Meaning:
    return _part(meaning, 0, place)


def _part(meaning: Meaning, start: int, end: int) -> Meaning:
    slots = {
        slot: tuple(words for words in stretches if start <= meaning.span_of(words)[0] < end)
        for slot, stretches in meaning.slots.items()
    }
    tagged = {slot: stretches for slot, stretches in slots.items() if stretches}
    return meaning.model_copy(update={"text": meaning.text[start:end].strip(), "slots": tagged})


def _has_subject(meaning: Meaning) -> bool:
    """A pronoun is none, since "the audit is in, close it" is one order."""
    pointers = (pointer_in(meaning.words(slot) or "") for slot in _SUBJECTS.get(meaning.intent, ()))
    return any(one.words or one.places for one in pointers)


def _paired(meaning: Meaning, place: int) -> list[Meaning] | None:
    """An argument that only one half has, such as the person, holds for both."""
    halves = [_before(meaning, place), _part(meaning, place, len(meaning.text))]
    pair = _PAIRS.get(meaning.intent)
    if not (pair and all(slot in half.slots for slot in pair for half in halves)):
        return None
    shared = {"who": meaning.slots["who"]} if meaning.intent == "add" and "who" in meaning.slots else {}
    return [half.model_copy(update={"slots": shared | half.slots}) for half in halves]


def _read_apart(turn: Turn, meaning: Meaning, place: int) -> list[Meaning] | None:
    """Each half must be a sure order or question of its own, and of another kind than the other."""
    if not _part(meaning, place, len(meaning.text)).slots:
        return None
    halves: list[Meaning] = []
    for words in (meaning.text[place:], meaning.text[:place]):
        first, *more = turn.env.turns().read(words.strip(" ,;，；、"))
        if more or first.confidence < _SURE or not _has_subject(first):
            return None
        halves.insert(0, first)
    return halves if halves[0].intent != halves[1].intent else None
