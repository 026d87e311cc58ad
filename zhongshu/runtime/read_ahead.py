"""Encoding an import's next messages on a second core.

It only fills the readers' caches with what depends on a text alone, so every verdict is the same without it.
"""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from zhongshu.language.text import without_vocative
from zhongshu.runtime.engine import Engine
from zhongshu.state.facts import Fact

AHEAD = 12
LONGEST = 2000
"""Characters. A longer text would push the others out of the caches."""


class ReadAhead:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._pool: ThreadPoolExecutor | None = None
        self._started: dict[str, Future[None]] = {}

    def start(self, facts: Sequence[Fact]) -> None:
        self._pool = self._pool or ThreadPoolExecutor(1, "zhongshu-read-ahead")
        for fact in facts[:AHEAD]:
            if fact.kind == "message" and 0 < len(fact.text) <= LONGEST and fact.text not in self._started:
                self._started[fact.text] = self._pool.submit(self._read, fact.text)

    def finish(self, fact: Fact) -> None:
        """Wait for its text, unless that is not begun. Judging will meet any error again, and report it."""
        if (started := self._started.pop(fact.text, None)) and not started.cancel():
            wait([started])

    def _read(self, text: str) -> None:
        self._engine.minilm().encode(text)
        self._engine.env.turns().read(without_vocative(text))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool, self._started = None, {}
