"""Taking back what a reaction did, when its author removes it."""

from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.provenance import journal
from zhongshu.nodes.concern.by_hand import undo
from zhongshu.services.env import Job
from zhongshu.state.cases import Writes
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item
from zhongshu.state.marks import MARKED, Marking


def take_back(job: Job, writes: Writes) -> Writes:
    """An item that has had other news since stays as it is."""
    fact = job.case.fact
    marking = Marking.in_data(fact.data)
    made = facts.get(job.tx, marking.takes_back) if marking and marking.takes_back else None
    if not (made and MARKED in made.data and (made.principal, made.sender) == (fact.principal, fact.sender)):
        return writes
    try:
        undo.check_nothing_later(job, journal.find(job.tx, fact=made.id, kind=Item.KIND), [made.id])
        undone = undo.reverse(job, [made.id])
    except RefusedError:
        return writes + Writes(reasons=["the reaction was removed, but its item has changed since"])
    return writes + undone + Writes(reasons=["the reaction was removed"])
