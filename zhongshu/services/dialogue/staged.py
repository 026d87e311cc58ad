"""Reading through a turn's planned writes, so that each order sees what the earlier ones did."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from zhongshu.memory_store.records import R, Tx
from zhongshu.state.cases import Writes
from zhongshu.state.records import Record


class StagedTx(Tx):
    """`get`, `need` and `find` show planned records. Hand-written SQL shows only stored ones."""

    def __init__(self, tx: Tx, planned: Writes, rewound: Mapping[str, Record | None]) -> None:
        super().__init__(tx.conn, tx.tenant)
        self.read, self.planned = tx.read, Writes()
        self._records: dict[str, Record] = {}
        self._rewound = rewound
        self.stage(planned)

    def stage(self, more: Writes) -> None:
        """Several changes to one record make one new version."""
        for record in more.records:
            held = self._records.get(record.id, record)
            self._records[record.id] = record.model_copy(update={"version": held.version})
        self.planned = replace(self.planned + more, records=list(self._records.values()))

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """What is planned inside is dropped if the block raises."""
        planned, records = self.planned, dict(self._records)
        try:
            yield
        except Exception:
            self.planned, self._records = planned, records
            raise

    def stored(self, cls: type[R], record_id: str) -> R | None:
        """As it was before the turn."""
        if record_id in self._rewound:
            return record if isinstance(record := self._rewound[record_id], cls) else None
        return super().get(cls, record_id)

    def get(self, cls: type[R], record_id: str) -> R | None:
        record = self._records.get(record_id)
        return record if isinstance(record, cls) else self.stored(cls, record_id)

    def find(self, cls: type[R], **equal: Any) -> list[R]:
        def fits(record: R) -> bool:
            wanted = ((getattr(record, name), value) for name, value in equal.items())
            return all(held in value if isinstance(value, tuple) else held == value for held, value in wanted)

        shown = {**self._rewound, **self._records}
        stored = [record for record in super().find(cls, **equal) if record.id not in shown]
        planned = [record for record in shown.values() if isinstance(record, cls) and fits(record)]
        return sorted([*stored, *planned], key=lambda record: (record.created_at, record.id))
