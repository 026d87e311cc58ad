"""The entries and cards that some words restate, contradict or touch on."""

from collections.abc import Iterator
from typing import Generic, NamedTuple

from zhongshu.language.text import terms
from zhongshu.memory_store.knowledge import entries
from zhongshu.memory_store.records import R
from zhongshu.perception.statements.negation import are_opposites, without_emphasis
from zhongshu.perception.statements.values import lift
from zhongshu.policy.audience import may_see
from zhongshu.policy.search import terms as search_terms
from zhongshu.services.env import Job
from zhongshu.services.search import indexing
from zhongshu.state.actions import Approval
from zhongshu.state.base import Audience
from zhongshu.state.commands.memory import AnswerOnDispute, AnswerOnEntry, AnswerOnProposal
from zhongshu.state.meanings import Relation
from zhongshu.state.memory import Entry

PROPOSAL = AnswerOnProposal.verb
"""The card for words that are not stored yet. Its subject, if any, is the entry that they would replace."""
DISPUTE = AnswerOnDispute.verb
"""The card for two stored entries that conflict."""
REVIEW = AnswerOnEntry.verb
"""The card that asks whether an entry still holds."""

NEAREST = 8
NEAR_ENOUGH = 0.25
CARDS_SEARCHED = 500
MAY_RELATE = 0.3
FAINT = 0.1
TORN, SURE, BEYOND_DOUBT = 0.6, 0.9, 0.97
FAR, ONE_SUBJECT_TRANSLATED, ONE_SUBJECT = 0.32, 0.45, 0.55
"""Cosines."""
LONGEST = 400


class Similar(NamedTuple, Generic[R]):
    record: R
    relation: Relation


def nearby(job: Job, text: str, limit: int = NEAREST, relevance: float = NEAR_ENOUGH) -> Iterator[Entry]:
    """Entries that still stand, nearest first. The caller minds their audience."""
    for match in indexing.nearest(job.env, job.tx, Entry.KIND, text, limit):
        entry = job.tx.get(Entry, match.id) if match.relevance >= relevance else None
        if entry and entry.state != "outdated":
            yield entry


def entries_like(job: Job, text: str) -> list[Similar[Entry]]:
    """Among those that the owner may see, as only the owner can settle anything about them."""
    seen = (entry for entry in nearby(job, text) if owner_sees(job, entry.audience))
    return [Similar(entry, relation_of(job, entry.conclusion, text)) for entry in seen]


def cards_like(job: Job, text: str, state: str) -> list[Similar[Approval]]:
    """Proposals in that state. Those in the other language share no words, so the newest are tried too."""
    cards, words = entries.newest_cards(job.tx, PROPOSAL, state, CARDS_SEARCHED), set(terms(text))
    sharing = sorted(cards, key=lambda card: -len(words & set(terms(card.text))))
    tried = {card.id: card for card in (*sharing[: NEAREST // 2], *cards[: NEAREST // 2])}
    return [Similar(card, relation_of(job, card.text, text)) for card in tried.values()]


def relations(job: Job, text: str) -> set[Relation]:
    """How the words stand to what memory holds: its entries, its waiting cards, and what was declined."""
    found = [*entries_like(job, text), *cards_like(job, text, "waiting")]
    declined = (one for one in cards_like(job, text, "rejected") if one.relation == "same")
    return {relation for _, relation in (*found, *declined)}


def relation_of(job: Job, held: str, said: str) -> Relation:
    return compared(job, held, said)[0]


def compared(job: Job, held: str, said: str) -> tuple[Relation, float]:
    """The relation, and the odds that the two are about one thing."""
    if are_opposites(held, said) or _moves_its_time(held, said):
        return "replaces", 1
    comparer = job.env.comparer()
    odds = comparer.odds(held, said)
    related = odds["same"] + odds["replaces"] + odds["refines"]
    if related < FAINT:
        return "unrelated", 0
    relation = comparer.relation(held, said)
    # Torn between a repeat and a change, it asks the owner: a merge would lose the words.
    if (
        relation == "unrelated"
        and odds["same"] + odds["replaces"] >= TORN
        and odds["replaces"] > odds["same"]
    ):
        relation = "replaces"
    # Approval retires what a card conflicts with, so a conflict needs a second sign of one subject.
    least = ONE_SUBJECT if held.isascii() == said.isascii() else ONE_SUBJECT_TRANSLATED
    shared = _share_a_word(held, said)
    one, other = job.env.encoder().embed([held, said])
    cosine = float(one @ other)
    sure, plain = related >= SURE, shared and odds["replaces"] >= BEYOND_DOUBT
    if relation in ("replaces", "refines") and not plain and cosine < (FAR if shared and sure else least):
        relation = "unrelated"
    return relation, related if relation != "unrelated" or shared or cosine >= FAR else 0


def _moves_its_time(held: str, said: str) -> bool:
    """The same words with another day or hour."""
    (ours, old), (theirs, new) = lift(held[:LONGEST]), lift(said[:LONGEST])
    moved = (
        len(old) == len(new) == 1
        and old[0].kind == new[0].kind in ("day", "time")
        and not old[0].agrees(new[0])
    )
    return moved and without_emphasis(ours) == without_emphasis(theirs)


def _share_a_word(held: str, said: str) -> bool:
    """Besides their days and numbers."""
    ours, theirs = (set(search_terms.of(lift(text[:LONGEST])[0])) for text in (held, said))
    return any(len(term) > 1 for term in ours & theirs)


def those(found: list[Similar[R]], wanted: Relation) -> list[R]:
    return [one.record for one in found if one.relation == wanted]


def twin(job: Job, found: list[Similar[R]], audience: Audience) -> R | None:
    """The one that says the same, and that all of this audience may already see."""
    return next((r for r in those(found, "same") if may_see(job.case.tenant, audience, r.audience)), None)


def owner_sees(job: Job, audience: Audience) -> bool:
    tenant = job.case.tenant
    return may_see(tenant, tenant.owners[:1], audience)
