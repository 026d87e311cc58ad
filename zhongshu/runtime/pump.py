"""The background loop of a server: it judges stored Facts, fires timers and drains the outbox."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from zhongshu.memory_store import facts
from zhongshu.runtime import clockwork
from zhongshu.runtime.engine import Engine
from zhongshu.state.errors import ZhongshuError

POLL_SECONDS = 1.0
TIDY_SECONDS = 60.0
TENANTS_AT_ONCE = 8
log = logging.getLogger("zhongshu")


class Pump:
    """Tenants run side by side, so one's slow model call holds up no other. Use it as a context manager.

    While `caught_up()` is false, stored Facts are judged but no timer fires: a connector that is still
    fetching missed history may yet bring the delivery that makes a nudge wrong.
    """

    def __init__(
        self,
        engine: Engine,
        *,
        caught_up: Callable[[], bool] = lambda: True,
        on_event: Callable[[clockwork.Event], None] = lambda event: None,
    ) -> None:
        self._engine, self._caught_up, self._on_event = engine, caught_up, on_event
        self._stop = threading.Event()
        self._busy: set[str] = set()
        self._pool = ThreadPoolExecutor(TENANTS_AT_ONCE, "zhongshu-tenant")
        self._thread = threading.Thread(target=self._loop, name="zhongshu-pump", daemon=True)

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def backlog(self) -> int:
        """How many Facts wait for a verdict, in all tenants."""
        with self._engine.env.store.read("") as tx:
            return len(facts.unjudged(tx, every_tenant=True))

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Each tenant finishes the Fact in hand. The rest stay stored for the next start."""
        self._stop.set()
        self._engine.stirred.set()
        self._thread.join()
        self._pool.shutdown(cancel_futures=True)

    def _loop(self) -> None:
        tidied = time.monotonic()
        while not self._stop.is_set():
            self._engine.stirred.clear()
            try:
                for tenant in set(clockwork.tenants_with_work(self._engine)) - self._busy:
                    self._busy.add(tenant)
                    self._pool.submit(self._work, tenant)
                if time.monotonic() - tidied > TIDY_SECONDS:
                    tidied = time.monotonic()
                    clockwork.tidy(self._engine)
            except Exception as error:  # noqa: BLE001 - with this thread dead, no timer would fire again
                log.error("%s", cause_of(error))
            self._engine.stirred.wait(POLL_SECONDS)

    def _work(self, tenant: str) -> None:
        worked = False
        try:
            for event in clockwork.work(self._engine, tenant, timers_too=self._caught_up):
                worked = True
                self._on_event(event)
                if self._stop.is_set():
                    return
        except Exception as error:  # noqa: BLE001 - the work stays stored, and the next poll tries again
            log.error("%s", cause_of(error))
        finally:
            self._busy.discard(tenant)
            if worked:
                self._engine.stirred.set()  # more may have arrived meanwhile


def cause_of(error: Exception) -> str:
    """For the log. The message of an error that is not ours may quote what someone wrote."""
    return str(error) if isinstance(error, ZhongshuError) else type(error).__name__
