"""Finding the decisions that bear on something."""

from zhongshu.memory_store.knowledge import ledger
from zhongshu.memory_store.provenance import links
from zhongshu.memory_store.records import Tx
from zhongshu.policy.audience import may_see
from zhongshu.services.env import Env, Job
from zhongshu.services.memory import knowledge
from zhongshu.services.search import indexing
from zhongshu.state.base import Audience
from zhongshu.state.ledger import STANDING, Decision
from zhongshu.state.records import Link

IN_A_PROMPT = 4


def bearing_on(env: Env, tx: Tx, text: str, viewers: Audience, limit: int = IN_A_PROMPT) -> list[Decision]:
    """The binding decisions that bear on a request."""
    if ledger.is_empty(tx):
        return []
    from zhongshu.policy.search.relevance import RELEVANT

    near = indexing.nearest(env, tx, Decision.KIND, text, limit)
    found = filter(None, (tx.get(Decision, match.id) for match in near if match.relevance >= RELEVANT))
    # A decision is never read without its amendments, nor an amendment without it.
    roots = tuple(dict.fromkeys(decision.amends or decision.id for decision in found))
    whole = sorted(tx.find(Decision, id=roots), key=lambda d: roots.index(d.id)) + tx.find(
        Decision, amends=roots
    )
    return [d for d in whole if d.binds and may_see(env.tenant_in(tx), viewers, d.audience)]


def contradicted(job: Job, text: str, audience: Audience) -> list[Decision]:
    found = (one.record for one in knowledge.near(job, text, (Decision,)) if one.relation == "replaces")
    seen = (d for d in found if may_see(job.case.tenant, audience, d.audience))
    return [d for d in seen if isinstance(d, Decision) and d.binds]


def dependants(tx: Tx, any_id: str, *, asserted: bool = True) -> list[Decision]:
    """The standing decisions that depend on it, however remotely: for sure, or else by an inference."""
    steps = links.reach(tx, any_id, "source", "depends_on")
    ids = [step.id for step in steps if step.kind == Decision.KIND and step.asserted == asserted]
    return [d for batch in links.batches(ids) for d in tx.find(Decision, id=batch) if d.state in STANDING]


def depends(tx: Tx, decision: Decision, basis: str, *, asserted: bool = True) -> Link:
    ends = {"source": decision.id, "source_kind": decision.KIND, "target": basis}
    return Link(**ends, relation="depends_on", target_kind=links.ground(tx, basis)[0], asserted=asserted)
