"""One turn of a conversation: the commands that it gives, and what is said back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn, TypeVar

from zhongshu.language.catalogs import Catalog
from zhongshu.language.text import is_addressed, without_vocative
from zhongshu.memory_store.records import Tx
from zhongshu.policy.audience import may_see
from zhongshu.policy.ledger.wording import uncited
from zhongshu.policy.sending import messages
from zhongshu.services import commands, deputy, judging
from zhongshu.services.dialogue.earlier import Earlier
from zhongshu.services.dialogue.staged import StagedTx
from zhongshu.services.env import Env, Job
from zhongshu.services.view import View
from zhongshu.state.base import Audience
from zhongshu.state.cases import Case, Ruling, Writes
from zhongshu.state.commands import Command, Query
from zhongshu.state.commands.base import CardAnswer
from zhongshu.state.dialogue import Thread
from zhongshu.state.errors import RefusedError
from zhongshu.state.facts import HOSTED, Order, Principal
from zhongshu.state.meanings import Meaning, Slot
from zhongshu.state.reading import Act
from zhongshu.state.records import Record
from zhongshu.state.signals import TYPE_OF, Signal
from zhongshu.state.tenants import Tenant
from zhongshu.state.verdicts import OutcomeType, Verdict

T = TypeVar("T")
_say = Catalog("dialogue")


@dataclass
class AskingBack(Exception):
    text: str
    wants: Slot | Literal["yes"]
    among: tuple[str, ...] = ()
    unsure: bool = False
    """The reading is in doubt, so a chat model may take the turn instead."""
    relayed: bool = False
    """A host's agent is to put it to the user, whose next turn answers it."""


class Finished(Exception):
    """Ends a handler from one of its helpers."""


@dataclass(frozen=True, kw_only=True)
class _Heard(View):
    """The speaker's role, with the sight of everyone who will read the reply."""

    heard_by: Audience

    def viewers(self, tenant: Tenant | None = None) -> Audience:
        return self.heard_by


