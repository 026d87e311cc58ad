"""Confirmed memory."""

from zhongshu.memory_store.columns import record_table
from zhongshu.state.memory import Entry

entries = record_table(Entry, "entries", "state", "type", "expiry_condition", "superseded_by")
