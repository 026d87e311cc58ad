"""The nodes that the supervisor dispatches to, and which outcomes and orders each one handles."""

from collections.abc import Iterator

from zhongshu.nodes import action, attention, concern, erasure, ledger, memory, parking, person, plans, team
from zhongshu.nodes.env import Check, Duties, Env, Job
from zhongshu.nodes.team import deputy
from zhongshu.state.cases import Case, Plan, Ruling
from zhongshu.state.errors import InputError, NotFoundError, RefusedError
from zhongshu.state.facts import Order
from zhongshu.state.graph import State

WORKERS = {
    "concern": concern.DUTIES,
    "memory": memory.DUTIES | erasure.DUTIES,
    "ledger": ledger.DUTIES,
    "person": person.DUTIES,
    "action": plans.DUTIES | action.DUTIES | team.DUTIES | parking.DUTIES | attention.DUTIES,
}
CHECKS: list[Check] = [check for duties in WORKERS.values() for check in duties.checks]
"""In the order above: plans see all that was learnt, and attention is rationed once every card is known."""


def needed(case: Case, rulings: list[Ruling]) -> Iterator[str]:
    order, types = case.fact.order, {ruling.type for ruling in rulings}
    for name, duties in WORKERS.items():
        meeting = name == "person" and person.is_newcomer(case)
        if meeting or types & duties.rulings.keys() or (order and not types and order.verb in duties.orders):
            yield name


def work(name: str, env: Env, case: Case, state: State) -> State:
    duties, rulings = WORKERS[name], state["rulings"]
    with env.store.read(case.fact.tenant) as tx:
        job = Job(env, tx, case, rulings, state["inquiry"].answer)
        if (order := case.fact.order) and not rulings:
            return {"plans": [_obey(duties, job, order)]}
        planned = [person.meet(job)] if name == "person" and person.is_newcomer(case) else []
        planned += [
            duties.rulings[ruling.type](job, ruling) for ruling in rulings if ruling.type in duties.rulings
        ]
    return {"plans": [Plan.joined(planned)]}


def _obey(duties: Duties, job: Job, order: Order) -> Plan:
    fact = job.case.fact
    if (
        fact.authority not in ("owner", "system")
        and order.verb not in duties.open_to_all
        and not deputy.may_answer(job, order)
    ):
        return Plan(refusal=f"only the owner may do that ({order.verb})")
    if fact.kind == "timer":
        subject = job.tx.any_record(order.subject)
        if subject is None or subject.version != order.args["version"]:
            return Plan(refusal="it changed after its timer fired")
    try:
        return duties.orders[order.verb](job, order)
    except (RefusedError, NotFoundError, InputError) as error:
        return Plan(refusal=str(error))
