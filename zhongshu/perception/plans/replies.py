"""Which parts of a reply answer which of a plan's questions."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from zhongshu.language.numerals import ZH_AMOUNT
from zhongshu.language.text import value_in, yes_or_no
from zhongshu.perception.plans import answers, particulars
from zhongshu.state.meanings import Meaning
from zhongshu.state.plans import Kind

SURE = 0.7
_BREAK = re.compile(r"[，；;。\n]|(?<!\d),|,(?!\d{3}\b)|\. ")
_BARE_NUMBER = re.compile(rf"\D{{0,8}}(?:\d[\d,.]*|{ZH_AMOUNT})\D{{0,8}}")
_LINKING = re.compile(r"^\s*(?:[:：=]|is\b|are\b|will be\b|是|为|定在|就?在|选)\s*", re.I)
_CHANGED_TO = re.compile(r" ?(?:\bto\b|should be\b|is now\b|[改换调][成为到]?) ?", re.I)


class Wanted(NamedTuple):
    id: str
    name: str
    kind: Kind | None
    asked: bool
    """The last reply named it. The first such is the question that the reply ended on."""
    closed: bool
    lasting: bool = False
    """Its answer will be assumed in later plans."""


def shared_out(
    text: str,
    read: Sequence[Meaning],
    wanted: Sequence[Wanted],
    judge: answers.Judge,
    now: datetime,
    *,
    bare: bool,
) -> dict[str, str]:
    """By gap. A part goes to the need that it names, then to one of its kind, then to the open question."""
    if text.endswith(("?", "？")):
        return {}
    parts = _parts(text)
    asked = [one for one in wanted if one.asked]
    first = asked[0] if asked and bare else None
    if first and _is_for_the_question(text, parts, first, judge):
        return {first.id: text}
    given: dict[str, str] = {}
    left = []
    for part in parts:
        free = [one for one in wanted if one.id not in given]
        found = _named(part, free, judge) or _by_kind(part, [one for one in free if one.asked], judge, now)
        found = found or _by_sense(part, free, judge) or _by_its_words(part, free, first)
        given |= found
        left += [] if found else [part]
    figures = [one for one in asked if one.kind in ("count", "amount")]
    if text.isdigit() and not given and len(figures) == 1:
        return {figures[0].id: text}
    if first and first.id not in given and left:
        words = "，".join(left) if given else text
        fits = _will_do(words, read, first, judge) and not _is_of_another_kind(words, first, judge, now)
        given |= {first.id: words} if fits else {}
    return given


def corrected(
    text: str, answered: Sequence[Wanted], judge: answers.Judge, now: datetime, *, unnamed: Collection[Kind]
) -> dict[str, str]:
    """New values for needs that have one. A value of an `unnamed` kind need not say which need it is for."""
    given: dict[str, str] = {}
    for part in [] if text.endswith(("?", "？")) else _parts(text):
        found = particulars.found_in(part, now, judge.encoder)
        for one in answered:
            named, values = _name_in(part, one), found[one.kind] if one.kind else []
            if value := _changed_to(part, one) or _changed_to_in_short(part, one, answered):
                given[one.id] = value
            elif len(values) == 1 and answers.adds_little(particulars.without(part, values), one.name):
                alone = one.kind in unnamed and sum(other.kind == one.kind for other in answered) == 1
                given |= {one.id: values[0]} if named or alone else {}
    return given


def _name_in(part: str, one: Wanted) -> re.Match[str] | None:
    return re.search(rf"(?<![a-z]){re.escape(answers.normal(one.name))}(?![a-z])", part, re.I)


def _changed_to(part: str, one: Wanted) -> str:
    """The value in "change the venue to the Hilton" or 预算改成八千."""
    link = (named := _name_in(part, one)) and _CHANGED_TO.match(part, named.end())
    return part[link.end() :].strip(" .!！") if link else ""


def _changed_to_in_short(part: str, one: Wanted, among: Sequence[Wanted]) -> str:
    """As 返程改成18号 is for the 返程日期."""
    link = _CHANGED_TO.search(part)
    head = part[: link.start()] if link else ""
    is_meant = _echoed(head, among) == one and answers.adds_little(head, one.name)
    return part[link.end() :].strip(" .!！") if link and is_meant else ""


def _echoed(words: str, among: Sequence[Wanted]) -> Wanted | None:
    """The one need whose name shares the most words with them."""
    shared = [len(answers.words_of(words) & answers.words_of(one.name)) for one in among]
    most = max(shared, default=0)
    return among[shared.index(most)] if most and shared.count(most) == 1 else None


def _parts(text: str) -> list[str]:
    return [part.strip() for part in _BREAK.split(text) if part.strip()][: answers.CLAUSES]


def _is_for_the_question(text: str, parts: list[str], first: Wanted, judge: answers.Judge) -> bool:
    """A yes or a no, perhaps with the right answer after it, or word that the answer is not known."""
    if first.closed and parts and yes_or_no(parts[0]) is not None:
        return len(parts) <= 2
    return len(parts) == 1 and answers.withholds(text, judge.encoder) == "unknown"


def _named(part: str, wanted: Sequence[Wanted], judge: answers.Judge) -> dict[str, str]:
    """As in "budget 600", "预算是六百" and "Seat: aisle"."""
    for one in sorted(wanted, key=lambda one: -len(one.name)):
        if value := _changed_to(part, one):
            return {one.id: value}
        name = re.escape(answers.normal(one.name))
        if found := re.match(rf"(?:my |the |我的)?{name}(?![a-z])", part, re.I):
            value = _LINKING.sub("", part[found.end() :]).strip()
            return {one.id: value} if value else {}
    return next(({one.id: value_in(part)} for one in wanted if judge.labels(one.name, part)), {})


def _by_kind(part: str, asked: Sequence[Wanted], judge: answers.Judge, now: datetime) -> dict[str, str]:
    given: dict[str, str] = {}
    for kind, values in particulars.found_in(part, now, judge.encoder).items():
        # A figure with other words, such as "for the whole trip", may be for something else.
        rest = particulars.without(part, values)
        fitting = (
            one
            for one in asked
            if one.kind == kind and (not one.lasting or answers.adds_nothing(rest, one.name))
        )
        given |= zip((one.id for one in fitting), values, strict=False)
    return given


def _by_sense(part: str, wanted: Sequence[Wanted], judge: answers.Judge) -> dict[str, str]:
    """What was not just asked for must be answered beyond doubt."""
    lasting = (one for one in wanted if one.kind is None)
    fitting = ((one, judge.fit(one.name, part)) for one in lasting)
    return next(({one.id: part} for one, fit in fitting if fit == "sure" or (fit and one.asked)), {})


def _by_its_words(part: str, wanted: Sequence[Wanted], first: Wanted | None) -> dict[str, str]:
    """It speaks of another need that was asked for, as "Sam will interview" does of the interviewers."""
    one = _echoed(part, [one for one in wanted if one.asked])
    return {one.id: part} if first and one and one != first and one.kind != "date" else {}


def _is_of_another_kind(words: str, first: Wanted, judge: answers.Judge, now: datetime) -> bool:
    """A date or a sum is no place, though it may be a correction of the answer before."""
    found = particulars.found_in(words, now, judge.encoder)
    if first.kind in ("amount", "count") and found["date"] and not found[first.kind]:
        return not words.isdigit()
    if first.kind == "amount" and first.lasting:
        return bool(found["amount"]) and not answers.adds_nothing(
            particulars.without(words, found["amount"]), first.name
        )
    if first.kind == "place" and found["count"] and not found["place"]:
        return answers.adds_little(particulars.without(words, found["count"]), first.name)
    return first.kind != "amount" and not found["place"] and bool(found["date"] or found["amount"])


def _will_do(words: str, read: Sequence[Meaning], first: Wanted, judge: answers.Judge) -> bool:
    if first.kind in ("count", "amount") or words.isdigit():
        return _BARE_NUMBER.fullmatch(words) is not None
    if first.closed and all(one.odds_of("yes") >= SURE for one in read):
        return True
    pleasantry = all(one.odds_of("hello", "thanks", "yes") >= 0.95 for one in read)
    # Any short answer looks like chat, so only a whole sentence can be told to be about something else.
    sentence = len(words.encode()) > 24 and len(words.split()) != 2
    aside = sentence and all(
        one.odds_of("chat", "work", "expect", "rule", "worry", "leave") >= 0.9 for one in read
    )
    return not (first.kind == "date" or pleasantry or aside or answers.withholds(words, judge.encoder))
