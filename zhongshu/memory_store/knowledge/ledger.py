"""Taking turns at the ledger, and reading what is recent."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa

from zhongshu.memory_store.columns import RECORD_TABLES
from zhongshu.memory_store.records import R, Tx, where
from zhongshu.memory_store.tables.ledger import decisions, ledger_turns
from zhongshu.state.cases import Effect
from zhongshu.state.errors import StaleWriteError
from zhongshu.state.ledger import BINDING, STANDING

_STANDING = sa.or_(*(decisions.c.state == state for state in STANDING))
_ANY_STANDING = sa.select(decisions.c.id).where(where(decisions), _STANDING).limit(1)
_BINDING = sa.or_(*(decisions.c.state == state for state in BINDING))
_ANY_REASON = sa.select(decisions.c.id).where(where(decisions), _BINDING, decisions.c.reason != "").limit(1)
_STATEMENTS = sa.select(decisions.c.id, decisions.c.statement).where(where(decisions), _BINDING)


@dataclass(frozen=True)
class _NextTurn:
    """Two that saw the same ledger are equal, so a commit with several changes takes one turn."""

    seen: int | None

    def __call__(self, writing: Tx) -> None:
        if self.seen is None:
            writing.insert(ledger_turns, turn=1)
        elif not writing.update(ledger_turns, {"turn": self.seen + 1}, turn=self.seen):
            raise StaleWriteError("the ledger has changed")


def take_turn(tx: Tx) -> Effect:
    """Call this before reading the ledger. The result fails a commit if anyone has had a turn since."""
    seen = tx.rows(ledger_turns).first()
    return Effect("ledger_turn", _NextTurn(seen.turn if seen else None))


def is_empty(tx: Tx) -> bool:
    return not tx.plain(_ANY_STANDING)


def has_reasons(tx: Tx) -> bool:
    return bool(tx.plain(_ANY_REASON))


def statements(tx: Tx) -> dict[str, str]:
    """The words of all that binds, by id."""
    return {row.id: row.statement for row in tx.run(_STATEMENTS).all()}


@cache
def _since(table: sa.Table, column: str) -> sa.Select[Any]:
    recent = sa.select(table).where(where(table), table.c[column] >= sa.bindparam("_since"))
    return recent.order_by(table.c[column], table.c.id)


def since(tx: Tx, cls: type[R], column: str, moment: datetime) -> list[R]:
    """The records whose time in that column is no earlier, oldest first."""
    return [tx.record(cls, row) for row in tx.run(_since(RECORD_TABLES[cls], column), since=moment)]
