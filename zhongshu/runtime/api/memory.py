"""Confirmed memory, and search over past Facts."""

from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.errors import InputError
from zhongshu.state.facts import MAX_TEXT
from zhongshu.state.memory import Entry


class MemoryArea(Area):
    def remember(self, text: str) -> Entry:
        """Store an entry. The owner's call is its confirmation."""
        if not 0 < len(text.strip()) <= MAX_TEXT:
            raise InputError(f"an entry takes 1 to {MAX_TEXT} characters")
        return self._written(Entry, self._order("memory.add", text=text.strip()))

    def entries(self, *, viewer: Viewer = None) -> list[Entry]:
        return self._list(Entry, viewer, state="active")
