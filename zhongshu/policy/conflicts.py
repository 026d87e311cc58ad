"""Which of two sources to believe. Each layer has its own order."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Layer = Literal["identity", "work_state", "item", "focus"]
Settlement = Literal["keep", "replace", "unsettled"]

ORDER: dict[Layer, tuple[tuple[str, ...], ...]] = {
    "identity": (("organisation",), ("person",), ("self_report",), ("memory",)),
    "work_state": (("event",), ("self_report",), ("memory",)),
    "item": (("owner", "event", "party"), ("hearsay",), ("memory",)),
    "focus": (("pinned",), ("concern",), ("watch",), ("memory",)),
}
"""Origins, most trusted first; those in one group are equals."""


@dataclass(frozen=True)
class Claim:
    origin: str
    at: datetime


def rank(layer: Layer, origin: str) -> int:
    return next(place for place, equals in enumerate(ORDER[layer]) if origin in equals)


def settle(layer: Layer, held: Claim, new: Claim) -> Settlement:
    """The better source wins, and the later of equals. A later word from a worse source settles nothing."""
    held_rank, new_rank = rank(layer, held.origin), rank(layer, new.origin)
    if new_rank < held_rank:
        return "replace"
    if new.at < held.at:
        return "keep"
    return "replace" if new_rank == held_rank else "unsettled"
