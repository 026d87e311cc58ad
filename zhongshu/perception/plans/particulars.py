"""What differs from one task to the next: its dates, counts, amounts and places."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import cast

from zhongshu.language.deadlines import Deadline, find_deadlines
from zhongshu.language.numerals import EN_SPELT, ZH_AMOUNT
from zhongshu.perception.examples import Examples
from zhongshu.state.plans import Kind
from zhongshu.state.ports import Encoder

_NEEDS = Examples(Path(__file__).with_name("needs.txt"))
_PLACES = Examples(Path(__file__).with_name("places.txt"))
_NUMBER = rf"(?:\d[\d,.]{{0,15}}|{ZH_AMOUNT}|\b(?:{EN_SPELT})\b)"
_FIGURE = r"\d[\d,.]{0,15}"
_AMOUNT = re.compile(
    rf"(?:[$€£¥]? ?(?:{_FIGURE}|{ZH_AMOUNT}) ?[k千万]? ?(?:[-–~到至]|to) ?)?"  # a range's lower end
    rf"(?:[$€£¥] ?{_FIGURE}k?(?:[-–]{_FIGURE}k?)?"
    rf"|{_NUMBER} ?[k千万]? ?(?:元|块钱?|美[元金]|(?:dollars?|euros?|pounds?|yuan|usd|rmb)\b)"
    rf"|{_FIGURE} ?(?:k\b|[千万])"
    r"|[一两二三四五六七八九十][一二三四五六七八九十百千万]*(?<=[千万])[一二三四五六七八九]?"
    rf"|(?<=预算) ?{_NUMBER}|(?<=budget ){_NUMBER}|(?<=budget of ){_NUMBER})",
    re.I,
)
# 一个 is as often an article as a count, and a number of days counts nothing that is bought or invited.
_COUNT = re.compile(
    rf"(?<![a-z\d.#第-])(?!一[个场次批趟下]|\d+\.){_NUMBER}(?: ?(?:个?人|[个位名台套份件把张部])(?![月小星])"
    r"|(?= +(?!(?:day|night|week|month|hour|minute|year)s?\b)[a-z]+))|(?<=\bfor )\d+(?= *(?:[,;]|$))",
    re.I,
)
_RANGE_START = re.compile(r"(?<![\d:.])(\d{1,2})(?:st|nd|rd|th)? ?(?:to|-|–) ?$")
_LOCATIVE = re.compile(r"\b(?:to|at|in) +|飞往|前往|[去到在飞赴]")
_LATIN_WORD = re.compile(r"[^\W\u3400-\u9fff][^\s,;.!?\u3000-\u9fff\uff00-\uffef]*")
_HAN_RUN = re.compile(r"[\u3400-\u9fff]{2,7}")
_SURE_PLACE = 0.25


def kind_of(need: str, encoder: Encoder) -> Kind | None:
    """None for a need whose answer lasts."""
    kind = _NEEDS.kind_of_known(need) or _NEEDS.kind_of(need.replace("_", " "), encoder, lead=0.25)
    return None if kind == "lasting" else cast(Kind | None, kind)


def found_in(text: str, now: datetime, encoder: Encoder) -> dict[Kind, list[str]]:
    """The words of each, in the text's order."""
    dates = [one.words for one in dates_in(text, now)]
    rest = without(text, dates)
    amounts = [found[0].strip(" ,.") for found in _AMOUNT.finditer(rest)]
    rest = without(rest, amounts)
    counts = [found[0] for found in _COUNT.finditer(rest)]
    return {
        "date": dates,
        "amount": amounts,
        "count": counts,
        "place": [*_places(without(rest, counts), encoder)],
    }


def dates_in(text: str, now: datetime, start: datetime | None = None) -> list[Deadline]:
    """A day that would fall before `start`, or before the one named ahead of it, is read from there."""
    found: list[Deadline] = []
    for date in find_deadlines(text, now):
        # In "3 to 6 May" the first day has no month of its own.
        first = _RANGE_START.search(text, found[-1].span[1] if found else 0, date.span[0])
        if first and 0 < int(first[1]) < date.at.day:
            found.append(replace(date, at=date.at.replace(day=int(first[1])), words=first[1]))
        again = find_deadlines(date.words, start) if start and date.at.date() < start.date() else []
        found.append(replace(again[0], span=date.span) if again else date)
        start = found[-1].at
    return found


def written(date: Deadline) -> str:
    """Words that fix no one day, such as "in May", are kept beside the day that they were taken for."""
    exact = f"{date.at:%Y-%m-%d %H:%M}" if date.timed else f"{date.at:%Y-%m-%d}"
    return f"{date.words} ({exact})" if date.assumed else exact


def without(text: str, stretches: list[str]) -> str:
    for words in stretches:
        text = text.replace(words, ", ", 1)
    return text


def _places(text: str, encoder: Encoder) -> Iterator[str]:
    """Grammar gives the stretches that could be a place, and the examples say which of them is one."""
    for found in _LOCATIVE.finditer(text):
        spans = [span for span in _openings(text[found.end() :]) if span]
        scored = [(_PLACES.lead_of("place", span, encoder), span) for span in spans]
        if scored and max(scored)[0] >= _SURE_PLACE:
            # "New" reads nearly as well as "New York", so the longest of the best is taken.
            yield max((span for lead, span in scored if lead >= 0.8 * max(scored)[0]), key=len)


def _openings(text: str) -> list[str]:
    if run := _HAN_RUN.match(text):
        return [run[0][:end] for end in range(2, len(run[0]) + 1)]
    clause = re.split(r"[,;.!?，。；]| (?:for|on|with|and|next|by|from|to|at|in)\b", text)[0].strip()
    words = list(_LATIN_WORD.finditer(clause))[:4]
    return [clause[: word.end()] for word in words if words[0].start() == 0]
