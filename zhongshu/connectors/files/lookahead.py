"""Looking at an import's next rows, so that they can be read together."""

import select
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from zhongshu.connectors.files.sources import is_pipe
from zhongshu.state.errors import InputError
from zhongshu.state.facts import Fact

ROWS = 48
"""Twice what one call reads, as other tenants' and audiences' rows may stand between."""


def with_next(
    rows: Iterable[tuple[str, Fact]], at_hand: Callable[[], bool]
) -> Iterator[tuple[str, Fact, list[Fact]]]:
    """Each row with those that follow it. No row waits for one that is not `at_hand`."""
    window: deque[tuple[str, Fact]] = deque()

    def oldest() -> tuple[str, Fact, list[Fact]]:
        return *window.popleft(), [fact for _, fact in window]

    fault = None
    try:
        for row in rows:
            window.append(row)
            while window and (len(window) > ROWS or not at_hand()):
                yield oldest()
    except InputError as error:
        fault = error  # the rows before it are kept
    while window:
        yield oldest()
    if fault:
        raise fault


def is_at_hand(source: str | Path | IO[bytes]) -> bool:
    """Whether reading it would not wait for its writer. Windows cannot tell that of a pipe."""
    if isinstance(source, str | Path):
        return not is_pipe(str(source))
    with suppress(OSError, ValueError):
        return source.seekable() or bool(select.select([source], [], [], 0)[0])
    return False
