"""What tools' events were about."""

from zhongshu.memory_store.columns import record_table
from zhongshu.state.events import Sighting

sightings = record_table(Sighting, "sightings", "mark", "sign repository")
