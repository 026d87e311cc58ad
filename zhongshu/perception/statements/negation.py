"""Negation, read by grammar. Missing one would reverse a rule or an order, so no odds decide it."""

import re

from zhongshu.language.text import folded
from zhongshu.policy.search import terms

_NOT = re.compile(r"\b(?:do(?:es)?(?: not|n['’]?t)|not|never)\b|[不别]", re.I)
_DENIAL = re.compile(
    r"n['’]t\b|\b(?:not|never|no longer|dont|havent|isnt)\b|还没|没有?[做搞弄完好交]|别|不要|不再", re.I
)
_NOT_YET = re.compile(
    r"\b(?:not (?:yet|done|finished|ready)|ha(?:ve|s)n['’]?t)\b|还没|没有?[做搞弄完好交]", re.I
)
_SINCE = re.compile(
    r"\b(?:any ?more|any longer|now|after all|actually|turns out)\b|已经|现在|其实|[不没]再?有?", re.I
)
_EMPHASIS = re.compile(r"\b(?:always|do)\b|[要再]", re.I)


def are_opposites(one: str, other: str) -> bool:
    (ours, denials), (theirs, other_denials) = (_NOT.subn("", text) for text in (one, other))
    return abs(denials - other_denials) == 1 and without_emphasis(ours) == without_emphasis(theirs) != ""


def without_emphasis(text: str) -> str:
    return folded(_EMPHASIS.sub("", text))


def is_negated(text: str) -> bool:
    return _DENIAL.search(text) is not None


def is_not_yet(text: str) -> bool:
    """It denies that something has happened, and not that it will."""
    return _NOT_YET.search(text) is not None


def denies_all_of(held: str, said: str) -> bool:
    """Whether the words deny just what is held: no part of it is left over, and nothing narrows them."""
    ours, theirs = (set(terms.of(_SINCE.sub("", _DENIAL.sub(" ", text)))) for text in (held, said))
    return is_negated(said) and ours == theirs
