"""Plans and their gaps. Their steps run as concerns, so the concern node carries them."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.plans import answering, needing, objectives, review

DUTIES = Duties(
    orders=objectives.ORDERS | needing.ORDERS | answering.ORDERS | review.ORDERS,
    open_to_all=frozenset({"plan.make"}),
    checks=(review.review,),
)
