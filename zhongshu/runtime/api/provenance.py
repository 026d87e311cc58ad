"""Walking the provenance graph."""

from typing import Literal

from zhongshu.memory_store import facts, links, verdicts
from zhongshu.memory_store.records import Tx
from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.base import Audience
from zhongshu.state.errors import NotFoundError
from zhongshu.state.records import Ground


class ProvenanceArea(Area):
    def why(self, any_id: str, *, viewer: Viewer = None) -> list[Ground]:
        """All that a record rests on, nearest first. For a Fact, itself with its verdict's reason."""
        start = self.describe(any_id, viewer=viewer)
        return [start] if start.kind == "fact" else self._walk(start.id, "target", viewer)

    def impact(self, any_id: str, *, viewer: Viewer = None) -> list[Ground]:
        """All that rests on a Fact or record, nearest first."""
        return self._walk(self.describe(any_id, viewer=viewer).id, "source", viewer)

    def describe(self, any_id: str, *, viewer: Viewer = None) -> Ground:
        with self._read() as tx:
            found = _ground(tx, self._resolve(any_id))
        if found is None or not self._sees(viewer)(found[1]):
            raise NotFoundError(f"nothing has the id {any_id!r} in the tenant {self.env.tenant!r}")
        return found[0]

    def _walk(self, start: str, towards: Literal["target", "source"], viewer: Viewer) -> list[Ground]:
        sees = self._sees(viewer)
        with self._read() as tx:
            steps = [
                (depth, link, _ground(tx, getattr(link, towards)))
                for depth, link in links.walk(tx, start, towards)
            ]
        return [
            found[0].model_copy(update={"depth": depth, "relation": link.relation, "asserted": link.asserted})
            for depth, link, found in steps
            if found and sees(found[1])
        ]


def _ground(tx: Tx, any_id: str) -> tuple[Ground, Audience] | None:
    if record := tx.any_record(any_id):
        return Ground(
            id=record.id, kind=record.KIND, text=record.label, at=record.created_at
        ), record.audience
    if fact := facts.get(tx, any_id):
        verdict = verdicts.get(tx, fact.id)
        said = {"text": fact.text, "at": fact.at, "sender": fact.sender, "reason": verdict and verdict.reason}
        return Ground.model_validate({"id": fact.id, "kind": "fact", **said}), fact.audience
    return None
