"""The columns that the turn network gives for each token. The shipped weights must match them."""

from typing import get_args

from zhongshu.state.meanings import Intent, Slot

INTENTS: tuple[Intent, ...] = get_args(Intent)
SLOTS: tuple[Slot, ...] = get_args(Slot)

INTENT = slice(len(INTENTS))
TAG = slice(INTENT.stop, INTENT.stop + 1 + 2 * len(SLOTS))
"""No slot, and then each slot's first token and its later ones."""
START = TAG.stop
"""Another intent starts here."""
WEIGHT = START + 1
"""How much the token counts towards the intent of its stretch."""
COUNT = WEIGHT + 1


def first_tag(slot: Slot) -> int:
    return 1 + 2 * SLOTS.index(slot)
