"""Async twins of blocking methods."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def twin(method: Callable[Concatenate[Any, P], T]) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]:
    """The method, run in a worker thread. It is looked up by name, so an override of it serves both."""

    @wraps(method)
    async def call(self: Any, /, *args: P.args, **options: P.kwargs) -> T:
        bound: Callable[P, T] = getattr(self, method.__name__)
        return await asyncio.to_thread(bound, *args, **options)

    return call
