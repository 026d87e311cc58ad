"""The commit node: the verdict and all that was planned are stored in one transaction, once per Fact."""

from zhongshu.memory_store.judging import verdicts
from zhongshu.services import viewing
from zhongshu.services.env import Env
from zhongshu.services.erasure import linking
from zhongshu.services.search import indexing
from zhongshu.state.actions import Action, Approval
from zhongshu.state.errors import StaleWriteError
from zhongshu.state.facts import CHAT
from zhongshu.state.graph import State
from zhongshu.state.signals import Signal
from zhongshu.state.verdicts import QUIET_OUTCOMES, Outcome, Scores, Verdict
from zhongshu.state.work import Work


def commit(env: Env, work: Work, state: State) -> State:
    """If what the writes rest on has changed, nothing is stored, and the supervisor reruns the Fact."""
    verdict = _verdict(work)
    if work.dry_run:
        line = viewing.for_caller(env, verdict).as_line() | {"dry_run": True}
        return {"queue": state["queue"][1:], "work": None, "verdict": line}
    case, writes = work.case, work.writes
    try:
        index = indexing.prepare(env, case, writes)
        link = linking.prepare(env, case, writes, verdict.reason, work.transcript.answer)
        with env.store.write(case.fact.tenant) as tx:
            verdicts.commit(tx, case, _signals(work), writes, verdict)
            index(tx)
            link(tx)
            for effect in dict.fromkeys(writes.effects):
                effect.apply(tx)
    except StaleWriteError:
        return {"stale": True}
    return _dequeued(env, state, verdict)


def as_duplicate(env: Env, state: State) -> State:
    """For a Fact at the head of the queue that has been judged already, or erased."""
    tenant, fact_id = state["queue"][0]
    return _dequeued(env, state, Verdict(kind="duplicate", tenant=tenant, fact=fact_id, reason=""))


def _dequeued(env: Env, state: State, verdict: Verdict) -> State:
    line, (head, *rest) = viewing.for_caller(env, verdict).as_line(), state["queue"]
    update: State = {"queue": rest, "work": None, "judged": [*state.get("judged", []), head]}
    if verdict.fact.startswith("answer:") and state.get("verdict"):
        update["answers"] = [*state.get("answers", []), line]
    elif not (state.get("judged") and _adds_nothing(state["judged"][-1][1], verdict)):
        update["verdict"] = line
    return update


def _adds_nothing(previous: str, verdict: Verdict) -> bool:
    """A quiet piece of a long turn must not hide what an earlier piece did."""
    same_turn = verdict.fact.startswith(CHAT) and verdict.fact.partition(".")[0] == previous.partition(".")[0]
    return same_turn and "." in verdict.fact and all(one.type in QUIET_OUTCOMES for one in verdict.outcomes)


def _verdict(work: Work) -> Verdict:
    case, perception, rulings, writes = work.case, work.perception, work.rulings, work.writes
    first = next((ruling.binding for ruling in rulings if ruling.binding), None)
    reasons = [*(ruling.reason for ruling in rulings), *writes.reasons]
    if perception.unread and not perception.signals:
        reasons = ["unread: it is in neither Chinese nor English, and no chat model read it"]
    talk = case.fact.kind == "message" and not perception.unread
    quiet = Outcome(type="session_update" if talk else "record_only")
    return Verdict(
        tenant=case.fact.tenant,
        fact=case.fact.id,
        reason=writes.refusal or "; ".join(dict.fromkeys(reasons)) or "recorded",
        reader=perception.reader,
        degraded=perception.degraded or work.transcript.failed,
        unread=perception.unread,
        refused=writes.refusal is not None,
        scores=first.scores if first else Scores(confidence=round(perception.confidence, 2)),
        score_reasons=first.score_reasons if first else {},
        outcomes=tuple(writes.outcomes) or (quiet,),
        tokens=work.spent.tokens,
        orders=tuple(writes.orders),
        actions=tuple(r for r in writes.records if isinstance(r, Action) and r.version == 1),
        cards=tuple(r for r in writes.records if isinstance(r, Approval)),
    )


def _signals(work: Work) -> list[Signal]:
    """Each signal with the item that it touched or opened, which is how a later reply finds it."""
    bound = {binding.item.id for binding in work.bindings if binding.item}
    opened = (outcome.item for outcome in work.writes.outcomes if outcome.item and outcome.item not in bound)

    def item_of(signal: Signal, held: str | None) -> str | None:
        return held or (next(opened, None) if signal.label == "open" else None)

    return [
        b.signal.model_copy(update={"item": item_of(b.signal, b.item.id if b.item else None)})
        for b in work.bindings
        if all(ruling.binding != b for ruling in work.rulings if ruling.quiet)
    ]
