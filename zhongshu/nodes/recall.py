"""Finding confirmed entries and past Facts for a viewer."""

from itertools import islice

from zhongshu.memory_store import facts
from zhongshu.memory_store.records import Tx
from zhongshu.nodes.env import Env
from zhongshu.policy.audience import may_see
from zhongshu.policy.text import terms
from zhongshu.state.base import Audience
from zhongshu.state.facts import StoredFact
from zhongshu.state.memory import Entry

RELEVANT = 0.35


def entries(env: Env, tx: Tx, viewers: Audience, query: str, limit: int) -> list[Entry]:
    tenant = env.tenant_in(tx)
    visible = [e for e in tx.find(Entry, state="active") if may_see(tenant, viewers, e.audience)]
    if not visible:
        return []
    vectors = env.encoder().embed([query, *(entry.conclusion for entry in visible)])
    words = set(terms(query))
    scores = [
        float(similarity) + len(words & set(terms(entry.conclusion))) / max(len(words), 1) / 2
        for similarity, entry in zip(vectors[1:] @ vectors[0], visible, strict=True)
    ]
    ranked = sorted(zip(scores, visible, strict=True), key=lambda pair: -pair[0])
    return [entry for score, entry in ranked[:limit] if score >= RELEVANT]


def past_facts(env: Env, tx: Tx, viewers: Audience, query: str, limit: int) -> list[StoredFact]:
    tenant, words = env.tenant_in(tx), set(terms(query))
    recent = islice(facts.scan(tx, newest_first=True), 5000)
    visible = (fact for fact in recent if not fact.order and may_see(tenant, viewers, fact.audience))
    shared = [(len(words & set(terms(fact.text))), fact) for fact in visible]
    return [fact for count, fact in sorted(shared, key=lambda pair: -pair[0])[:limit] if count]
