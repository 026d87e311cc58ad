"""The state of the chat connectors."""

import sqlalchemy as sa

from zhongshu.memory_store.columns import Moment, column, metadata

rooms = sa.Table(
    "rooms",
    metadata,
    column("tenant", key=True),
    column("platform", key=True),
    column("id", key=True),
    column("direct", sa.Boolean),
    column("heard_until", Moment),
    column("announced", sa.Boolean),
)
# What a tenant's connectors last said of themselves, at a time in seconds by the database's clock.
listeners = sa.Table(
    "listeners",
    metadata,
    column("tenant", key=True),
    column("caught_up", sa.Boolean),
    column("at", sa.BigInteger),
)
