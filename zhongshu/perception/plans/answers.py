"""Whether two needs are one, and whether a statement answers a need."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from zhongshu.language.clauses import clauses
from zhongshu.language.names import in_full
from zhongshu.language.text import folded, terms, value_in
from zhongshu.perception.examples import Examples
from zhongshu.perception.nearness import nearness
from zhongshu.policy.search import terms as search_terms
from zhongshu.state.ports import Comparer, Encoder

Fit = Literal["sure", "maybe"]

SAME_NEED = 0.85
OFFERED, OFFERED_IF_NEAR = 0.7, 0.6
ASSUMED = 0.98
NEAR, CLOSE, ALIKE = 0.3, 0.5, 0.7
"""Cosines. Below the first nothing is offered, whatever the comparer makes of it."""
CLAUSES = 8
_REPLIES = Examples(Path(__file__).with_name("replies.txt"))
_STANCES = Examples(Path(__file__).with_name("stances.txt"))
_COPULA = re.compile(r"\s?(?::(?!\d\d|//)|=|\b(?:is|are)\b|(?<![不总还但于])是)\s?", re.I)
_DETERMINER = re.compile(r"^(?:(?:my|our|the)\s+|我们?的?)", re.I)
_HEDGES = "around roughly max under less up make say 大概 大约 左右 以内 以下 上下 最多 不超过 一"
_ADJUNCT = re.compile(r"\s(?:on|for|in|at|with|when|if|during)\s.*", re.I)


def normal(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).replace("_", " ").strip()
    return re.sub(r"(?<=\w )(?:no\.|id$)", "number", plain, flags=re.I)


def key_of(requirement: str) -> str:
    return folded(requirement) or normal(requirement).casefold()


def statement(requirement: str, value: str) -> str:
    return f"{requirement}{'：' if re.search('[㐀-鿿]', requirement) else ': '}{value}"


def withholds(reply: str, encoder: Encoder) -> Literal["unknown", "later"] | None:
    """Whether a reply says that the answer is not known, or is still to come."""
    kind = _REPLIES.kind_of_known(reply) or _REPLIES.kind_of(reply, encoder, lead=0.3)
    return "unknown" if kind == "unknown" else "later" if kind == "later" else None


def _stems(text: str) -> set[str]:
    """English stems, and Chinese characters."""
    found = search_terms.of(normal(text))
    return {term for term in found if len(term) == 1 or (term.isascii() and not term.startswith("="))}


def words_of(text: str) -> set[str]:
    """The starts of English words, and pairs of Chinese characters."""
    found = search_terms.of(normal(text))
    return {term[:6] for term in found if len(term) > 1 and not term.startswith("=")}


def adds_little(words: str, need: str) -> bool:
    """Whether the words hold no more than "actually" or 改成 besides the need's name."""
    rest = _stems(words) - _stems(f"{need} {_HEDGES}")
    return sum(2 if stem.isascii() else 1 for stem in rest) <= 4


def adds_nothing(words: str, need: str) -> bool:
    """Whether the words only name the need, or hedge as "about" and 左右 do."""
    return _stems(words) <= _stems(f"{need} {_HEDGES}")


def _figures(text: str) -> set[str]:
    return {word for word in terms(text) if any(map(str.isdigit, word))}


def _has_its_senses(need: str, text: str) -> bool:
    """Whether the text says in other words what the need names: "vegetarian" for "dietary"."""
    asked, said = set(search_terms.of(need)), set(search_terms.of(text))
    senses = {term for term in asked if term.startswith("=")}
    return bool(senses) and senses <= said and len(asked & said - senses) < len(senses)


def is_broad(need: str) -> bool:
    """One word, such as "budget", which a statement about any budget would seem to answer."""
    return len(terms(normal(need))) < 2


