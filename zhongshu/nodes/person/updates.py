"""The person node: who people are, what they prefer, and what they are doing."""

from typing import Any

from zhongshu.nodes.env import Job, RulingHandler
from zhongshu.policy.conflicts import Claim, settle
from zhongshu.state.cases import Case, Plan, Ruling
from zhongshu.state.people import Evidence, Person, WorkState, person_id
from zhongshu.state.reading import ASSISTANT_NAMES


def is_newcomer(case: Case) -> bool:
    name = case.fact.sender.casefold()
    known = case.aliases.get(name, "").casefold() == name
    return case.fact.kind == "message" and not known and name not in ASSISTANT_NAMES


def meet(job: Job) -> Plan:
    fact = job.case.fact
    identity: dict[str, Any] = {
        "id": person_id(fact.sender),
        "name": fact.sender,
        "sender_id": fact.sender_id,
    }
    return Plan([job.case.new(Person, audience=None, **identity)])


def update(job: Job, ruling: Ruling) -> Plan:
    case, signal, name = job.case, ruling.bound.signal, job.case.fact.sender
    if not case.speaks_for(name):
        return Plan(reasons=["only the owner speaks for the owner"])
    if signal.act == "pref":
        return Plan.of("person_update", case.new(Evidence, ruling.key, person=name, text=signal.text))
    report: dict[str, Any] = {"text": signal.text, "at": case.fact.at, "origin": "self_report"}
    held = job.tx.get(WorkState, WorkState.id_of(name))
    if held is None:
        state = case.new(
            WorkState, id=WorkState.id_of(name), person=name, away_until=signal.away_until, **report
        )
        return Plan.of("person_update", state)
    if settle("work_state", Claim(held.origin, held.at), Claim("self_report", case.fact.at)) != "replace":
        return Plan(reasons=["a later or better report of their work stands"])
    away_until = signal.away_until or held.away_until
    return Plan.of(
        "person_update", case.revise(held, audience=case.fact.audience, away_until=away_until, **report)
    )


RULINGS: dict[str, RulingHandler] = {"person_update": update}
