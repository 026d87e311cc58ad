"""Reading back over a discussion: the plan that is being settled, and the conclusions of a day."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from zhongshu.language.clauses import clauses, is_question, offers_a_choice
from zhongshu.language.text import terms, without_vocative
from zhongshu.memory_store.judging import facts
from zhongshu.perception.memory import conclusions
from zhongshu.perception.references import LIKELY, fits, pointer_in
from zhongshu.policy.audience import may_see
from zhongshu.policy.search import terms as search_terms
from zhongshu.services.env import Job
from zhongshu.state.facts import StoredFact
from zhongshu.state.meanings import Meaning
from zhongshu.state.signals import Signal

SCANNED = 2000
MOST_READ = 300
LOOK_BACK = 30
"""How many messages before a settling one may hold its plan."""
STILL_DISCUSSED = timedelta(hours=24)
ONE_THOUGHT = timedelta(minutes=5)
PROPOSES = 0.4
_AN_ANSWER = 7
"""Words. So few do not say what they are about, and the question before them does."""
_ANSWERS = 4
"""A proposal may be the answer to a question up to so many messages before it."""


class Plan(NamedTuple):
    statement: str
    reason: str
    sources: tuple[str, ...]

    def as_signal(self) -> Signal:
        said = {"text": self.statement, "why": self.reason, "earlier": self.sources}
        return Signal.model_validate({"type": "decision", "act": "decide", "cue": "settled"} | said)


def said_since(job: Job, since: datetime, channel: str | None = None) -> list[StoredFact]:
    """What people said that all in this conversation may see, oldest first."""
    case = job.case
    wanted = (
        fact
        for fact in islice(facts.scan(job.tx, newest_first=True), SCANNED)
        if fact.kind == "message"
        and fact.id != case.fact.id
        and since <= fact.at <= case.fact.at
        and channel in (None, fact.channel)
        and not fact.by_assistant
        and fact.text.strip()
        and may_see(case.tenant, case.viewers, fact.audience)
    )
    return list(islice(wanted, MOST_READ))[::-1]


def plan_meant(job: Job, meaning: Meaning, people: Sequence[str] = ()) -> Plan | None:
    """The plan that this Fact's words point back at."""
    fact = job.case.fact
    # In private, she may well settle what the team has just discussed.
    before = said_since(job, fact.at - STILL_DISCUSSED, None if fact.direct else fact.channel)[-LOOK_BACK:]
    quoted = facts.get(job.tx, fact.reply_to) if fact.reply_to else None
    if quoted and quoted not in before and may_see(job.case.tenant, job.case.viewers, quoted.audience):
        before.insert(0, quoted)
    return _plan_in(job, before, fact, meaning, people)


def _plan_in(
    job: Job, before: Sequence[StoredFact], settling: StoredFact, meaning: Meaning, people: Sequence[str]
) -> Plan | None:
    same = job.case.tenant.same_person
    offered = [
        fact
        for fact in before
        if (not people or any(same(fact.sender, name) for name in people))
        and not offers_a_choice(fact.text)
        and any(_proposes(one) for one in _read(job, fact))
    ]
    offered = [fact for fact in offered if not _agrees(job, fact)] or offered
    # The last proposal, if there is one, may be an answer to the question just before it.
    since = before.index(offered[-1]) - _ANSWERS if offered else 0
    asked = [one for one in before[max(since, 0) :] if offers_a_choice(one.text)]
    if asked and not people and settling.reply_to is None:
        later = [*before[before.index(asked[-1]) + 1 :], settling]
        if (plan := _choice_in(asked[-1], later)) and not (
            offered and _is_passed_over(offered[-1], later, plan)
        ):
            return plan._replace(reason=meaning.words("why") or plan.reason)
    chosen = next((fact for fact in before if fact.id == settling.reply_to), None)
    if chosen is None or chosen.by_assistant:
        if not offered:
            return None
        words = pointer_in(meaning.words("ref") or "").words
        scores = fits(words, [(fact.text,) for fact in offered], None) if words else [0.0] * len(offered)
        chosen = max(
            reversed(list(zip(offered, scores, strict=True))), key=lambda one: one[1] * (one[1] >= LIKELY)
        )[0]
    if offers_a_choice(chosen.text):
        return _choice_in(chosen, [*before[before.index(chosen) + 1 :], settling])
    return _whole(job, chosen, before, meaning.words("why") or "")


