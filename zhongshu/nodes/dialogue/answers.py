"""Taking a turn as the answer to the assistant's question."""

import re
from collections.abc import Sequence

from zhongshu.language.clauses import clauses, is_question
from zhongshu.language.text import yes_or_no
from zhongshu.nodes.dialogue.hearing import ANSWERS
from zhongshu.perception.references import pointer_in
from zhongshu.perception.statements.negation import is_negated
from zhongshu.state.dialogue import Question
from zhongshu.state.meanings import Intent, Meaning, Slot
from zhongshu.state.ports import TurnReader

_NO_ORDER: tuple[Intent, ...] = ("fragment", "work", "chat", "other")
_CONTENT: tuple[Intent, ...] = (*_NO_ORDER, "add", "expect", "intend", "plan", "rule", "self", "propose")
"""What a bare title or statement may be read as."""
_OTHER_ORDER: dict[tuple[str, ...], tuple[Intent, Slot]] = {
    ("reassign", "to", "when"): ("move", "when"),
    ("move", "when", "who"): ("reassign", "to"),
}
"""A date in answer to "to whom?" shows that the order was misread, and so does the reverse."""
_AGREEING: tuple[Intent, ...] = ("yes", "approve", "thanks")
_CONDITION = re.compile(r"\b(?:but|except|only|unless|apart from|other than)\b|但|除了|不过|只", re.I)
_LIKELY, _BEYOND_DOUBT = 0.5, 0.9
_OWN_MEANING = 0.75
"""A short turn that is read less surely than this is taken for the answer that was awaited."""


def is_refusal(said: Meaning) -> bool:
    return said.intent in ("no", "reject") and not said.slots


def is_a_qualified_yes(
    question: Question, words: str, meanings: Sequence[Meaning], reader: TurnReader
) -> bool:
    """As "yes, but keep the audit" is. Before an erasure, any words beyond agreeing count as a condition."""
    first, *rest = clauses(words) or [words]
    if not (rest and (yes_or_no(first) or meanings[0].intent == "yes")):
        return False
    if _CONDITION.search(words) or question.meaning.intent != "forget":
        return bool(_CONDITION.search(words))
    alone = [one for clause in rest for one in reader.read(clause)]
    if any(
        one.odds_of(*_AGREEING, "forget", "drop") < _BEYOND_DOUBT and _has_a_subject(one.text)
        for one in alone
    ):
        return True
    return any(
        one.odds_of(*_AGREEING, "forget", "drop", "reject", "no") < _LIKELY or _names_a_part(one)
        for one in (*meanings, *alone)
    )


def _has_a_subject(text: str) -> bool:
    pointer = pointer_in(text)
    return bool(pointer.words) and not (pointer.every or pointer.back)


def _names_a_part(said: Meaning) -> bool:
    pointer = pointer_in(said.words("ref") or "")
    return said.intent != "forget" and bool(pointer.words) and not pointer.every


def is_a_long_yes(words: str, meanings: Sequence[Meaning]) -> bool:
    """As "yes, delete it all" is. It may repeat the order, but brings no time or name of its own."""
    first, *rest = re.split(r"[,，]\s*", words, maxsplit=1)
    adds = any(one.slots.keys() & {"when", "who", "to", "text"} for one in meanings)
    return bool(rest) and yes_or_no(first) is True and _is_short(rest[0]) and not (adds or is_negated(words))


def completed(question: Question, said: Meaning) -> Question | None:
    """The question with its answer filled in. None if the turn is something new."""
    asked, wants = question.meaning, question.wants
    # "ok" and 好的 agree when a yes is awaited, and are mere thanks when it is not.
    agrees = said.intent in _AGREEING and not said.slots
    if wants == "yes":
        if agrees and said.odds_of("yes", "approve") >= 0.02:
            return question.model_copy(update={"confirmed": True})
        if said.intent != "fragment" or not said.slots:
            return None
        return _filled(question, said.slots, kept={})
    if agrees and len(question.among) == 1:
        return _filled(question, {wants: question.among})
    if (agrees and said.confidence >= _OWN_MEANING) or not _answers(wants, asked, said):
        return None
    if meant := _OTHER_ORDER.get((asked.intent, wants, *said.slots)):
        other = asked.model_copy(update={"intent": meant[0]})
        wants, question = meant[1], question.model_copy(update={"meaning": other, "wants": meant[1]})
    words = said.slots.get(wants) if wants != "text" or said.odds_of(asked.intent) >= _OWN_MEANING else None
    if wants == "to":
        words = words or said.slots.get("who")
    elif wants in ("ref", "on") and said.odds_of(asked.intent) < _OWN_MEANING:
        words = (said.text,)  # any of its words may tell the choices apart
    extra = said.slots if said.intent == asked.intent and said.confidence >= _OWN_MEANING else {}
    return _filled(question, extra | {wants: words or (said.text,)})


def _answers(wants: Slot, asked: Meaning, said: Meaning) -> bool:
    if wants == "when" and "ref" in said.slots and said.intent not in (asked.intent, *_NO_ORDER):
        return False  # another order, which has a time of its own
    vague = said.confidence < _OWN_MEANING and not (is_refusal(said) or is_question(said.text))
    if vague and (wants in ("text", "why") or _is_short(said.text)):
        return True
    if said.intent == asked.intent:  # the order again is a new one, unless it brings only what was missing
        return said.slots.keys() == {wants}
    if wants in ("text", "why"):
        return said.odds_of(*_CONTENT) >= _LIKELY
    return said.odds_of("fragment") >= _LIKELY / 2 or (said.intent in _NO_ORDER and _is_short(said.text))


def _is_short(text: str) -> bool:
    return len(text.split()) <= 4 and len(text.encode()) <= 30


def _filled(question: Question, slots: dict[Slot, tuple[str, ...]], **more: object) -> Question:
    meaning = question.meaning.model_copy(update={"slots": question.meaning.slots | slots})
    return question.model_copy(update={"meaning": meaning, **more})


def are_only_answers(meanings: Sequence[Meaning]) -> bool:
    return all(one.intent in ANSWERS for one in meanings)