@dataclass(frozen=True)
class Judge:
    comparer: Comparer
    encoder: Encoder
    owners: tuple[str, ...] = ()
    colleagues: tuple[str, ...] = ()

    def same_need(self, one: str, other: str) -> bool:
        if key_of(one) == key_of(other) or (_stems(one) and _stems(one) == _stems(other)):
            return True
        if _figures(one) != _figures(other) or self._near(one, other) < NEAR:
            return False
        both = (self.comparer.odds(normal(a), normal(b))["same"] for a, b in ((one, other), (other, one)))
        return sum(both) / 2 >= SAME_NEED

    def labels(self, need: str, text: str) -> bool:
        """Whether the text is "that need: a value", in any wording of the need."""
        value = value_in(text)
        return value != text and self.same_need(need, text.removesuffix(value).rstrip(":： "))

    def fit(self, need: str, text: str) -> Fit | None:
        """A sure answer is used unasked. Any other is only offered."""
        if text.startswith(statement(need, "")):
            return None if withholds(value_in(text), self.encoder) == "unknown" else "sure"
        asked, said = self._in_first_person(need), self._in_first_person(text)
        parts = [said] if value_in(said) != said else clauses(said, "and")[:CLAUSES]
        fits = {self._fit(asked, part) for part in parts if not self._is_anothers(asked, part)}
        return "sure" if "sure" in fits else "maybe" if "maybe" in fits else None

    def _fit(self, need: str, clause: str) -> Fit | None:
        if not (folded(clause) and _figures(need) <= _figures(clause)):
            return None
        subject, *value = _COPULA.split(clause, maxsplit=1)
        if value and _stems(subject):
            fit = self._labelled(need, _DETERMINER.sub("", subject), value[0])
        else:
            fit = self._unlabelled(need, clause)
        if fit is None or (value_in(clause) != clause and fit == "sure"):
            return fit
        stance = _STANCES.kind_of(clause, self.encoder, lead=0.1)
        return None if stance == "other" else "maybe" if stance == "past" else fit

    def _labelled(self, need: str, subject: str, value: str) -> Fit | None:
        """As in "the hotel budget is 200". What is given for another need is no answer to this one."""
        wanted, named = _stems(need), _stems(subject)
        if withholds(value, self.encoder) == "unknown":
            return None
        if wanted and wanted < named:
            return "maybe"
        # "Budget per night" is named by "the budget is 200 per night".
        return "sure" if named <= wanted <= named | _stems(value) or self.same_need(need, subject) else None

    def _unlabelled(self, need: str, clause: str) -> Fit | None:
        """As in "I prefer aisle seats". The comparer often misses one that has the need's very words."""
        cosine, wanted = self._near(need, clause), _stems(need)
        odds = self.comparer.odds(need, clause)["answers"] if cosine >= NEAR else 0
        worded = bool(wanted) and wanted < _stems(_ADJUNCT.sub("", clause))
        in_other_words = cosine >= ALIKE and not wanted <= _stems(clause)
        if not is_broad(need) and cosine >= CLOSE and (worded or in_other_words or odds >= ASSUMED):
            return "sure"
        offered = odds >= OFFERED or cosine >= OFFERED_IF_NEAR or worded or _has_its_senses(need, clause)
        return "maybe" if offered else None

    def agree(self, need: str, one: str, other: str) -> bool:
        """Whether two sure answers give one value, though one may say more."""
        fewer, more = sorted(({*terms(value_in(text))} - {*terms(need)} for text in (one, other)), key=len)
        if fewer == more:
            return True
        relation = self.comparer.relation(one, other)
        if value_in(one) != one and value_in(other) != other:
            return relation == "same"
        return relation == "same" or (fewer <= more and relation != "replaces")

    def _near(self, one: str, other: str) -> float:
        return nearness(self.encoder, [normal(one)], [normal(other)])[0]

    def _in_first_person(self, text: str) -> str:
        text = normal(text)
        for name in self.owners:
            mine, me = ("my", "I") if name.isascii() else ("我", "我")
            text = re.sub(rf"{in_full(name).pattern}['’]s", mine, text, flags=re.I)
            text = re.sub(in_full(name).pattern, me, text, flags=re.I)
        return text

    def _is_anothers(self, need: str, said: str) -> bool:
        """It opens with the name of a colleague whom the need does not name."""
        lower = said.casefold()  # a pattern for each of hundreds of colleagues would be slow
        named = (name for name in self.colleagues if lower.startswith(name) and in_full(name).match(said))
        return any(name not in need.casefold() for name in named)
