"""Small writes that are put off for a moment, so that a run of them shares one commit."""

import threading
from collections.abc import Callable

DELAY = 0.25
Write = Callable[[], None]
"""It writes all that it has gathered. Two threads may call it at once."""


class Deferred:
    def __init__(self) -> None:
        self._waiting: dict[tuple[str, Write], object] = {}
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()

    def add(self, tenant: str, write: Write) -> None:
        with self._lock:
            self._waiting[tenant, write] = object()
            if self._timer is None:
                # No daemon, so a program that ends without closing the store still writes.
                self._timer = threading.Timer(DELAY, self.finish)
                self._timer.daemon = False
                self._timer.start()

    def run(self, tenant: str) -> None:
        """The tenant "" is all of them."""
        for key, mark in self._waiting.copy().items():
            whose, write = key
            if tenant in ("", whose):
                write()
                # It stays listed until it is written, so that no other thread reads ahead of it.
                with self._lock:
                    if self._waiting.get(key) is mark:
                        del self._waiting[key]

    def finish(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer = None
        self.run("")
