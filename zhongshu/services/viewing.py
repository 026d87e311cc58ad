"""A verdict as one caller may see it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.records import Tx
from zhongshu.policy.audience import may_see, own_talk
from zhongshu.services.env import Env, Job
from zhongshu.state.base import Audience
from zhongshu.state.cases import Ruling
from zhongshu.state.errors import RefusedError
from zhongshu.state.verdicts import Verdict

PRIVATE = "it concerns something private"


def for_caller(env: Env, verdict: Verdict) -> Verdict:
    if env.principal.is_trusted:
        return verdict
    with env.store.read(verdict.tenant) as tx:
        return as_seen(tx, verdict, partial(may_see, env.tenant_in(tx), own_talk(env.principal)))


def as_seen(tx: Tx, verdict: Verdict, sees: Callable[[Audience], bool]) -> Verdict:
    """A Fact that all may see can touch a private item. What it did there is left out."""
    touched = ((one, tx.any_record(one.item or one.record or "")) for one in verdict.outcomes)
    outcomes = tuple(one for one, record in touched if record is None or sees(record.audience))
    shown: dict[str, Any] = {
        "outcomes": outcomes,
        "actions": tuple(action for action in verdict.actions if sees(action.audience)),
        "cards": tuple(card for card in verdict.cards if sees(card.audience)),
    }
    fact = facts.get(tx, verdict.fact)
    if outcomes != verdict.outcomes or (fact and not sees(fact.audience)):
        shown |= {"reason": PRIVATE, "score_reasons": {}, "orders": ()}
    return verdict.model_copy(update=shown)


def ruling_as_seen(ruling: Ruling, sees: Callable[[Audience], bool]) -> Ruling:
    """On a private item, only the signal stays, so that `apply_agenda_decision` can bind it again."""
    if not (ruling.binding and ruling.binding.item) or sees(ruling.binding.item.audience):
        return ruling
    bound = ruling.binding.model_copy(update={"item": None, "who": None, "score_reasons": {}})
    return ruling.model_copy(update={"binding": bound, "reason": PRIVATE})


def check_in_sight(job: Job, *ids: str) -> None:
    """The owner's commands do not reach into a conversation that she was not in."""
    case = job.case
    for any_id in ids if case.by_owner and case.fact.kind == "command" else ():
        held = job.tx.any_record(any_id) or facts.get(job.tx, any_id)
        if held and not may_see(case.tenant, (case.owner,), held.audience):
            raise RefusedError(f"{any_id} belongs to a private conversation that the owner was not in")
