"""Finding confirmed entries and past Facts for a viewer."""

import re
from collections.abc import Iterator
from datetime import datetime

import numpy as np

from zhongshu.memory_store import facts
from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.search import entries as stored
from zhongshu.memory_store.search.shelf import Shelf
from zhongshu.nodes import indexing
from zhongshu.nodes.env import Env
from zhongshu.policy import conversation, documents, periods, ranking, relevance, terms
from zhongshu.policy.audience import may_see
from zhongshu.policy.relevance import Mask, Scores
from zhongshu.policy.text import folded
from zhongshu.state.base import Audience
from zhongshu.state.facts import StoredFact
from zhongshu.state.memory import Entry
from zhongshu.state.tenants import Tenant

RUNNERS_UP = 10
"""How many more than were asked for may overtake them on trust, age and use."""
SORTED = 1000
"""How many of the most relevant another order sorts."""
NAME_WEIGHT = 0.2
"""In a turn's text, a speaker's name is mostly a greeting."""


def entries(
    env: Env,
    tx: Tx,
    viewers: Audience,
    query: str,
    limit: int,
    *,
    tag: str | None = None,
    order: str = "default",
    dormant_too: bool = False,
    count_use: bool = True,
    tenant: Tenant | None = None,
) -> list[Entry]:
    """Best first. With a tag, the query may be empty. A caller that has the `tenant` saves a read."""
    if not (folded(query) or tag):
        return []
    tenant = tenant or env.tenant_in(tx)
    with indexing.opened(env, tx, Entry.KIND, query) as opened:
        if not opened:
            return []
        shelf, vector = opened
        among = _visible(shelf, tenant, viewers)
        if tag:
            among = among & shelf.having(documents.tagged(tag))
        scores = relevance.fuse(shelf.cosines(vector), shelf.evidence(terms.weighted(terms.of(query))))
        scores[shelf.having(documents.named(query))] = relevance.NAMED
    if not folded(query):
        scores[:] = 1
    wanted = limit + (RUNNERS_UP if order == "default" and folded(query) else SORTED)
    states = ("active", "dormant") if dormant_too else ("active",)
    found: list[ranking.Candidate] = []
    for page in _pages(shelf, scores, among & (scores >= relevance.RELEVANT), wanted):
        found += stored.candidates(tx, page, states)
        if len(found) >= wanted - RUNNERS_UP // 2:
            break
    now = env.now_in(tenant)
    if not (ids := [entry.id for entry in ranking.ranked(found, order, now)[:limit]]):
        return []
    best = stored.use(tx, ids, now) if count_use else stored.load(tx, ids)
    return [entry for entry in best if may_see(tenant, viewers, entry.audience)]


def past_facts(env: Env, tx: Tx, viewers: Audience, query: str, limit: int) -> list[StoredFact]:
    if not folded(query):
        return []
    tenant = env.tenant_in(tx)
    with indexing.opened(env, tx, documents.FACT, query) as opened:
        if not opened or not (among := _visible(opened[0], tenant, viewers)).any():
            return []
        shelf = opened[0]
        scores, relevant = _rank_turns(env, shelf, among, query, env.now_in(tenant))
    found = (facts.get(tx, shelf.ids[slot]) for slot in relevance.best(scores, relevant, limit))
    return [fact for fact in found if fact and may_see(tenant, viewers, fact.audience)]


def _rank_turns(env: Env, shelf: Shelf, among: Mask, query: str, now: datetime) -> tuple[Scores, Mask]:
    """What the viewers may not see lends nothing to the turns around it."""
    speakers = [
        name for name in terms.of_name(query) if (shelf.having(documents.said_by(name)) & among).any()
    ]
    weights = terms.weighted(terms.of(query))
    for term in weights.keys() & terms.of(" ".join(speakers)):
        weights[term] *= NAME_WEIGHT
    # The encoder takes any two texts with the same name in them for alike.
    cosines = shelf.cosines(indexing.embed(env, _without(speakers, query))) * among
    evidence = shelf.evidence(weights).within(among)
    turns = conversation.Turns(shelf.threads, shelf.times, shelf.lengths, shelf.having(documents.QUESTION))
    zone = now.tzinfo
    assert zone is not None, "the clock is aware"
    first, last = (datetime.fromtimestamp(end, zone).year for end in (shelf.times.min(), shelf.times.max()))
    named = periods.named_in(query, now.date(), range(first, last + 1))
    timely = conversation.timeliness(shelf.times, named, zone)
    theirs = shelf.having(*map(documents.said_by, speakers))
    relevant = turns.relevant(relevance.fuse(cosines, evidence))
    if speakers:
        relevant |= theirs & (timely == 1)  # "what did Sam say yesterday" has no topic to be relevant to
    return conversation.favoured(turns.scores(cosines, evidence), theirs, timely), relevant & among


def _without(names: list[str], query: str) -> str:
    bare = query
    for name in names:
        bare = re.sub(rf"(?<![a-z]){re.escape(name)}(?:['’]s)?(?![a-z])", "", bare, flags=re.I)
    return " ".join(bare.split()) if terms.of(bare) else query


def _visible(shelf: Shelf, tenant: Tenant, viewers: Audience) -> Mask:
    private = shelf.having(documents.PRIVATE)
    if viewers is not None and private.any():
        private &= ~np.all([shelf.having(*documents.shown_to(tenant, viewer)) for viewer in viewers], axis=0)
    return shelf.current & ~private


def _pages(shelf: Shelf, scores: Scores, among: Mask, size: int) -> Iterator[dict[str, float]]:
    """Ids and scores, best first, for as long as the reader finds too many of them dormant or outdated."""
    while len(slots := relevance.best(scores, among, size)):
        yield {
            shelf.ids[slot]: score for slot, score in zip(slots.tolist(), scores[slots].tolist(), strict=True)
        }
        among[slots], size = False, min(size * 4, 5000)