def _is_passed_over(proposal: StoredFact, later: Sequence[StoredFact], choice: Plan) -> bool:
    """Something else was proposed since the question, and the settling words do not name the choice."""
    return proposal in later and not {proposal.id, later[-1].id} & {*choice.sources}


def _choice_in(question: StoredFact, later: Sequence[StoredFact]) -> Plan | None:
    """The question with the last clause that names something in it. Alone, neither says what was chosen."""
    named = {term for term in search_terms.of(question.text) if term.isascii() or len(term) > 1}
    answers = [
        (fact, parts[place], parts[place + 1 :])
        for fact in later
        if not is_question(fact.text) and (parts := clauses(without_vocative(fact.text)))
        if (place := next((n for n, p in enumerate(parts) if named & {*search_terms.of(p)}), None))
        is not None
    ]
    if not answers:
        return None
    choice = answers[-1][1]
    chosen = named & {*search_terms.of(choice)}
    same = [one for one in answers if named & {*search_terms.of(one[1])} == chosen]
    reason = next((", ".join(rest) for _, _, rest in same if rest), "")
    return Plan(f"{question.text.strip()} → {choice}", reason, (question.id, *(one[0].id for one in same)))


def _agrees(job: Job, fact: StoredFact) -> bool:
    """It opens with a yes, so what follows is a reason for someone else's plan."""
    first, *rest = clauses(without_vocative(fact.text)) or [""]
    return bool(rest) and job.env.turns().read(first)[0].odds_of("yes", "approve", "settle") >= PROPOSES


def _proposes(meaning: Meaning) -> bool:
    return meaning.odds_of("propose", "decide") >= PROPOSES


def _whole(job: Job, chosen: StoredFact, before: Sequence[StoredFact], settled_because: str) -> Plan:
    """A plan may run over several messages in a row from one person."""
    first = last = before.index(chosen)

    def goes_on(place: int, beside: int) -> bool:
        if not 0 <= place < len(before):
            return False
        fact = before[place]
        close = fact.sender == chosen.sender and abs(fact.at - before[beside].at) <= ONE_THOUGHT
        return close and any(
            one.odds_of("propose", "decide", "rule", "amend", "intend") >= PROPOSES
            for one in _read(job, fact)
        )

    while goes_on(first - 1, first):
        first -= 1
    while goes_on(last + 1, last):
        last += 1
    run = before[first : last + 1]
    parts = [conclusions.worded(one) for fact in run for one in _read(job, fact)]
    joint = "; " if chosen.text.isascii() else "；"
    reasons = filter(None, (*(part.reason for part in parts), settled_because))
    statement, asked = joint.join(part.statement for part in parts), before[first - 1] if first else chosen
    if asked.sender != chosen.sender and is_question(asked.text) and len(terms(statement)) <= _AN_ANSWER:
        statement, run = f"{asked.text.strip()} → {statement}", [asked, *run]
    return Plan(statement, joint.join(reasons), tuple(fact.id for fact in run))


def conclusions_in(job: Job, said: Sequence[StoredFact]) -> Iterator[tuple[StoredFact, Signal | None]]:
    """Each message with a conclusion that it states or settles, or with None."""
    for place, fact in enumerate(said):
        found: list[Signal | None] = []
        for meaning in _read(job, fact):
            if conclusions.states(meaning, conclusions.SURE):
                found.append(conclusions.signal_of(meaning))
            elif meaning.intent == "settle" and meaning.confidence >= conclusions.SURE:
                before = [one for one in said[:place] if one.channel == fact.channel][-LOOK_BACK:]
                plan = _plan_in(job, before, fact, meaning, meaning.slots.get("who", ()))
                found.append(plan and plan.as_signal())
        yield from ((fact, signal) for signal in found or [None])


def _read(job: Job, fact: StoredFact) -> Sequence[Meaning]:
    return conclusions.meanings_in(job.env.turns(), without_vocative(fact.text))
