"""Draining the outbox. Each outcome returns through the graph as a Fact."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cached_property, partial

from zhongshu.memory_store import timers
from zhongshu.memory_store.outbox import chased_since
from zhongshu.nodes import intake
from zhongshu.policy.hours import LATE, after_quiet_hours
from zhongshu.policy.messages import marked_late
from zhongshu.runtime.engine import Engine
from zhongshu.state.actions import CHASING, Action, Delivery
from zhongshu.state.base import digest
from zhongshu.state.errors import StaleWriteError
from zhongshu.state.facts import Order
from zhongshu.state.items import Item
from zhongshu.state.tenants import Tenant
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

    @cached_property
    def settings(self) -> Tenant:
        with self.engine.env.store.read(self.tenant) as tx:
            return self.engine.env.tenant_in(tx)

    @property
    def paused(self) -> bool:
        return self.include_live and self.settings.preferences.paused

    @property
    def shadowing(self) -> bool:
        return self.engine.starts_in_shadow and self.settings.preferences.shadow

    def due(self) -> list[timers.Timer]:
        with self.engine.env.store.read(self.tenant) as tx:
            found = [timer for timer in timers.due(tx, self.now) if self.include_live or not timer.live]
        return [timer for timer in found if not (timer.verb == "item.wake" and self.paused)]

    def report(self, kind: str, fact_id: str, order: Order) -> Iterator[Verdict]:
        """Judge a Fact of our own. Its id is fixed, so of two workers only one gets a verdict."""
        accept = partial(intake.accept_order, self.engine.env, self.tenant, kind, order, fact_id=fact_id)
        verdict = self.engine.attempt(
            self.tenant, partial(accept, principal=intake.SYSTEM, replayed_at=self.replayed_at)
        )
        if verdict and verdict.kind == "verdict":
            yield verdict


def drain(round_: Round) -> Iterator[Verdict]:
    yield from _fold(round_)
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
        actions = [action for action_id in ids if (action := tx.get(Action, action_id))]
    return [action for action in actions if not round_.paused or round_.settings.is_owner(action.to)]


def _fold(round_: Round) -> Iterator[Verdict]:
    """A backlog becomes one digest, and one person's nudges on a real channel become one nudge."""
    groups: dict[tuple[str, bool, bool], list[str]] = defaultdict(list)
    for action in _due_actions(round_):
        private = action.channel is None and action.type not in ("tool", "digest")
        if action.status != "queued" or not private or _obstacle(round_, action):
            continue
        if _is_rationed(round_, action):
            groups[action.to, action.live, False].append(action.id)
        elif action.late or round_.now - action.at > LATE:
            groups[action.to, action.live, True].append(action.id)
    for (_, _, late), ids in groups.items():
        if len(ids) >= (BACKLOG if late else 2):
            order = Order(verb="action.digest", subject=ids[0], args={"actions": ids, "late": late})
            yield from round_.report("action_result", f"digest:{digest(*ids, length=16)}", order)


def _is_rationed(round_: Round, action: Action) -> bool:
    real = action.live and round_.engine.sender is not None
    return real and action.type in CHASING and not round_.settings.is_owner(action.to)


def _obstacle(round_: Round, action: Action) -> Delivery | None:
    """Why a queued action may not go out now."""
    tenant, now = round_.settings, round_.now
    midnight = datetime.combine(now.astimezone(action.at.tzinfo).date(), time(), action.at.tzinfo)
    with round_.engine.env.store.read(action.tenant) as tx:
        item = tx.get(Item, action.item or "")
        chased_today = _is_rationed(round_, action) and chased_since(tx, action.to, midnight)
    if item and not item.is_open and action.type != "report":
        return Delivery(status="cancelled", detail=f"{item.id} is {item.state}")
    if chased_today:
        wait = midnight + timedelta(days=1) - now
        return Delivery(status="retry", detail="one nudge a day", retry_after=wait.total_seconds())
    if action.routine and after_quiet_hours(tenant, action.zone, now) > now:
        return Delivery(status="retry", detail="quiet hours", retry_after=1)
    return None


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
    if obstacle := _obstacle(round_, action):
        return obstacle
    if not action.live or (engine.sender is None and action.type != "tool"):
        return LOCAL
    if round_.shadowing and action.type != "tool" and not round_.settings.is_owner(action.to):
        return Delivery(status="shadowed", detail="shadow mode: only the owner hears from the assistant")
    claimed = _claim(round_, action)
    return _carry_out(engine, claimed) if claimed else None


def _claim(round_: Round, action: Action) -> Action | None:
    """Committed before the send, so a crash in between is recorded as unknown and never sent twice."""
    marked = marked_late(round_.settings, action, round_.now)
    if round_.shadowing and action.type != "tool":
        marked = marked.model_copy(update={"channel": None})  # the rest of the channel would hear it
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
