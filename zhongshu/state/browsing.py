"""Reads that are cut to the size of a screen."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from zhongshu.state.base import Model
from zhongshu.state.facts import StoredFact
from zhongshu.state.records import Ground, Link
from zhongshu.state.verdicts import Verdict

T = TypeVar("T")


@dataclass(frozen=True)
class Window(Generic[T]):
    """Part of a long list. `total` counts only what the viewer may see."""

    rows: list[T]
    total: int
    offset: int = 0


class Episode(Model):
    """A Fact, with what was made of it."""

    fact: StoredFact
    verdict: Verdict


class LinkMap(Model):
    """A corner of the provenance graph."""

    nodes: tuple[Ground, ...]
    links: tuple[Link, ...]
    cut: bool = False
    """There is more than is shown."""
