"""Caches for pure functions of what people wrote, which an erasure can empty."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_clearers: list[Callable[[], None]] = []


def erasable(size: int) -> Callable[[Callable[[K], V]], Callable[[K], V]]:
    def decorate(function: Callable[[K], V]) -> Callable[[K], V]:
        cached = lru_cache(size)(function)
        _clearers.append(cached.cache_clear)
        return cached

    return decorate


def clear() -> None:
    for empty in _clearers:
        empty()
