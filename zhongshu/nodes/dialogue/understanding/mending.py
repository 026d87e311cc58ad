"""Mending the edges of a meaning's arguments, from the dates and names that its words hold."""

import re
from collections.abc import Sequence
from itertools import islice

from zhongshu.language.clauses import clauses
from zhongshu.language.deadlines import find_deadline
from zhongshu.language.deadlines import spans as lengths
from zhongshu.language.names import is_meant, mentions_in
from zhongshu.language.text import terms
from zhongshu.nodes.dialogue.understanding.cutting import off_the_record, recut, rejoined
from zhongshu.nodes.dialogue.understanding.weighing import reweighed
from zhongshu.perception.references import is_of_the_speaker, is_pronoun, pointer_in
from zhongshu.perception.references.exceptions import excepted
from zhongshu.perception.statements.negation import is_negated
from zhongshu.policy.people.picking import is_everyone
from zhongshu.services import dates, team
from zhongshu.services.dialogue import Turn, references
from zhongshu.state.errors import UnknownNameError
from zhongshu.state.meanings import Intent, Meaning, Slot

_SURE, _A_PASTE = 0.5, 30
_OF_SEVERAL: tuple[Intent, ...] = (
    "close", "drop", "move", "reassign", "snooze", "chase", "pin", "unpin", "approve", "reject",
    "stop_reminder", "q_open", "q_overdue", "q_done", "q_blocked", "q_waiting",
)  # fmt: skip
_WITH_NO_NEW_DATE: tuple[Intent, ...] = ("chase", "drop", "pin", "unpin")
_NAMING_ONLY_AN_ITEM: tuple[Intent, ...] = ("q_status", "close", "drop", "chase")


def mended(turn: Turn, meanings: Sequence[Meaning]) -> list[Meaning]:
    """The reader knows only the words. This adds what is known of the team and of the last turn."""
    if not turn.addressed:
        return list(meanings)
    if _introduces_a_paste(turn, meanings[0]):
        return [meanings[0].model_copy(update={"text": turn.words})]
    meanings = _with_exception(turn) or off_the_record(turn, meanings)
    cut = rejoined([part for meaning in meanings for part in recut(turn, meaning)], turn.words)
    return [reweighed(turn, _with_edges(turn, _after_a_refusal(turn, meaning))) for meaning in cut]


def _after_a_refusal(turn: Turn, meaning: Meaning) -> Meaning:
    """In "don't close the audit, just move it to Monday", the second half is an order about the first."""
    parts = clauses(meaning.text) if meaning.intent == "chat" else []
    if len(parts) != 2 or not is_negated(parts[0]) or is_negated(parts[1]):
        return meaning
    order, *more = turn.env.turns().read(parts[1])
    if more or order.intent not in ("move", "reassign", "snooze") or order.confidence < _SURE:
        return meaning
    pointing = not references.has_content(order.words("ref") or "")
    slots = {slot: words for slot, words in order.slots.items() if not (slot == "ref" and pointing)}
    return order.model_copy(update={"text": meaning.text, "slots": slots})


def _introduces_a_paste(turn: Turn, first: Meaning) -> bool:
    """What follows "summarize this:" is somebody's text, and no statement or order of the speaker's."""
    lead, *rest = re.split(r"[:：]\s|：|\n", turn.words, maxsplit=1)
    asks = first.intent == "other" and first.confidence >= _SURE
    return asks and bool(rest) and len(lead) <= len(first.text) + 1 and len(rest[0]) > _A_PASTE


def _with_exception(turn: Turn) -> list[Meaning]:
    """A missed exception would be acted on, so the plain forms are cut out by grammar."""
    if (found := excepted(turn.words)) is None:
        return []
    read = turn.env.turns().read(found[0])
    fits = len(read) == 1 and read[0].intent in _OF_SEVERAL
    return [read[0].model_copy(update={"slots": read[0].slots | {"but": (found[1],)}})] if fits else []


def _with_edges(turn: Turn, meaning: Meaning) -> Meaning:
    if meaning.intent in _NAMING_ONLY_AN_ITEM:
        meaning = _with_its_subject(turn, meaning)
    slots = dict(meaning.slots)
    joined: tuple[Slot, ...] = ("when", "text", "ref")
    for slot in slots.keys() & joined:
        slots[slot] = _joined(meaning, slot)
    if len(slots.get("when", ())) == 1:
        slots["when"] = (_whole_time(turn, meaning, slots["when"][0]),)
    elif "when" in slots and meaning.intent in ("remind", "move_reminder"):
        slots["when"] = _with_their_clauses(meaning.model_copy(update={"slots": slots}))
    if meaning.intent in ("add", "remind") and (title := _title(meaning.model_copy(update={"slots": slots}))):
        slots["text"] = title
    # "What will be due" names nobody, though a colleague is called Will.
    if "who" in slots and meaning.intent.startswith("q_"):
        slots["who"] = tuple(
            one for one in slots["who"] if is_meant(one, meaning.text, meaning.span_of(one)[0], ())
        )
        slots = {slot: words for slot, words in slots.items() if words}
    if (
        meaning.intent in _WITH_NO_NEW_DATE
        and "when" in slots
        and "ref" in slots
        and pointer_in(" ".join(slots["ref"])).every
    ):
        slots.setdefault("due", slots.pop("when"))
    named: tuple[Slot, ...] = ("who", "to")
    for slot in slots.keys() & named:
        slots[slot] = tuple(_known_name(turn, meaning, words) for words in slots[slot])
    return _with_name_cut_short(turn, meaning.model_copy(update={"slots": slots}))


