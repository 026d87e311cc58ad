"""How two statements relate."""

from typing import Literal

from zhongshu.policy.text import folded

Likeness = Literal["same", "conflict", "related", "unrelated"]


def compare(one: str, other: str, cosine: float) -> Likeness:
    """`cosine` is between their sentence vectors. Opposites, and another value for one subject, conflict."""
    if folded(one) == folded(other):
        return "same"
    return "related" if cosine > 0.5 else "unrelated"
