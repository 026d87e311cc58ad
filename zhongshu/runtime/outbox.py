"""Draining the outbox. Each outcome returns through the graph as a Fact."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from zhongshu.memory_store import timers
from zhongshu.nodes import intake
from zhongshu.policy.hours import LATE, after_quiet_hours
from zhongshu.policy.messages import marked_late
from zhongshu.runtime.engine import Engine
from zhongshu.state.actions import Action, Delivery
from zhongshu.state.base import digest
from zhongshu.state.errors import StaleWriteError
from zhongshu.state.facts import Order
from zhongshu.state.items import Item
from zhongshu.state.verdicts import Verdict

LEASE = timedelta(minutes=5)
BACKLOG = 3
LOCAL = Delivery(status="sent", detail="local outbox")


@dataclass(frozen=True)
class Round:
    """One pass over a tenant's timers and outbox, by the clock or at a moment of a replay."""

    engine: Engine
    tenant: str
    replayed_at: datetime | None = None
    include_live: bool = True

    @property
    def now(self) -> datetime:
        return self.replayed_at or self.engine.env.clock()

    def due(self) -> list[timers.Timer]:
        with self.engine.env.store.read(self.tenant) as tx:
            return [timer for timer in timers.due(tx, self.now) if self.include_live or not timer.live]

    def report(self, kind: str, fact_id: str, order: Order) -> Iterator[Verdict]:
        """Judge a Fact of our own. Its id is fixed, so of two workers only one gets a verdict."""
        accept = partial(intake.accept_order, self.engine.env, self.tenant, kind, order, fact_id=fact_id)
        verdict = self.engine.judge(
            self.tenant, partial(accept, principal=intake.SYSTEM, replayed_at=self.replayed_at)
        )
        if verdict.kind == "verdict":
            yield verdict


def drain(round_: Round) -> Iterator[Verdict]:
    yield from _fold_backlogs(round_)
    tried: set[tuple[str, int]] = set()
    # A result can queue another message, such as a tool's answer to whoever asked.
    while fresh := [action for action in _due_actions(round_) if (action.id, action.version) not in tried]:
        for action in fresh:
            tried.add((action.id, action.version))
            if delivery := _attempt(round_, action):
                order = Order(verb="action.result", subject=action.id, args=delivery.model_dump())
                yield from round_.report("action_result", f"result:{action.id}:{action.version}", order)


def _due_actions(round_: Round) -> list[Action]:
    ids = [timer.subject for timer in round_.due() if timer.is_delivery]
    with round_.engine.env.store.read(round_.tenant) as tx:
        return [action for action_id in ids if (action := tx.get(Action, action_id))]


def _fold_backlogs(round_: Round) -> Iterator[Verdict]:
    missed: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for action in _due_actions(round_):
        foldable = (
            action.status == "queued" and action.channel is None and action.type not in ("tool", "digest")
        )
        if foldable and (action.late or round_.now - action.at > LATE):
            missed[action.to, action.live].append(action.id)
    for ids in missed.values():
        if len(ids) >= BACKLOG:
            order = Order(verb="action.digest", subject=ids[0], args={"actions": ids})
            yield from round_.report("action_result", f"digest:{digest(*ids, length=16)}", order)


def _attempt(round_: Round, action: Action) -> Delivery | None:
    """None if another worker has it."""
    engine, now = round_.engine, round_.now
    if action.status == "sending":
        return (
            Delivery(status="unknown", detail="the worker stopped while sending it")
            if action.at <= now
            else None
        )
    if action.status != "queued":
        return None
    with engine.env.store.read(action.tenant) as tx:
        tenant, item = engine.env.tenant_in(tx), tx.get(Item, action.item or "")
    if item and not item.is_open and action.type != "report":
        return Delivery(status="cancelled", detail=f"{item.id} is {item.state}")
    if action.routine and after_quiet_hours(tenant, action.zone, now) > now:
        return Delivery(status="retry", detail="quiet hours", retry_after=1)
    if not action.live or (engine.sender is None and action.type != "tool"):
        return LOCAL
    claimed = _claim(round_, action)
    return _carry_out(engine, claimed) if claimed else None


def _claim(round_: Round, action: Action) -> Action | None:
    """Committed before the send, so a crash in between is recorded as unknown and never sent twice."""
    with round_.engine.env.store.read(action.tenant) as tx:
        marked = marked_late(round_.engine.env.tenant_in(tx), action, round_.now)
    lease = {"status": "sending", "at": round_.now + LEASE, "attempts": action.attempts + 1}
    claimed = marked.model_copy(update=lease | {"version": action.version + 1})
    try:
        with round_.engine.env.store.write(action.tenant) as tx:
            tx.save(claimed)
    except StaleWriteError:
        return None
    return claimed


def _carry_out(engine: Engine, action: Action) -> Delivery:
    try:
        if action.type != "tool" and engine.sender:
            return engine.sender(action)
        if host := engine.tools.get(action.to):
            return Delivery(status="sent", detail=str(host.tool.invoke(action.args))[:4000])
    except Exception as error:  # noqa: BLE001 - it may have taken effect before it raised
        return Delivery(status="unknown", detail=type(error).__name__)
    return Delivery(status="retry", detail=f"no tool called {action.to} is registered in this process")