class Turn:
    """Nothing is stored until `commit`, so a reply is never sent for a change that was lost."""

    def __init__(self, env: Env, tx: Tx, case: Case, planned: Writes | None = None) -> None:
        tx.read = case.read
        self.case, self.tx, self.language = (
            case,
            StagedTx(tx, planned or Writes(), case.rewound),
            case.language,
        )
        self.env = replace(env, tenant=case.fact.tenant, principal=_speaker(case), clock=lambda: case.now)
        self.job = Job(self.env, self.tx, case)
        self.own_view = View(env=self.env, tx=self.tx)
        """What the speaker may see. In a channel, none of it may go into the reply unchecked."""
        self.view: View = _Heard(env=self.env, tx=self.tx, heard_by=case.viewers)
        self.earlier = Earlier(self.tx, case)
        self.addressed = is_addressed(case.fact)
        self.hosted = bool(case.fact.data.get(HOSTED))
        """A host's agent does the talking, so nobody would see a question."""
        silent = self.hosted or (env.flush is not None and not env.always_reply)
        self.talks = case.fact.live and not silent and self.env.principal.role != "agent"
        """Even a turn that needs no answer gets a word back. In a host's graph, it may have its own."""
        self.words = without_vocative(case.fact.text).strip()
        self.read: Sequence[Ruling] = ()
        """The message reader's rulings on the whole turn."""
        self.lines: list[str] = []
        self.focus: tuple[str, ...] = ()
        self.listed: tuple[str, ...] = ()
        self.rulings: list[Ruling] = []
        self.passed_on = False
        self.overruled: set[OutcomeType] = set()
        # The meaning in hand, and what it comes back with after an answer.
        self.meaning: Meaning | None = None
        self.answered: Slot | None = None
        self.confirmed = False
        self.among: tuple[str, ...] = ()
        self.kept: dict[str, Any] = {}

    def sees(self, record: Record) -> bool:
        return may_see(self.case.tenant, self.case.viewers, record.audience)

    def say(self, line: str, /, **fields: object) -> str:
        """A line of `dialogue.po`."""
        return _say.answering(self.case, line, **fields)

    def ask(self, query: Query[T]) -> T:
        return commands.ask(self.view, query)

    def run(self, command: Command[T]) -> T:
        """Plan a command under the speaker's role, and give its result as it will be once committed."""
        writes = self.plan(command)
        fact, outcomes = self.case.fact, tuple(writes.outcomes)
        verdict = Verdict(tenant=fact.tenant, fact=fact.id, reason="", outcomes=outcomes)
        result: T = commands.result_of(command, self.own_view, verdict)
        return result

    def plan(self, command: Command[Any]) -> Writes:
        """Like `run`, but it gives the command's writes."""
        command, case = commands.prepared(self.own_view, command), self.case
        order, kind = command.as_order(), "answer" if isinstance(command, CardAnswer) else "command"
        fact = case.fact.model_copy(update={"kind": kind, "data": order.model_dump(mode="json")})
        # Records take their ids from the stem, and two commands of one turn must not share one.
        stem = f"{case.stem or fact.id}:{len(self.tx.planned.records)}"
        job = replace(self.job, case=case.model_copy(update={"fact": fact, "stem": stem}))
        if not deputy.may_answer(job, command):
            command.check_role(self.env.principal.role)
        writes: Writes = type(command).handler(job, command)
        if writes.refusal:
            raise RefusedError(writes.refusal)
        self.write(writes + Writes(orders=[Order(verb=order.verb, subject=order.subject)]))
        return writes

    def write(self, writes: Writes) -> None:
        self.tx.stage(writes)

    def reply(self, text: str, *, about: Iterable[Record] = (), listing: Iterable[Record] = ()) -> None:
        """Add a line to the turn's one reply. A later "it" means `about`, and "the second" `listing`."""
        self.lines.append(text)
        listed = tuple(record.id for record in listing)
        self.listed = listed or self.listed
        self.focus = tuple(record.id for record in about) or listed or self.focus

    def written(self, thread: Thread) -> Writes:
        """All that was planned, with the reply."""
        if not self.lines:
            return self.tx.planned
        thread = thread.model_copy(update={"focus": self.focus, "listed": self.listed})
        kept = thread.model_dump(mode="json", exclude_defaults=True)
        return self.tx.planned + messages.reply(self.case, self.text, args=kept)

    @property
    def text(self) -> str:
        """The reply so far."""
        return uncited("\n".join(dict.fromkeys(self.lines)))

    def ask_for(self, slot: Slot, text: str, among: Iterable[str] = ()) -> NoReturn:
        """End the handler with a question. It is called again with the answer in that slot."""
        raise AskingBack(text, slot, tuple(among))

    def confirm(self, text: str) -> None:
        """End the handler with a question, unless it was called again because the answer was yes."""
        if not self.confirmed:
            raise AskingBack(text, "yes")

    def pass_on(self) -> None:
        """Leave these words to the message reader, as if their intent had no handler."""
        self.passed_on = True

    def overrule(self, *outcomes: OutcomeType) -> None:
        """Drop the message reader's rulings of these types, where they would otherwise stand."""
        self.overruled.update(outcomes)

    def read_as(self, act: Act, text: str, **fields: Any) -> None:
        """Have the words bound, scored and ruled on as that act, and planned by its usual node."""
        signal = Signal(type=TYPE_OF[act], act=act, text=text, **fields)
        for ruling in judging.rulings_on(self.env, self.case, [signal]):
            self.rulings.append(ruling.model_copy(update={"key": f"turn:{len(self.rulings)}"}))


def _speaker(case: Case) -> Principal:
    """A source's word for who spoke, like the owner's name without her authority, carries no role."""
    fact = case.fact
    if case.by_owner:
        return Principal(name=fact.sender)
    if fact.authority == "member" and not case.tenant.is_owner(fact.sender):
        return Principal(role="member", name=fact.sender, account=fact.sender_id)
    return Principal(role="agent", name=fact.sender, audience=case.viewers)
