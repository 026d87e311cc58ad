"""The nodes that the supervisor dispatches to, and which outcomes and orders each one handles."""

from collections.abc import Iterator

from zhongshu.nodes import action, concern, ledger, memory, person, plans
from zhongshu.services import deputy
from zhongshu.services.env import Env, Job
from zhongshu.state.cases import Writes
from zhongshu.state.commands import command_in
from zhongshu.state.commands.base import Timer
from zhongshu.state.errors import InputError, NotFoundError, RefusedError
from zhongshu.state.facts import Order
from zhongshu.state.work import Work

AREAS = {
    "concern": concern.HANDLERS,
    "memory": memory.HANDLERS,
    "ledger": ledger.HANDLERS,
    "person": person.HANDLERS,
    "plans": plans.HANDLERS,
    "action": action.HANDLERS,
}


def needed(work: Work) -> Iterator[str]:
    order, types = work.case.fact.order, {ruling.type for ruling in work.rulings}
    for name, handlers in AREAS.items():
        meeting = name == "person" and person.is_newcomer(work.case)
        if meeting or types & handlers.rulings.keys() or (order and not types and handlers.takes(order.verb)):
            yield name


def plan(name: str, env: Env, work: Work) -> None:
    """The node of that name. It reads, and leaves its writes for `review` and `commit`."""
    handlers, case = AREAS[name].rulings, work.case
    with env.store.read(case.fact.tenant) as tx:
        job = Job(env, tx, case, work.rulings, work.transcript.answer)
        if (order := case.fact.order) and not work.rulings:
            planned = [_obey(job, order)]
        else:
            planned = [person.meet(job)] if name == "person" and person.is_newcomer(case) else []
            planned += [handlers[one.type](job, one) for one in work.rulings if one.type in handlers]
    work.planned[name] = Writes.joined(planned)


def _obey(job: Job, order: Order) -> Writes:
    fact = job.case.fact
    try:
        command = command_in(order)
        if not deputy.may_answer(job, command):
            command.check_role(fact.authority)
        if fact.kind == "timer" and isinstance(command, Timer):
            subject = job.tx.any_record(command.id)
            if subject is None or subject.version != command.version:
                raise RefusedError("it changed after its timer fired")
        writes: Writes = type(command).handler(job, command)
        return writes
    except (RefusedError, NotFoundError, InputError) as error:
        return Writes(refusal=str(error))