def _with_name_cut_short(turn: Turn, meaning: Meaning) -> Meaning:
    """Chinese has no spaces, so a name's tag may run on into the text by a whole word."""
    who, text = meaning.slots.get("who", ()), meaning.slots.get("text", ())
    if len(who) != 1 or not text or who[0].isascii() or who[0] in turn.case.scene.people:
        return meaning
    name = next((one for one in turn.case.scene.people if len(one) > 1 and who[0].startswith(one)), who[0])
    rest = who[0].removeprefix(name)
    if len(rest) < 2 or rest + text[0] not in meaning.text:
        return meaning
    return meaning.model_copy(
        update={"slots": meaning.slots | {"who": (name,), "text": (rest + text[0], *text[1:])}}
    )


def _with_its_subject(turn: Turn, meaning: Meaning) -> Meaning:
    """A title such as "8D" may be tagged as a time, or with the name beside it."""
    slots, stray = dict(meaning.slots), list[str]()
    when, now = meaning.words("when"), turn.case.now
    if when and not (find_deadline(when, now) or dates.past_day(when, now)):
        stray += slots.pop("when")
    if "ref" not in slots and len(slots.get("who", ())) == 1:
        named, rest = references.without_names(turn, slots["who"][0])
        if len(named) == 1 and len(rest.strip()) > 1 and not slots["who"][0].isascii():
            slots["who"], stray = (named[0],), [*stray, rest.strip()]
    if stray:
        slots["ref"] = tuple(sorted((*slots.get("ref", ()), *stray), key=meaning.span_of))
    return meaning.model_copy(update={"slots": slots})


def _joined(meaning: Meaning, slot: Slot) -> tuple[str, ...]:
    """Stretches with nothing but a possessive between them are one."""
    spans: list[tuple[int, int]] = []
    for start, end in map(meaning.span_of, meaning.slots[slot]):
        if start == end:
            return meaning.slots[slot]
        gap = meaning.text[spans[-1][1] : start] if spans and spans[-1][1] <= start else None
        # In Chinese a space parts two things, and so does any space between the parts of a split.
        touching = gap in ("", "的", "'s ") or (
            gap == " " and meaning.text[start - 2].isascii() and meaning.intent != "split"
        )
        spans.append((spans.pop()[0] if touching else start, end))
    return tuple(meaning.text[start:end] for start, end in spans)


def _title(meaning: Meaning) -> tuple[str, ...]:
    """With the last character that a tag cut off. Untagged, it is the first clause after whose task it is."""
    if tagged := meaning.slots.get("text"):
        after = meaning.text[meaning.span_of(tagged[-1])[1] :].rstrip("。！")
        cut_off = len(after) == 1 and not after.isascii() and after in references.rest_of(meaning)
        return (*tagged[:-1], tagged[-1] + after) if cut_off and references.has_content(after) else tagged
    if meaning.intent != "add" or "who" not in meaning.slots or "ref" in meaning.slots:
        return ()
    after = meaning.text[meaning.span_of(meaning.slots["who"][-1])[1] :]
    parts = clauses(references.rest_of(meaning.model_copy(update={"text": after})))
    # One word may be no more than "list" or 任务.
    return tuple(islice((part for part in parts if len(terms(pointer_in(part).words)) > 1), 1))


def _with_their_clauses(meaning: Meaning) -> tuple[str, ...]:
    """A time in a clause of its own is a qualifier, which the rest of that clause may reverse: 周末不用."""
    tagged = [words for stretches in meaning.slots.values() for words in stretches]
    alone = {
        held[0]: clause
        for clause in clauses(meaning.text)[1:]
        if len(held := [words for words in tagged if words in clause]) == 1
    }
    first, *later = meaning.slots["when"]
    return (first, *(alone.get(words, words) for words in later))


def _whole_time(turn: Turn, meaning: Meaning, tagged: str) -> str:
    """A tag that misses the 下 of 下周三 would be a week out."""
    if meaning.intent == "move" and lengths.move_in(tagged):
        return tagged
    found = find_deadline(references.rest_of(meaning, "when"), turn.case.now)
    return found.words if found and tagged in found.words and found.words in meaning.text else tagged


def _known_name(turn: Turn, meaning: Meaning, words: str) -> str:
    """A tag may clip a name, or catch a neighbour. A longer name may be someone else's, so it stays."""
    if is_pronoun(words) or is_everyone(words) or words.isascii():
        return words
    try:
        team.picker(turn.own_view).several(words)
    except UnknownNameError:
        scene, (start, end) = turn.case.scene, meaning.span_of(words)
        for name, at in mentions_in(meaning.text, scene.people, scene.aliases):
            if at.start <= start < end <= at.end:
                return name
        named, rest = references.without_names(turn, words)
        if len(named) == 1 and not references.has_content(rest):
            return named[0]
        if is_of_the_speaker(words[0]):
            return words[0]
    return words
