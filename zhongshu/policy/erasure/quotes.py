"""Finding where erased words were copied: whole, clipped, or as a code that stood in them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from operator import eq

from zhongshu.language.text import terms
from zhongshu.policy.erasure.blanking import ID, MARK

_KEY = 12
"""A clipped quotation is known by this many of its first characters."""
_UNMISTAKABLE = 60
_SHORTEST = 3
_AT_A_WORD = "(?<![A-Za-z0-9]{2})"
"""After a phrase's first character: it does not start inside a word."""
_TOKEN = re.compile(r"[A-Za-z0-9]+(?:[-_.@][A-Za-z0-9]+)*")
_TIME = re.compile(r"20\d\d(?:-\d\d.*)?|[\d.-]{1,20}(?:am|pm|st|nd|rd|th)", re.I)


def phrases_of(texts: Iterable[str]) -> set[str]:
    """Each text as Zhongshu may have quoted it: as it is, or on one line, without its last stop."""
    forms = (form.strip().rstrip("。.!！?？") for text in texts for form in (text, " ".join(text.split())))
    return {form for form in forms if len(form) >= _SHORTEST and form not in MARK}


def codes_in(texts: Iterable[str]) -> set[str]:
    """Door codes, phone numbers, keys and addresses: they give a secret away in any sentence."""
    tokens = (token for text in texts for token in _TOKEN.findall(text) if len(token) > _SHORTEST)
    return {t for t in tokens if re.search(r"[\d@]", t) and not (_TIME.fullmatch(t) or ID.search(t))}


def may_paraphrase(reply: str, request: str, erased_terms: set[str]) -> bool:
    """Whether a model's reply has a distinctive word of the erased texts that its request did not supply."""
    shared = (set(terms(reply)) - set(terms(request))) & erased_terms
    return any(len(term) > 4 for term in shared) or sum(not term.isascii() for term in shared) > 1


class Quotes:
    """Many phrases, looked for in one pass over a text."""

    def __init__(
        self, phrases: Iterable[str], counts: Callable[[str, str, int], bool] = lambda *_: True
    ) -> None:
        """`counts` is asked of each find, with the phrase, the text and where it starts."""
        self._counts = counts
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self._key_lengths: dict[str, set[int]] = defaultdict(set)
        self._by_head: dict[str, list[str]] = defaultdict(list)
        self._head_lengths: dict[str, set[int]] = defaultdict(set)
        for phrase in phrases:
            self._by_key[phrase[:_KEY]].append(phrase)
            self._key_lengths[phrase[0]].add(len(phrase[:_KEY]))
            self._by_head[phrase[:_UNMISTAKABLE]].append(phrase)
            self._head_lengths[phrase[:_KEY]].add(len(phrase[:_UNMISTAKABLE]))
        # One class of characters for each of the first places passes over most of a text at once.
        places = [f"[{re.escape(''.join(set(place)))}]" for place in zip(*self._by_key, strict=False)]
        self._starts = re.compile(f"{places[0]}{_AT_A_WORD}(?={''.join(places[1:])})" if places else "(?!)")

    def found(self, text: str) -> set[str]:
        return {phrase for _, _, phrase in self._spans(text)}

    def scrub(self, text: str) -> str:
        kept, reached = "", 0
        for start, end, _ in self._spans(text):
            if start >= reached:
                kept += text[reached:start] + MARK
            reached = max(reached, end)
        return kept + text[reached:]

    def _spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        for opening in self._starts.finditer(text):
            start = opening.start()
            for length in self._key_lengths[opening[0]]:
                if (key := text[start : start + length]) not in self._by_key:
                    continue
                for phrase in self._candidates(key, text[start : start + _UNMISTAKABLE]):
                    shared = sum(takewhile(bool, map(eq, phrase, text[start : start + len(phrase)])))
                    end = start + shared
                    whole = shared == len(phrase) and not _inside_word(text, end)
                    quoted = whole or shared >= _UNMISTAKABLE or text.startswith("…", end)
                    if quoted and self._counts(phrase, text, start):
                        yield start, end, phrase

    def _candidates(self, key: str, head: str) -> Iterable[str]:
        """Thousands of a bot's messages may open alike, and only a clipped quotation needs them all tried."""
        if "…" in head:
            return self._by_key[key]
        return (
            phrase for length in self._head_lengths[key] for phrase in self._by_head.get(head[:length], ())
        )


def _inside_word(text: str, position: int) -> bool:
    pair = text[position - 1 : position + 1] if position else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
