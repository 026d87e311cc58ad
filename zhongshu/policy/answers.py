"""Whether a statement answers a requirement.

Sentence vectors cannot tell: "Sam's passport number" is as near to "passport number" as the owner's own.
So a statement is sure only if its subject has the requirement's words, or their translations, and no others.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from zhongshu.policy.text import folded

Fit = Literal["sure", "maybe"]
Nearness = Callable[[Sequence[str], Sequence[str]], Sequence[float]]
"""For each of the first texts, its highest cosine with any of the second."""

SAME_WORD = 0.86
SAME_PHRASE = 0.93
NEAR_SUBJECT = 0.68
NEAR_STATEMENT = 0.6

_HAN = r"[\u3400-\u9fff]"
_FILLER = re.compile(
    r"\b(?:the|an?|my|our|your|i|we|of|for|in|on|at|what|which|s|owner|user|current|new|now|usual|default"
    r"|prefer(?:s|red|ences?)?|favou?rite|choice|always|usually)\b"
    r"|我们|我|本人|你|的|偏好|喜好|首选|常用|默认|习惯|喜欢|目前|现在"
)
_NUMBER = re.compile(r"\b(?:number|no(?=\.|$)|id)\b|号码|编号|(?<![账帐型信口])号")
_WORD = re.compile(rf"{_HAN}+|(?:(?!{_HAN})[^\W_])+")
_COPULA = re.compile(
    r"\s*(?::(?!\d\d|//)|=|\b(?:is|are)\b|改[为成到]|定[为在]|(?<![不总还但于])是|(?<![因认作])为)\s*", re.I
)
_FIGURE = re.compile(r"(?<![A-Za-z0-9])(?=[$€£¥+]?[A-Za-z-]*\d)")
_CLAUSE = re.compile(r"[;。\n]|[.,]\s|,(?!\d)|\s(?:and|but)\s")
_HABIT = re.compile(
    r"^(?:(?:i|we)\s+)?(?:prefers?|likes?|loves?|always|usually|normally)\b"
    r"|^(?:我们?.{0,6}?)?(?:喜欢|偏好|偏爱|习惯|总是|通常|一般|优先)",
    re.I,
)
_NEGATION = re.compile(r"\b(?:not|never|no longer|used to|hates?|avoid)\b|n['’]t\b|[不别没]|以前|曾经", re.I)
_UNKNOWN = re.compile(
    r"\b(?:unknown|tb[dc]|unsure|undecided|not sure|no idea|(?:do not|don['’]?t) know"
    r"|not (?:yet )?(?:known|decided)|to be (?:decided|confirmed))\b"
    r"|不知道|不清楚|不确定|待定|未定|没定|\?\s*$",
    re.I,
)
# "The address is required" speaks of the address without giving it.
_REMARK = re.compile(
    r"^(?:(?:also|still|always|very)\s+)?(?:required|needed|missing|important|confidential|secret"
    r"|private|wrong|mandatory|optional|expired|outdated|stored|kept|saved|written|changing|being|going"
    r"|to be|maybe|probably)\b"
    r"|^(?:必填|必须|保密|机密|错的|可能|大概)",
    re.I,
)


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("_", " ").strip()


def key_words(text: str) -> list[str]:
    """The words that tell one requirement from another. Chinese stays in runs."""
    bare = _FILLER.sub(" ", _NUMBER.sub(" number ", normal(text).casefold()))
    return [re.sub(r"(?<=[a-z]{2}[^sui])s$", "", word) for word in _WORD.findall(bare)]


def key_of(requirement: str) -> str:
    return " ".join(key_words(requirement)) or normal(requirement).casefold()


def statement(requirement: str, value: str) -> str:
    return f"{requirement}{'：' if re.search(_HAN, requirement) else ': '}{value}"


def value_in(text: str) -> str:
    """The value of a labelled statement; any other statement whole."""
    label, *value = re.split(r": |：", text, maxsplit=1)
    return value[0] if value and label else text


def gives_no_answer(text: str) -> bool:
    return _UNKNOWN.match(normal(text).removeprefix("I ").removeprefix("我")) is not None


def agree(requirement: str, one: str, other: str) -> bool:
    """Whether two sure answers give one value, though one may say more."""
    asked = set(_pieces(key_words(requirement)))
    values = (
        {*_pieces(key_words(_COPULA.sub(" ", normal(value_in(text)))))} - asked for text in (one, other)
    )
    fewer, more = sorted(values, key=len)
    return fewer <= more and bool(_NEGATION.search(one)) == bool(_NEGATION.search(other))


def _pieces(words: Sequence[str]) -> list[str]:
    return [piece for word in words for _, piece in _spans(word, 2)]


def _spans(word: str, *sizes: int) -> list[tuple[int, str]]:
    """Chinese has no spaces, so any few characters of a run may be a word."""
    if not re.match(_HAN, word) or len(word) == 1:
        return [(0, word)]
    return [(start, word[start : start + size]) for size in sizes for start in range(len(word) - size + 1)]


@dataclass(frozen=True)
class Judge:
    nearness: Nearness
    owners: tuple[str, ...] = ()

    def fit(self, requirement: str, text: str) -> Fit | None:
        if text.startswith(statement(requirement, "")):
            return None if gives_no_answer(value_in(text)) else "sure"
        said = self._in_first_person(normal(text))
        clauses = [clause.strip() for clause in _CLAUSE.split(said) if folded(clause)][:8]
        fits = {self._fit(self._in_first_person(requirement), clause) for clause in clauses}
        return "sure" if "sure" in fits else "maybe" if "maybe" in fits else None

    def _in_first_person(self, text: str) -> str:
        for name in self.owners:
            own = rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])"
            text = re.sub(own, "I" if name.isascii() else "我", text, flags=re.I)
        return text

    def _fit(self, requirement: str, clause: str) -> Fit | None:
        if _UNKNOWN.search(clause):
            return None
        asked = key_words(requirement)
        sides = _COPULA.split(clause, maxsplit=1)
        if len(sides) == 2:
            return self._labelled(requirement, *sides) or self._labelled(requirement, *sides[::-1])
        said = key_words(clause)
        sides = _FIGURE.split(clause, maxsplit=1)
        if len(sides) == 2 and self._labelled(requirement, *sides) == "sure":
            return "sure"
        if "number" in asked and len(sides) < 2:
            return None
        if self._covers(said, asked):
            habit = _HABIT.search(clause) and not _NEGATION.search(clause)
            return "sure" if habit and not self._covers(asked, said) else "maybe"
        return "maybe" if self.nearness([requirement], [clause])[0] >= NEAR_STATEMENT else None

    def _labelled(self, requirement: str, subject: str, value: str) -> Fit | None:
        asked, named = key_words(requirement), key_words(subject)
        if not (named and folded(value)) or _REMARK.match(value):
            return None
        has_figure = re.search(r"\d", value) is not None
        if has_figure:  # "My passport is E1234567" gives its number.
            asked, named = ([word for word in words if word != "number"] or words for words in (asked, named))
        says_all, says_no_more = self._covers(named, asked), self._covers(asked, named)
        cosine = self.nearness([requirement], [subject])[0]
        translated = requirement.isascii() != subject.isascii() and cosine >= SAME_PHRASE
        if (says_all and says_no_more) or translated:
            return "maybe" if _NEGATION.match(value) else "sure"
        return "maybe" if says_all or says_no_more or cosine >= NEAR_SUBJECT else None

    def _covers(self, said: Sequence[str], wanted: Sequence[str]) -> bool:
        """Whether each wanted word, or one that means the same, was said."""
        offered = [piece for word in said for _, piece in _spans(word, 2, 3, 4)]
        return bool(wanted and offered) and all(self._has(offered, word) for word in wanted)

    def _has(self, offered: list[str], word: str) -> bool:
        if word in offered or (re.match(_HAN, word) and any(word in piece for piece in offered)):
            return True
        if re.search(r"\d", word):  # Q3 is very near Q4
            return False
        spans = _spans(word, 2, 3, 4)
        cosines = self.nearness([piece for _, piece in spans], offered)
        found = (span for span, cosine in zip(spans, cosines, strict=True) if cosine >= SAME_WORD)
        return len({start + n for start, piece in found for n in range(len(piece))}) == len(word)
