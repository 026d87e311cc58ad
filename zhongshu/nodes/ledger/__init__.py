"""The ledger node: decisions, and what they bind."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.ledger import answers, lifecycle, proposals
from zhongshu.nodes.ledger.reading import claims

__all__ = ["DUTIES", "claims"]

DUTIES = Duties(
    proposals.RULINGS,
    proposals.ORDERS | answers.ORDERS,
    open_to_all=frozenset({"decision.propose", "decision.answer"}),
    checks=(lifecycle.follow_cards,),
)
