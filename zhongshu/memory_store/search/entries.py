"""The rows of the entries on a shelf, held in memory for recall to rank and return."""

import threading
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from operator import itemgetter

import sqlalchemy as sa
from pydantic_core import to_json

from zhongshu.memory_store.database import Store
from zhongshu.memory_store.packing import Packed, Values, moment_in, record_in, values_in
from zhongshu.memory_store.provenance.links import batches, tuples
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.search import uses
from zhongshu.memory_store.tables.memory import entries
from zhongshu.policy.search.ranking import Candidate
from zhongshu.state.errors import StorageError
from zhongshu.state.memory import Entry

READ_AHEAD = 20_000
"""A shelf of up to this many has all its rows read at once. A larger one's are read as they are needed."""
MOST_BYTES = 16 * 2**20
_BYTES_A_ROW = 200

_ALL = sa.select(entries.c.id, Packed(*entries.c)).where(where(entries))
_NAMED = _ALL.where(entries.c.id.in_(sa.bindparam("_ids", expanding=True)))
_PLACE = {name: place for place, name in enumerate(entries.c.keys())}
_LAST_USED, _USE_COUNT, _ADDRESS = _PLACE["last_used"], _PLACE["use_count"], _PLACE["address"]
_RANKED_BY = ("state", "trust", "type", "confirmed_at", "created_at", "last_used", "use_count")
_STANDING = itemgetter(*(_PLACE[name] for name in _RANKED_BY))


class HeldEntries:
    """Exact, because a new version takes a new slot, and a change in place skips a number on the shelf."""

    def __init__(self, tx: Tx, slots: Sequence[str], last: int) -> None:
        self._tenant = tx.tenant
        self._store: Store | None = None
        """Held only while uses are unwritten, or the shelves would keep their own database alive."""
        self._slots, self._skipped = len(slots), last - len(slots)
        self._rows: dict[str, str] = {}
        self._unwritten: dict[str, uses.Uses] = {}
        self._lock = threading.RLock()
        self.nbytes = 0
        if len(slots) <= READ_AHEAD:
            with tx.run(_ALL) as result:
                for page in result.partitions(1000):
                    if self.nbytes >= MOST_BYTES / 2:
                        break
                    self._hold(page)

    def follow(self, slots: Sequence[str], last: int) -> None:
        """Let go of what has changed since the shelf was last seen."""
        with self._lock:
            if last - len(slots) > self._skipped or self.nbytes > MOST_BYTES:
                self._clear()
            for key in slots[self._slots :]:
                self._rows.pop(key, None)
            self._slots, self._skipped = len(slots), max(last - len(slots), self._skipped)

    def read(self, tx: Tx, ids: Collection[str]) -> dict[str, Values]:
        with self._lock:
            if missing := [key for key in ids if key not in self._rows]:
                if not self._unwritten.keys().isdisjoint(missing):
                    self._write()
                for batch in batches([key for key in ids if key not in self._rows]):
                    self._hold(tuples(tx, _NAMED, batch))
            return {key: values_in(self._rows[key]) for key in ids if key in self._rows}

    def use(self, store: Store, found: Mapping[str, Values], now: datetime) -> None:
        """Count one use of each, here and in those values. The database follows in a moment."""
        stamp = now.astimezone(UTC).replace(tzinfo=None).isoformat()
        with self._lock:
            self._store = store
            for key, values in found.items():
                values[_LAST_USED], values[_USE_COUNT] = stamp, values[_USE_COUNT] + 1
                if key in self._rows:
                    self._rows[key] = to_json(values).decode()
                earlier = self._unwritten.get(key)
                self._unwritten[key] = uses.Uses(earlier.times + 1 if earlier else 1, now)
        store.deferred.add(self._tenant, self._write)

    def _write(self) -> None:
        with self._lock:
            store, self._store = self._store, None
            counted, self._unwritten = self._unwritten, {}
            if not (store and counted):
                return
            try:
                with store.expendable_write(self._tenant) as tx:
                    uses.add(tx, counted)
                self._skipped += 1
            except StorageError:  # a count is not worth failing a read for
                self._clear()

    def _hold(self, found: Sequence[Sequence[str]]) -> None:
        for key, row in found:
            self._rows[key] = row
            self.nbytes += _BYTES_A_ROW + row.__sizeof__()

    def _clear(self) -> None:
        self._rows, self.nbytes = {}, 0


def candidates(
    found: Mapping[str, Values], relevance: Mapping[str, float], states: Collection[str]
) -> list[Candidate]:
    ranked = []
    for key, values in found.items():
        state, trust, kind, confirmed, created, used, times = _STANDING(values)
        if state in states:
            stated, used = moment_in(confirmed or created), used and moment_in(used)
            ranked.append(Candidate(key, relevance[key], trust, kind, stated, used, times))
    return ranked


def entry_in(values: Values) -> Entry:
    return record_in(Entry, values)


def is_filed_apart(values: Values) -> bool:
    return bool(values[_ADDRESS]) and entry_in(values).filed_apart
