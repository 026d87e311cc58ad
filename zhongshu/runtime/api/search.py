"""Recall over confirmed entries, and search over past Facts."""

from zhongshu.nodes import recall
from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.facts import StoredFact
from zhongshu.state.memory import Entry


class SearchArea(Area):
    def recall(
        self,
        query: str,
        limit: int = 10,
        *,
        viewer: Viewer = None,
        tag: str | None = None,
        order: str = "default",
        dormant_too: bool = False,
    ) -> list[Entry]:
        with self._read() as tx:
            return recall.entries(self.env, tx, self._viewers(viewer), query, limit)

    def search(self, query: str, limit: int = 10, *, viewer: Viewer = None) -> list[StoredFact]:
        with self._read() as tx:
            return recall.past_facts(self.env, tx, self._viewers(viewer), query, limit)
