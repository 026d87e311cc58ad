"""The search index, and the encodings that workers share. Both can be rebuilt."""

import sqlalchemy as sa

from zhongshu.memory_store.columns import Serial, column, metadata

# One row for each kind of thing that a tenant has indexed: it tells a process whether its copy is current.
heads = sa.Table(
    "search_heads",
    metadata,
    column("tenant", key=True),
    column("kind", key=True),
    column("edition"),
    column("last", sa.BigInteger),
)
documents = sa.Table(
    "search_documents",
    metadata,
    column("tenant", key=True),
    column("kind", key=True),
    column("seq", sa.BigInteger, key=True),
    column("id"),
    column("at", sa.Float),
    column("thread", sa.BigInteger),
    column("length", sa.Integer),
    column("terms", sa.LargeBinary),
    column("model", sa.BigInteger),
    column("vector", sa.LargeBinary),
    sa.Index("search_documents_by_id", "tenant", "id", "kind", unique=True),
)
encodings = sa.Table(
    "encodings",
    metadata,
    column("seq", Serial, key=True),
    column("tenant"),
    column("key"),
    column("data", sa.LargeBinary),
    sa.Index("encodings_by_key", "tenant", "key", unique=True),
)
