"""Bearer tokens."""

import sqlalchemy as sa

from zhongshu.memory_store.columns import Moment, column, metadata

tokens = sa.Table(
    "tokens",
    metadata,
    column("tenant", key=True),
    column("name", key=True),
    column("role"),
    column("hash"),
    column("created_at", Moment),
    sa.Index("tokens_by_hash", "hash", unique=True),
)
