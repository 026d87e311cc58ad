"""What a deed may go against: a rule, the speaker's way of deciding, a safeguard, or what reviews found."""

from collections.abc import Iterator
from typing import NamedTuple

from zhongshu.language.text import clip, language_of_turn
from zhongshu.memory_store.knowledge import ledger
from zhongshu.nodes.person import guesses
from zhongshu.perception.ledger import objections, prohibitions
from zhongshu.perception.nearness import nearness
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.ledger import dissent, wording
from zhongshu.policy.ledger.dissent import say
from zhongshu.policy.people.hypotheses import IN_FORCE, weighed
from zhongshu.services.env import Job
from zhongshu.services.search import indexing
from zhongshu.state.base import Audience
from zhongshu.state.ledger import Decision
from zhongshu.state.ledger.reflection import Objection
from zhongshu.state.memory import Entry
from zhongshu.state.people import Evidence, Hypothesis, Trait
from zhongshu.state.records import Record


class Ground(NamedTuple):
    statement: str
    cosine: float
    objection: Objection


def against(job: Job, deed: str, meant: float, *, told: tuple[str | None, ...] = ()) -> Objection | None:
    """`meant` are the odds that it is an intention. `told` are the records already shown beside it."""
    case, comparer, encoder = job.case, job.env.comparer(), job.env.encoder()
    grounds = [
        one
        for one in (*_rules(job, deed), *_ways(job, deed))
        if one.objection.against not in told
        and may_see(case.tenant, (case.fact.sender,), one.objection.audience)
    ]
    banned = (n for n, one in enumerate(grounds) if prohibitions.forbids(one.statement, deed))
    place = objections.broken(deed, meant, [(one.statement, one.cosine) for one in grounds], comparer)
    if (place := next(banned, place)) is not None:
        return grounds[place].objection
    stated = {name: say(language_of_turn(deed, "en"), f"safeguard_{name}") for name in dissent.SAFEGUARDS}
    if name := objections.given_up(deed, meant, stated, comparer, encoder):
        return Objection(kind="risk", cause="risk", text=say(case.language, "risk", safeguard=stated[name]))
    return None


def _rules(job: Job, deed: str) -> Iterator[Ground]:
    language = job.case.language
    for kind in (Entry.KIND, *([] if ledger.is_empty(job.tx) else [Decision.KIND])):
        for match in indexing.nearest(job.env, job.tx, kind, deed, objections.COMPARED):
            held = job.tx.any_record(match.id)
            if isinstance(held, Decision) and held.binds:
                said = say(language, "decision", other=wording.quoted(language, [held]))
                objection = Objection(kind="risk", cause="decision", text=said)
            elif isinstance(held, Entry) and stands(held):
                said = say(language, "rule", rule=clip(held.conclusion, 160))
                objection = Objection(kind="risk", cause="decision", text=said)
            else:
                continue
            yield Ground(
                held.label,
                match.cosine,
                objection.model_copy(update={"against": held.id, "audience": held.audience}),
            )


def stands(record: Record | None) -> bool:
    """Whether it is an entry that the owner confirmed and has not replaced."""
    if not isinstance(record, Entry):
        return False
    return record.trust == "confirmed" and record.state != "outdated" and not record.filed_apart


def _ways(job: Job, deed: str) -> Iterator[Ground]:
    """Their own words are quoted, and only while a guess still rests on them."""
    for way, audience in _standing(job, "method"):
        said = say.answering(job.case, "method", person=way.person, words=clip(way.text, 160))
        yield Ground(
            way.text,
            nearness(job.env.encoder(), [way.text], [deed])[0] + objections.OWN_WAY,
            Objection(kind="preference", cause="profile", text=said, against=way.id, audience=audience),
        )


def _standing(job: Job, topic: str) -> Iterator[tuple[Hypothesis | Trait, Audience]]:
    """What is held of the speaker, each with those who heard all that it rests on."""
    case = job.case
    if not case.speaks_for(case.fact.sender):
        return
    person = guesses.filed_as(job, case.fact.sender)
    held = job.tx.find(Hypothesis, person=person, topic=topic, state="guess")
    evidence = job.tx.find(Evidence, person=person, topic=topic, withdrawn=False) if held else []
    evidence.sort(key=lambda one: (one.at, one.place))
    confirmed = {trait.claim for trait in job.tx.find(Trait, person=person, active=True)} if held else set()
    for guess in (weighed(one, evidence, case.now) for one in held):
        if guess.confidence >= IN_FORCE / 2 or guess.claim in confirmed:
            yield guess, narrowest(case.tenant, (one.audience for one in evidence if one.id in guess.support))


def from_reviews(job: Job, made: Decision) -> Objection | None:
    """A decision with no grounds, from someone whose earlier ones of that kind turned out badly."""
    if made.basis or made.reason:
        return None
    for guess, audience in _standing(job, "pattern"):
        if guess.value == "ungrounded":
            said = say(job.case.language, "pattern", words=guess.text, id=guess.id)
            return Objection(kind="fact", cause="evidence", text=said, against=guess.id, audience=audience)
    return None
