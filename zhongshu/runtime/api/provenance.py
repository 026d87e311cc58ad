"""Walking the provenance graph."""

from collections.abc import Sequence
from itertools import islice

from zhongshu.memory_store import grounds, links
from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.errors import NotFoundError
from zhongshu.state.records import Ground


class GroundsArea(Area):
    def describe(self, any_id: str, *, viewer: Viewer = None) -> Ground:
        for ground in self._grounds([self._resolve(any_id)], viewer).values():
            return ground
        raise NotFoundError(f"nothing has the id {any_id!r} in the tenant {self.env.tenant!r}")

    def _grounds(self, ids: Sequence[str], viewer: Viewer) -> dict[str, Ground]:
        """Those of the ids that exist and that the viewer may see."""
        sees = self._sees(viewer)
        with self._read() as tx:
            found = grounds.load(tx, ids)
        return {i: Ground(**found[i][0]) for i in ids if i in found and sees(found[i][1])}


class ProvenanceArea(GroundsArea):
    def why(self, any_id: str, *, viewer: Viewer = None) -> list[Ground]:
        """All that a record rests on, nearest first. For a Fact, itself with its verdict's reason."""
        start = self.describe(any_id, viewer=viewer)
        return [start] if start.kind == "fact" else self._walk(start.id, "target", viewer)

    def impact(self, any_id: str, *, viewer: Viewer = None, limit: int | None = None) -> list[Ground]:
        """All that rests on a Fact or record, nearest first; last, what is only inferred to."""
        return self._walk(self.describe(any_id, viewer=viewer).id, "source", viewer, limit)

    def _walk(
        self, start: str, towards: links.Towards, viewer: Viewer, limit: int | None = None
    ) -> list[Ground]:
        sees = self._sees(viewer)
        with self._read() as tx:
            described = grounds.along(tx, links.reach(tx, start, towards))
            return list(islice((ground for ground, audience in described if sees(audience)), limit))
