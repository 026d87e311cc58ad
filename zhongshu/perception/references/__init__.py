"""Words that point at something: their grammar, and how well their content fits a title."""

from zhongshu.perception.references.fit import LIKELY, SURE, fits
from zhongshu.perception.references.pointers import (
    Pointer,
    is_for_oneself,
    is_of_another,
    is_of_the_speaker,
    is_possessive,
    is_pronoun,
    pointer_in,
)

__all__ = [
    "LIKELY",
    "SURE",
    "Pointer",
    "fits",
    "is_for_oneself",
    "is_of_another",
    "is_of_the_speaker",
    "is_possessive",
    "is_pronoun",
    "pointer_in",
]
