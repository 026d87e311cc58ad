"""Plans and their gaps. The action node carries them, so their check sees what the other areas wrote."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.plans import answering, needing, objectives, review

DUTIES = Duties(
    orders=objectives.ORDERS | needing.ORDERS | answering.ORDERS | review.ORDERS,
    open_to_all=frozenset({"plan.make"}),
    checks=(review.review,),
)
