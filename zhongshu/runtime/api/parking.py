"""Facts that could not be judged."""

from zhongshu.memory_store import facts
from zhongshu.runtime.api.base import Area
from zhongshu.state.browsing import Window
from zhongshu.state.errors import NotFoundError
from zhongshu.state.parking import RETRY, Parked
from zhongshu.state.verdicts import Verdict


class ParkingArea(Area):
    def parked(self) -> list[Parked]:
        """The Facts that failed each time and were set aside, oldest first."""
        return self.parked_page().rows

    def parked_page(self, *, offset: int = 0, limit: int | None = None) -> Window[Parked]:
        """One fault may park thousands, so only those on the page are read."""
        self._only_owner("see parked Facts")
        sees = self._sees(None)
        with self._read() as tx:
            every = facts.parked(tx)
            shown = [
                Parked(
                    id=fact.id,
                    at=fact.at,
                    kind=fact.kind,
                    text=fact.text if sees(fact.audience) else None,
                    **every[fact_id]._asdict(),
                )
                for fact_id in list(every)[offset:][:limit]
                if (fact := facts.get(tx, fact_id))
            ]
        return Window(shown, len(every), offset)

    def retry(self, fact_id: str | None = None) -> list[Verdict]:
        """Judge one parked Fact again, or all of them. One that still fails is parked again."""
        tenant, chosen = self.env.tenant, [one.id for one in self.parked() if fact_id in (None, one.id)]
        if not chosen and fact_id is not None:
            raise NotFoundError(f"there is no parked Fact {fact_id!r} in the tenant {tenant!r}")
        if not chosen:
            return []
        with self.env.store.turn(tenant):  # or a worker would judge them, and the caller not hear how
            self._order(RETRY, fact_id or "")
            judged = [verdict for one in chosen if (verdict := self.engine.take_up(tenant, one))]
        self._flush(tenant)
        return judged
