"""Firing timers: by the clock, or by the times of the Facts in a replay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Self

from zhongshu.memory_store.judging import facts, history
from zhongshu.memory_store.ownership import restores
from zhongshu.memory_store.sending import timers
from zhongshu.policy.facts import stamping
from zhongshu.runtime import replaying
from zhongshu.runtime.engine import Engine
from zhongshu.runtime.outbox import Round, drain
from zhongshu.runtime.purge import empty_caches, purge
from zhongshu.runtime.read_ahead import ReadAhead
from zhongshu.services import intake
from zhongshu.services.env import Env
from zhongshu.state.actions import Action, Routine
from zhongshu.state.clock import REWIND, SKEW
from zhongshu.state.facts import Fact, Order, StoredFact
from zhongshu.state.verdicts import Verdict

Event = Verdict | Action


def tick(engine: Engine, only: str | None = None) -> Iterator[Event]:
    """Judge what is stored but not judged, fire every timer that is due, and deliver."""
    tenants = [tenant for tenant in tenants_with_work(engine) if only in (None, tenant)]
    for tenant in tenants:
        yield from work(engine, tenant)
    # A crash can leave a thread behind with no work to show for it, but an idle tick must load no graph.
    tidy(engine, threads_too=bool(tenants) or engine.has_graph)


def tidy(engine: Engine, *, threads_too: bool = True) -> None:
    if threads_too:
        engine.threads.sweep()
    purge(engine)


def tenants_with_work(engine: Engine) -> dict[str, object]:
    """Longest waiting first. Each has a value that changes whenever its work does."""
    empty_caches(engine)  # every loop polls here
    restores.restored_at(engine.env.store, engine.env.clock())  # a backup is in use from its first poll
    with engine.env.store.read("") as tx:
        waiting, due = facts.tenants_waiting(tx), timers.tenants_due(tx, engine.env.clock())
        ahead = history.tenants_marked_after(tx, REWIND, engine.env.clock() + SKEW)
    return {tenant: (waiting.get(tenant), due.get(tenant)) for tenant in (*waiting, *due, *ahead)}


def work(engine: Engine, tenant: str, *, leave: Callable[[], bool] | None = None) -> Iterator[Event]:
    """One tenant's turn. A loop, which will come back to it, says when to `leave` between two Facts."""
    round_ = Round(engine, tenant)

    def verdicts() -> Iterator[Verdict]:
        for verdict in _steps(round_, patient=leave is not None):
            overtaken = verdict and verdict.kind == "duplicate"  # another process is at this queue
            if verdict and not overtaken:
                yield verdict
            if leave and (overtaken or leave()):
                return

    return with_actions(round_, verdicts())


def _steps(round_: Round, *, patient: bool) -> Iterator[Verdict | None]:
    """Stored Facts come first, in order, as they may settle what a timer is about."""
    engine, tenant = round_.engine, round_.tenant
    yield from (engine.take_up(tenant, fact_id) for fact_id in _queued(engine, tenant))
    yield from _rewind(round_)
    if round_.due() and not engine.catch_up.holds(tenant, patient=patient):
        # What came meanwhile, such as the last of a connector's missed history.
        yield from (engine.take_up(tenant, fact_id) for fact_id in _queued(engine, tenant))
        yield from fire(round_)
        yield from drain(round_)


def _rewind(round_: Round) -> Iterator[Verdict]:
    """At most once a day, or two machines whose clocks disagree would repeat each other's messages."""
    horizon = round_.now + SKEW
    with round_.engine.env.store.read(round_.tenant) as tx:
        was_ahead = any(mark.updated_at > horizon for mark in tx.find(Routine, verb=REWIND))
        if not was_ahead or history.rules_out(tx, horizon):
            return
    yield from round_.report("command", f"timer:clock:{round_.now.astimezone(UTC):%F}", Order(verb=REWIND))


def judge_before(engine: Engine, fact: StoredFact) -> StoredFact:
    """Judge the Facts stored before this one, so that a delivery is not read before its promise."""
    stored = _queued(engine, fact.tenant)
    if fact.id in stored:
        for earlier in stored[: stored.index(fact.id)]:
            engine.take_up(fact.tenant, earlier)
    return fact


