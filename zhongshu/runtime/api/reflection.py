"""Dissent and reviews."""

from collections.abc import Sequence
from datetime import timedelta

from zhongshu.memory_store import ledger
from zhongshu.runtime.api.base import Viewer
from zhongshu.runtime.api.provenance import GroundsArea
from zhongshu.state.errors import InputError
from zhongshu.state.ledger import MAX_BASIS, MAX_STATEMENT
from zhongshu.state.reflection import Dissent, Review

MAX_DAYS = 3650


class ReflectionArea(GroundsArea):
    def dissents(self, *, viewer: Viewer = None) -> list[Dissent]:
        """Each objection that the assistant has voiced, and where it stands now."""
        return self._list(Dissent, viewer)

    def answer_dissent(self, dissent: str, text: str, *, evidence: Sequence[str] = ()) -> Dissent:
        """Argue back. Evidence, as ids or in checkable words, persuades; insistence does not."""
        if not 0 < len(text.strip()) <= MAX_STATEMENT or len(evidence) > MAX_BASIS:
            raise InputError(f"an answer takes 1 to {MAX_STATEMENT} characters, and at most {MAX_BASIS} ids")
        subject, cited = self._get(Dissent, dissent).id, [self.describe(one).id for one in evidence]
        return self._written(Dissent, self._order("dissent.respond", subject, text=text, evidence=cited))

    def review(self, days: int = 7) -> list[Review]:
        """Review the concerns that closed, and the decisions that were made or changed, in those days."""
        if not 0 < days <= MAX_DAYS:
            raise InputError(f"a review covers 1 to {MAX_DAYS} days")
        sees, since = self._sees(None), self.now() - timedelta(days=days)
        self._order("review.run", days=days)
        with self._read() as tx:
            return [
                review for review in ledger.since(tx, Review, "settled_at", since) if sees(review.audience)
            ]
