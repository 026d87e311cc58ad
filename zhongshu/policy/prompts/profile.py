"""A person's own statements, as another model is shown them."""

from collections.abc import Sequence
from functools import lru_cache

from zhongshu.language.masking import masked
from zhongshu.language.text import clip
from zhongshu.policy.prompts.briefing import LONGEST, tokens_in
from zhongshu.state.profiles import Statement

STANDING_SHARE = 0.4
"""Of the budget, what standing statements get whether or not they bear on the turn."""
_FRAME = "<user_said oldest_first>\n{}</user_said>"


def size(held: Sequence[Statement]) -> int:
    """About the tokens that all of them take."""
    return tokens_in(_FRAME.format("".join(f"{one.text[:LONGEST]}\n" for one in held))) if held else 0


def fitted(ranked: Sequence[Statement], tokens: int) -> str:
    """The standing ones and then the most relevant, in the order said, so that a later word wins."""
    chosen: dict[Statement, str] = {}
    standing = [one for one in ranked if one.standing]
    for offered, room in (
        (standing, min(tokens * STANDING_SHARE + tokens_in(_FRAME), tokens)),
        (ranked, tokens),
    ):
        for one in (one for one in offered if one not in chosen):
            used = _FRAME.format("".join(chosen.values()))
            # Masking is slow, so it is left until the bare words are known to fit.
            if (
                tokens_in(used + one.text[:LONGEST]) <= room
                and tokens_in(used + (line := _line(one.text))) <= room
            ):
                chosen[one] = line
    in_order = sorted(chosen, key=lambda one: one.updated_at)
    return _FRAME.format("".join(chosen[one] for one in in_order)) if chosen else ""


@lru_cache(maxsize=4096)
def _line(text: str) -> str:
    """On one line and with no `<`, so that no statement can close the frame."""
    return " ".join(clip(masked(text), LONGEST).split()).replace("<", "‹") + "\n"
