"""The gap queue."""

from typing import TYPE_CHECKING

from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.gaps import Gap, Need, WeakPoint

if TYPE_CHECKING:
    from zhongshu.policy.gaps import Survey


class GapsArea(Area):
    def gaps(self, *, viewer: Viewer = None) -> list[Gap]:
        """What open steps need and is not well known, best first. `answer` takes a gap's id."""
        needs = self._open_needs(viewer)
        return self._survey(needs).queue(needs)

    def weak_points(self, limit: int = 10, *, viewer: Viewer = None) -> list[WeakPoint]:
        """The single points of failure under the knowledge that open steps need most."""
        sees, found = self._sees(viewer), self._survey(self._open_needs(viewer)).single_points(limit)
        with self._read() as tx:
            records = ((point, tx.any_record(point.id)) for point in found)
            return [p.model_copy(update={"text": r.label}) for p, r in records if r and sees(r.audience)]

    def _open_needs(self, viewer: Viewer) -> list[Need]:
        from zhongshu.nodes.plans import surveying
        from zhongshu.nodes.plans.draft import Draft

        sees = self._sees(viewer)
        with self._read() as tx:
            return [need for need in surveying.open_needs(Draft(tx)) if sees(need.audience)]

    def _survey(self, needs: list[Need]) -> "Survey":
        from zhongshu.nodes.plans import surveying
        from zhongshu.nodes.plans.draft import Draft

        now = self.now()
        with self._read() as tx:
            return surveying.survey(Draft(tx), (need.topic for need in needs), now)
