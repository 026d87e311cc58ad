"""Questions about what has been sent."""

from datetime import datetime

import sqlalchemy as sa

from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.tables.core import outbox
from zhongshu.state.actions import CHASING

_CHASED = sa.select(outbox.c.id).where(
    where(outbox, "to"),
    outbox.c.at >= sa.bindparam("_since"),
    outbox.c.live,
    outbox.c.type.in_(CHASING),
    outbox.c.status.in_(("sending", "sent", "unknown")),
)


def chased_since(tx: Tx, name: str, since: datetime) -> bool:
    return tx.run(_CHASED.limit(1), to=name, since=since).first() is not None
