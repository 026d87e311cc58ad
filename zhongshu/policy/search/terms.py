"""What a text is looked up by. Terms are kept as numbers, so a query has no syntax to get wrong."""

import re
import zlib
from collections.abc import Iterable
from functools import cache, lru_cache

import Stemmer
from opencc import OpenCC

from zhongshu.language import text as words
from zhongshu.policy.search import glossary

MOST_TERMS, _SHORT = 128, 200
CHARACTER_WEIGHT = 0.3
"""A Chinese character says less than a pair does, but some words are one character long."""

_STOP_ENGLISH = """a about after again all also am an and any are as at be because been before being both but
by can could d did do does doing don done during each for from had has have having he her here hers him his
how i if in into is it its just ll m me more most much my of off on or other our ours out over re s she should
so some such t than that the their theirs them then there these they this those through to too up us ve very
was we were what when where which while who whom whose why will with would you your yours"""
_STOP_CHINESE = "的 了 是 吗 呢 吧 啊 呀 我 你 他 她 它 们 这 那 谁 哪 么 什 怎 啥"
_STOP = frozenset(f"{_STOP_ENGLISH} {_STOP_CHINESE}".split())
# The stemmer only strips endings.
_IRREGULAR = """began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build
came:come caught:catch children:child chose:choose chosen:choose drew:draw drawn:draw drove:drive ate:eat
fell:fall felt:feel flew:fly forgot:forget forgotten:forget found:find froze:freeze frozen:freeze gave:give
given:give gone:go got:get grew:grow heard:hear held:hold kept:keep knew:know known:know led:lead lost:lose
made:make meant:mean met:meet paid:pay ran:run said:say saw:see seen:see sent:send sold:sell spent:spend
spoke:speak spoken:speak taken:take taught:teach thought:think told:tell took:take went:go won:win
wrote:write written:write"""
_BASE = dict(pair.split(":") for pair in _IRREGULAR.split())


def _stems(found: list[str]) -> list[str]:
    # A stemmer is not thread-safe, and its cache would keep erased words.
    stems: list[str] = Stemmer.Stemmer("english", 0).stemWords([_BASE.get(word, word) for word in found])
    return stems


_SENSE_OF = {
    stem: f"={line.split()[0]}" for line in glossary.SENSES.splitlines() for stem in _stems(line.split())
}


def _is_han(term: str) -> bool:
    return "\u3400" <= term[0] <= "\u9fff"


_HAN_RUN = re.compile(r"[\u3400-\u9fff]+")
_converter = cache(lambda: OpenCC("t2s"))


def simplified(text: str) -> str:
    return _HAN_RUN.sub(lambda run: str(_converter().convert(run[0])), text)


def number(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


def facet(name: str, value: str = "") -> int:
    """A term that no text can hold, for a property such as a tag."""
    return number(f"{name}\x00{value.casefold()}")


def of(text: str) -> list[str]:
    """English stems, Chinese characters alone and in pairs, and their senses. Stop words are left out."""
    return [*_of_short(text)] if len(text) <= _SHORT else _of(text)


@lru_cache(maxsize=2048)
def _of_short(text: str) -> list[str]:
    """Titles, rules and statements are compared again and again."""
    return _of(text)


def _of(text: str) -> list[str]:
    text = simplified(text)
    found = [word for word in words.terms(text) if word not in _STOP and not _is_character(word)]
    stems = _stems([word for word in found if not (_is_han(word) and _STOP.issuperset(word))])
    alone = [character for character in text if _is_han(character) and character not in _STOP]
    return stems + alone + [_SENSE_OF[stem] for stem in stems if stem in _SENSE_OF]


def of_name(name: str) -> list[str]:
    """The parts of a name, as they are spelt."""
    return [word for word in words.terms(name) if len(word) > 1 and word not in _STOP][:MOST_TERMS]


def _is_character(term: str) -> bool:
    return len(term) == 1 and _is_han(term)


def weighted(terms: Iterable[str]) -> dict[str, float]:
    """A query's distinct terms, each with its weight."""

    def weight(term: str) -> float:
        straddles = _is_han(term) and not _STOP.isdisjoint(term)
        return CHARACTER_WEIGHT if _is_character(term) or straddles else 0.6 if term in _SENSE_OF else 1.0

    return {term: weight(term) for term in list(dict.fromkeys(terms))[:MOST_TERMS]}
