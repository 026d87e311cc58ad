"""The person node: who people are, what they prefer, and what they are doing."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.person import courtesy, feedback, guesses, identity, profile, updates
from zhongshu.nodes.person.identity import is_newcomer, meet

__all__ = ["DUTIES", "is_newcomer", "meet"]

DUTIES = Duties(
    updates.RULINGS,
    identity.ORDERS | profile.ORDERS | feedback.ORDERS | courtesy.ORDERS,
    open_to_all=profile.OPEN_TO_ALL | frozenset(feedback.ORDERS),
    checks=(identity.recognise, feedback.infer, guesses.reweigh, courtesy.amend),
)
