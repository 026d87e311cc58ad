"""The ledger node: decisions, what they bind, and how they age."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.ledger import answers, dissent, drift, guard, lifecycle, proposals, reviews, sources
from zhongshu.nodes.ledger.reading import claims

__all__ = ["DUTIES", "claims"]

DUTIES = Duties(
    proposals.RULINGS,
    proposals.ORDERS | answers.ORDERS | sources.ORDERS | drift.ORDERS | dissent.ORDERS | reviews.ORDERS,
    open_to_all=frozenset({"decision.propose", "decision.answer", "decision.link", "dissent.respond"}),
    checks=(
        proposals.listen,
        lifecycle.follow_cards,
        drift.signal,
        guard.hold_breaches,
        dissent.speak_up,
        sources.keep_sweeping,
        reviews.keep_reviewing,
    ),
)
