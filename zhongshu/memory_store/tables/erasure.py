"""What remains of what was erased."""

import sqlalchemy as sa

from zhongshu.memory_store.columns import column, metadata

# Only the id, and of an id that was derived from the text only the half that says nothing of it.
tombstones = sa.Table("tombstones", metadata, column("tenant", key=True), column("fact", key=True))
# A tenant is here from the commit of an erasure until the checkpoints and the log are clean too.
purges = sa.Table("purges", metadata, column("tenant", key=True))