def _queued(engine: Engine, tenant: str) -> list[str]:
    return replaying.facts_left(engine.env.store, tenant)


def fire(round_: Round) -> Iterator[Verdict]:
    fired: set[timers.Timer] = set()
    # A timer can set another that is due at once, as when a watch item is promoted and then chased.
    while fresh := [timer for timer in round_.due() if not timer.is_delivery and timer not in fired]:
        for timer in fresh:
            fired.add(timer)
            order = Order(verb=timer.verb, subject=timer.subject, args={"version": timer.version})
            yield from round_.report("timer", f"timer:{timer.subject}:{timer.version}", order)


def with_actions(round_: Round, *stages: Iterable[Verdict]) -> Iterator[Event]:
    """Each verdict as soon as it is committed; then each new action, once, as it now stands."""
    created: list[Action] = []
    for stage in stages:
        for verdict in stage:
            created += verdict.actions
            yield verdict
    for action in created:
        with round_.engine.env.store.read(round_.tenant) as tx:
            present = tx.get(Action, action.id)
        if present and present.status != "digested":
            yield present


class Replay:
    """History, in which each tenant's clock follows its Facts' times.

    Unless it is `live`, it fires no timer of a live item and reaches no real channel.
    Until it is closed or dropped, other threads and processes leave its Facts and timers to it.
    """

    def __init__(self, engine: Engine, env: Env, *, live: bool = False) -> None:
        self._engine, self._env, self._live = engine, env, live
        self.clocks: dict[str, datetime] = {}
        self.parked = 0
        """How many of the Facts fed could not be judged."""
        self._lock = replaying.ReplayLock(env.store, live=live)
        self._read_ahead = ReadAhead(engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()
        self._read_ahead.close()

    def feed(self, fact: Fact, ahead: Sequence[Fact] = ()) -> Iterator[Event]:
        """`ahead` are the Facts that will be fed next. They are encoded meanwhile, and a chat model
        reads them in the same call.
        """
        name = stamping.tenant_of(fact, self._env.principal, self._env.tenant)
        is_new = name not in self.clocks
        round_ = self._round(name, fact.at)
        if is_new:
            yield from self._resume(round_)
        yield from self._run_to(round_)
        accept = partial(intake.accept, self._env, fact, live=self._live, replayed=True)
        self._read_ahead.finish(fact)
        with self._env.drafts.expecting(name, partial(intake.foreseen, self._env, ahead, live=self._live)):
            verdict = self._engine.attempt(name, accept)
        if ahead and verdict and verdict.kind != "duplicate":  # a file that is read again needs no encoder
            self._read_ahead.start(ahead)
        if verdict:
            yield from with_actions(round_, [verdict], drain(round_) if verdict.actions else ())
        else:
            self.parked += 1

    def run_on(self, until: datetime) -> Iterator[Event]:
        for name in list(self.clocks) or [self._env.tenant]:
            yield from self._run_to(self._round(name, until))

    def _round(self, name: str, at: datetime) -> Round:
        self._lock.take(name)
        if at.tzinfo is None:
            with self._env.store.read(name) as tx:
                at = at.replace(tzinfo=self._env.zone_for(self._env.tenant_in(tx)))
        self.clocks[name] = max(at, self.clocks.get(name, at))
        return Round(self._engine, name, at, include_live=self._live)

    def _resume(self, round_: Round) -> Iterator[Event]:
        """Judge what an interrupted replay left in hand, such as the result of a message that it sent."""
        with self._env.store.read(round_.tenant) as tx:
            waiting = [facts.get(tx, fact_id) for fact_id in facts.unjudged(tx)]
        left = (self._engine.take_up(round_.tenant, fact.id) for fact in waiting if fact and fact.replayed)
        yield from with_actions(
            round_, (verdict for verdict in left if verdict and verdict.kind == "verdict")
        )

    def _run_to(self, end: Round) -> Iterator[Event]:
        done: set[timers.Timer] = set()
        while timer := next((timer for timer in end.due() if timer not in done), None):
            done.add(timer)
            round_ = replace(end, replayed_at=timer.due)
            yield from with_actions(round_, fire(round_), drain(round_))
