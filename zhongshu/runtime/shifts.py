"""What a server's loop and a worker's share: which tenants to take, and how long to stay with one."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from zhongshu.runtime import clockwork
from zhongshu.runtime.engine import Engine
from zhongshu.state.errors import ZhongshuError

TENANTS_AT_ONCE = 8
SLICE_SECONDS = 10.0
"""While others wait for a place, a tenant with more to do than this goes to the back of the queue."""
SOONEST_AGAIN_SECONDS, LATEST_AGAIN_SECONDS = 1.0, 30.0
log = logging.getLogger("zhongshu")


@dataclass
class _Backoff:
    work: object
    first: float
    last: float

    def still_waits(self, work: object, now: float) -> bool:
        """Work that a shift left as it was, such as a paused tenant's timers, is offered less and less."""
        wait = min(max((self.last - self.first) / 4, SOONEST_AGAIN_SECONDS), LATEST_AGAIN_SECONDS)
        return work == self.work and now < self.last + wait


class Shifts:
    def __init__(self, engine: Engine, on_event: Callable[[clockwork.Event], None]) -> None:
        self._engine, self._on_event = engine, on_event
        self._found: dict[str, object] = {}
        self._offers: dict[str, _Backoff] = {}
        self.stop = threading.Event()
        self.crowded = False
        """Some tenant waits for a place."""
        self.rest = 0.0
        """The least time before the next poll, so that polling a large backlog leaves time for work."""

    def wanted(self) -> list[str]:
        """The tenants that want a shift and that no process has in hand."""
        began = time.monotonic()
        found = self._found = clockwork.tenants_with_work(self._engine)
        offers = self._offers = {tenant: one for tenant, one in self._offers.items() if tenant in found}
        wanted = [t for t, work in found.items() if not (t in offers and offers[t].still_waits(work, began))]
        with self._engine.env.store.explained():
            in_hand = self._engine.env.store.backend.in_hand(wanted)
        self.rest = min(4 * (time.monotonic() - began), 2)
        return [tenant for tenant in wanted if tenant not in in_hand]

    def offered(self, tenant: str) -> None:
        now, work, before = time.monotonic(), self._found[tenant], self._offers.get(tenant)
        self._offers[tenant] = _Backoff(work, before.first if before and before.work == work else now, now)

    def work(self, tenant: str) -> None:
        until = time.monotonic() + SLICE_SECONDS

        def leave() -> bool:
            return self.stop.is_set() or (self.crowded and time.monotonic() > until)

        try:
            for event in clockwork.work(self._engine, tenant, leave=leave):
                self._on_event(event)
        except Exception as error:  # noqa: BLE001 - the work stays stored, and a later look finds it
            log.error("%s", cause_of(error))


def cause_of(error: Exception) -> str:
    """For the log. The message of an error that is not ours may quote what someone wrote."""
    return str(error) if isinstance(error, ZhongshuError) else type(error).__name__
