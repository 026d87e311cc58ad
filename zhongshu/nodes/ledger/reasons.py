"""A message that takes back the reason which a decision rests on."""

from collections.abc import Sequence

from zhongshu.language.clauses import is_question
from zhongshu.language.text import clip
from zhongshu.memory_store.knowledge import ledger
from zhongshu.nodes.ledger import drift
from zhongshu.perception.references import LIKELY, SURE, fits
from zhongshu.policy.audience import may_see
from zhongshu.policy.ledger.wording import say
from zhongshu.services.env import Job
from zhongshu.services.memory import decisions, similar
from zhongshu.services.search import indexing
from zhongshu.services.staging import stage
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.ledger import STANDING, Decision
from zhongshu.state.records import Link

COMPARED = 8
UNDOES = 0.7


def reconsider(job: Job, writes: Writes) -> Writes:
    """Plain news, such as "they have put their prices up", may undo a reason without saying so."""
    fact = job.case.fact
    if not fact.is_said_by_a_person or not ledger.has_reasons(job.tx):
        return writes
    if is_question(fact.text) or any(isinstance(record, Decision) for record in writes.records):
        return writes
    near = (
        job.tx.get(Decision, one.id) for one in indexing.nearest(job.env, job.tx, Decision.KIND, fact.text, 3)
    )
    undone = [
        one
        for one in near
        if one and one.binds and one.reason and not one.flag and one.created_at <= fact.at
        if may_see(job.case.tenant, (fact.sender,), one.audience) and _names(fact.text, one)
        if job.env.comparer().odds(one.reason, fact.text)["replaces"] >= UNDOES
    ]
    return writes + withdraw(job, fact.text, undone)[0] if undone else writes


def _names(words: str, decision: Decision) -> bool:
    """Whether the words share a name or a telling word with what was chosen, or with why."""
    return fits(words, [(decision.statement, decision.reason)], None, loose=True)[0] >= SURE


def withdraw(job: Job, words: str, undone: Sequence[Decision] = ()) -> tuple[Writes, list[Decision]]:
    """Flag each decision whose reason the words are about, and all that rests on it. They still bind."""
    fact, writes = job.case.fact, Writes()
    if not similar.owner_sees(job, fact.audience):
        return writes, []
    flagged = []
    for decision in undone or _resting_on(job, words):
        # Its review card and its flag are shown to all, so they quote only what all may see.
        line = "reason_withdrawn" if fact.audience else "reason_withdrawn_by"
        flag = say(decision.language, line, sender=fact.sender, text=clip(words, 200))
        chain = [decision, *decisions.dependants(job.tx, decision.id)]
        drift.ask(job, writes, decision.id, [stage(job, writes, one, flag=flag) for one in chain])
        writes.links.append(
            Link.to_fact(decision, "contradicts", fact.id).model_copy(update={"asserted": False})
        )
        writes.outcomes.append(outcome_on("record_only", decision))
        writes.reasons.append(say(decision.language, "reason_withdrawn"))
        flagged.append(decision)
    return writes, flagged


def _resting_on(job: Job, words: str) -> list[Decision]:
    """Withdrawing need not restate the finding, so naming most of it counts as well as contradicting it."""
    sender = (job.case.fact.sender,)
    reasoned = [
        decision
        for decision in job.tx.find(Decision, state=STANDING)
        if decision.reason and may_see(job.case.tenant, sender, decision.audience)
    ]
    named = {one.id: fits(one.reason, [(words,)], None)[0] for one in reasoned}
    likeliest = sorted(reasoned, key=lambda one: (named[one.id], one.created_at), reverse=True)[:COMPARED]
    return [
        one
        for one in likeliest
        if named[one.id] >= LIKELY or similar.relation_of(job, one.reason, words) == "replaces"
    ]
