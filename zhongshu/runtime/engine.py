"""What all views of one Zhongshu share: the store, the readers, and the way a Fact gets judged."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from zhongshu.memory_store.database import Store
from zhongshu.memory_store.judging import facts
from zhongshu.runtime.catch_up import CatchUp
from zhongshu.runtime.settings import Settings, system_zone
from zhongshu.services import intake
from zhongshu.services.env import Env
from zhongshu.state.base import zone_named
from zhongshu.state.errors import EncoderError, StorageError
from zhongshu.state.facts import Order, StoredFact
from zhongshu.state.facts.parking import DIED, FATAL_AFTER, NOTICE, PARKED_AFTER
from zhongshu.state.gaps import AskingPolicy
from zhongshu.state.ports import Budget, Clock, Comparer, HostTool, Reader, Sender, TurnReader
from zhongshu.state.signals import Perception
from zhongshu.state.tenants import Tenant
from zhongshu.state.verdicts import Verdict

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from zhongshu.perception.chat_model import ChatModel
    from zhongshu.perception.encoder import MiniLM
    from zhongshu.perception.perceiver import Perceiver
    from zhongshu.runtime.threads import Threads

T = TypeVar("T")
log = logging.getLogger("zhongshu")


class EventSource(NamedTuple):
    translate: Callable[[Any], Any]
    poll: Callable[[], Iterable[Any]] | None


class Engine:
    def __init__(
        self,
        settings: Settings,
        *,
        model: "BaseChatModel | None" = None,
        reader: Reader | None = None,
        clock: Clock | None = None,
        sender: Sender | None = None,
        budget: Budget | None = None,
        asking: AskingPolicy | None = None,
        create: bool = True,
    ) -> None:
        self.settings, self.sender = settings, sender
        self.starts_in_shadow = sender is None
        """Shadow mode is for the connectors. A host that passes its own sender decides for itself."""
        self.tools: dict[str, HostTool] = {}
        self.sources: dict[tuple[str, str], EventSource] = {}
        """By tenant and name."""
        self._model, self._reader = model, reader
        self._loading = threading.RLock()
        self.work_arrived = threading.Event()
        """Set when there is new work, so that a Pump need not wait for its next poll."""
        self._threads: Threads | None = None
        self.minilm = self._once(self._encoder)
        self.has_encoder = False
        self.erasures_seen = 0
        zone = settings.tz or system_zone()
        self.env = Env(
            store=Store(settings.db, create=create),
            clock=clock or _clock(settings.now, zone),
            perceiver=self._once(self._perceiver),
            encoder=self.minilm,
            turns=self._once(self._turn_reader),
            comparer=self._once(self._comparer),
            model=self._once(self._chat_model),
            tenant=settings.tenant,
            owners=settings.owners,
            zone=zone,
            zone_given=settings.tz is not None,
            budget=budget or Budget(seconds=max(Budget.seconds, 4 * settings.model_timeout)),
            tools=self.tools,
            asking=asking,
            held_back=self._held_back,
        )
        self.catch_up = CatchUp(self.env.store)
        self._crash_retry_lock = threading.Lock()
        self._judged_without_a_crash: set[str] = set()
        self._counted: dict[str, str] = {}

    def _held_back(self, tenant: Tenant) -> Literal["no_channel", "shadowed"] | None:
        if self.sender is None:
            return "no_channel"
        return "shadowed" if self.starts_in_shadow and tenant.preferences.shadow else None

    def _once(self, make: Callable[[], T]) -> Callable[[], T]:
        made = cache(make)

        def get() -> T:
            with self._loading:
                return made()

        return get

    def _encoder(self) -> "MiniLM":
        from zhongshu.perception.encoder import MiniLM

        self.has_encoder = True
        return MiniLM(self.settings.encoder)

    def _perceiver(self) -> "Perceiver":
        from zhongshu.perception.local import LocalReader
        from zhongshu.perception.perceiver import Perceiver

        return Perceiver(self._reader or LocalReader(self.minilm()), self.env.model())

    def _turn_reader(self) -> TurnReader:
        from zhongshu.perception.turns import TurnReader

        return TurnReader(self.minilm())

    def _comparer(self) -> Comparer:
        from zhongshu.perception.statements.comparer import Comparer as Learnt

        return Learnt(self.minilm())

    def _chat_model(self) -> "ChatModel | None":
        settings, model = self.settings, self._model or self.settings.model
        if not model:
            return None
        from zhongshu.perception.chat_model import ChatModel

        key = settings.openai_api_key and settings.openai_api_key.get_secret_value()
        return ChatModel(
            model, settings.model_timeout, settings.openai_base_url, key or None, settings.model_options
        )

    @property
    def threads(self) -> "Threads":
        with self._loading:
            if self._threads is None:
                from zhongshu.runtime.threads import Threads

                self._threads = Threads(self.env)
            return self._threads

    @property
    def has_graph(self) -> bool:
        return self._threads is not None

    def judge(self, tenant: str, store: Callable[[], StoredFact], given: Perception | None = None) -> Verdict:
        """Store a Fact and judge it. A tenant's Facts take turns, so each sees what the last one did."""
        with self.env.store.turn(tenant):
            return self.judge_stored(tenant, store().id, given)

    def judge_stored(self, tenant: str, fact_id: str, given: Perception | None = None) -> Verdict:
        with self.env.store.turn(tenant):
            try:
                return self.threads.run(tenant, fact_id, given)
            except (StorageError, EncoderError):
                raise  # no fault of this Fact, which stays queued
            except Exception as error:
                if past := self._tries(tenant, fact_id):
                    self._note_failures(tenant, fact_id, past.failures + 1, type(error).__name__)
                raise

    def attempt(self, tenant: str, store: Callable[[], StoredFact]) -> Verdict | None:
        """Like `judge`, for a loop that must go on: None if the Fact is parked."""
        with self.env.store.turn(tenant):
            fact = store()
            past = self._tries(tenant, fact.id)
            # Its timer stays due, so a parked Fact of our own is offered again at every poll.
            if past and past.parked and (fact.authority == "system" or past.error == DIED):
                return None
            return self._judge_with_retries(tenant, fact.id)

    def take_up(self, tenant: str, fact_id: str) -> Verdict | None:
        """Like `attempt`, for a Fact from the queue, which another process may have judged or died on.

        The attempt is counted before it runs, because a crash cannot record itself. That costs a commit, so
        it is done only for a Fact that was in hand at a crash, and for this process's first of each tenant.
        """
        with self.env.store.turn(tenant):
            if (past := self._tries(tenant, fact_id)) is None:
                return Verdict(tenant=tenant, fact=fact_id, kind="duplicate", reason="it waits no longer")
            if past.parked:
                return None
            if past.deaths is None and tenant in self._judged_without_a_crash:
                return self._judge_with_retries(tenant, fact_id)
            return self._judge_counted(tenant, fact_id, past.deaths or 0)

    def _judge_counted(self, tenant: str, fact_id: str, deaths: int) -> Verdict | None:
        if self._counted.get(tenant) == fact_id:  # this process counted it, and then lost the database
            deaths = max(deaths - 1, 0)
        if deaths >= FATAL_AFTER:
            log.error("%d processes died on %r, which is parked", deaths, fact_id)
            self._note_failures(tenant, fact_id, deaths, DIED)
            return None
        if deaths:
            self._load()
        # Such Facts run one at a time, so that a crash is not also counted against another tenant's Fact.
        with self._crash_retry_lock if deaths >= 2 else nullcontext():
            with self.env.store.write(tenant) as tx:
                facts.note_tries(tx, fact_id, deaths=deaths + 1)
            self._counted[tenant], verdict = fact_id, None
            try:
                verdict = self._judge_with_retries(tenant, fact_id)
                self._judged_without_a_crash.add(tenant)
            finally:
                with suppress(StorageError):
                    if verdict is None:
                        with self.env.store.write(tenant) as tx:
                            facts.note_tries(tx, fact_id, deaths=deaths)
                    del self._counted[tenant]
        return verdict

    def _load(self) -> None:
        """Load the readers before counting, so that a crash while loading is not blamed on the Fact."""
        _ = self.threads
        with suppress(EncoderError):  # it may not need one
            self.env.perceiver()
            self.minilm().embed(["ready"])

    def _judge_with_retries(self, tenant: str, fact_id: str) -> Verdict | None:
        """The tries follow each other at once, so that a Fact which recovers keeps its place in the order."""
        for _ in range(PARKED_AFTER):
            try:
                return self.judge_stored(tenant, fact_id)
            except (StorageError, EncoderError):
                raise
            except Exception as error:  # noqa: BLE001 - one Fact that fails must not stop the rest
                if (past := self._tries(tenant, fact_id)) and past.parked:
                    log.error("could not judge %r, which is parked: %s", fact_id, type(error).__name__)
                    break
        return None

    def _tries(self, tenant: str, fact_id: str) -> facts.Tries | None:
        with self.env.store.read(tenant) as tx:
            return facts.tries(tx, fact_id)

    def _note_failures(self, tenant: str, fact_id: str, failures: int, error: str) -> None:
        """The owner's notice is stored before the last failure is, so no crash parks a Fact unseen."""
        with self.env.store.read(tenant) as tx:
            fact, parks = facts.get(tx, fact_id), failures == PARKED_AFTER or error == DIED
        notice = None
        if fact and parks and not (fact.order and fact.order.verb == NOTICE):
            order = Order(verb=NOTICE, args={"error": error, "live": fact.live and not fact.replayed})
            at = fact.at if fact.replayed else None
            notice = intake.accept_order(
                self.env, tenant, "command", order, principal=intake.SYSTEM, replayed_at=at
            )
        with self.env.store.write(tenant) as tx:
            facts.note_tries(tx, fact_id, failures=failures, error=error)
        if notice:
            self._judge_with_retries(tenant, notice.id)

    def close(self) -> None:
        if self._threads:
            self._threads.close()
        self.env.store.close()


def _clock(fixed: datetime | None, zone: str) -> Clock:
    if fixed is None:
        return lambda: datetime.now(UTC)
    moment = fixed if fixed.tzinfo else fixed.replace(tzinfo=zone_named(zone))
    return lambda: moment
