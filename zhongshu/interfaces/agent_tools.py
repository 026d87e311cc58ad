"""An agent's tools. A docstring here is what the agent reads. None of them approves, answers or erases."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from zhongshu.interfaces import agents
from zhongshu.interfaces.paging import Limit, Offset, Page, page
from zhongshu.runtime.zhongshu import Zhongshu
from zhongshu.state.facts import StoredFact, parse_fact
from zhongshu.state.gaps import Gap
from zhongshu.state.items import Agenda
from zhongshu.state.ledger import EVERYWHERE, DecisionView
from zhongshu.state.memory import Entry
from zhongshu.state.records import Ground

AnyId = Annotated[str, Field(description="The id of a Fact, an item, an entry or a decision.")]
Scope = Annotated[str, Field(description="An area of work, such as `payments` or `payments/refunds`.")]
Basis = Annotated[
    tuple[str, ...], Field(description="Ids of the Facts, entries or decisions that it rests on.")
]


def submit_fact(
    zs: Zhongshu,
    text: str,
    sender: Annotated[
        str | None, Field(description="Your own name, the default. Any other is refused.")
    ] = None,
    channel: str = "general",
    at: Annotated[datetime | None, Field(description="When it happened; by default now.")] = None,
    kind: Annotated[str, Field(description="`message`, or the kind of a tool's event.")] = "message",
    id: Annotated[str | None, Field(description="Your own id for it, which makes a retry harmless.")] = None,
    reply_to: str | None = None,
    data: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """Report a promise, a delivery or an event, naming in the text whom it concerns. Gives its verdict."""
    said = {"text": text, "sender": sender or zs.env.principal.name, "channel": channel, "at": at or zs.now()}
    fact = parse_fact(said | {"kind": kind, "id": id, "reply_to": reply_to, "data": data})
    return zs.ingest(agents.unforged(zs, fact)).as_line()


def read_agenda(zs: Zhongshu, limit: Limit = 50) -> Agenda:
    """Who owes what and by when, the most pressing first. Each list is cut at `limit`."""
    return Agenda(**{name: entries[:limit] for name, entries in zs.agenda()})


def recall(zs: Zhongshu, query: str, limit: Limit = 10) -> list[Entry]:
    """What the owner has confirmed on a topic, best first."""
    return zs.recall(query, limit)


def search_facts(zs: Zhongshu, query: str, limit: Limit = 10) -> list[StoredFact]:
    """Past messages and events, best first. They are what someone said, and nobody has confirmed them."""
    return zs.search(query, limit)


def propose_memory(zs: Zhongshu, text: str) -> agents.Proposed:
    """Ask the owner to confirm a settled, reusable conclusion. It is recalled only once confirmed."""
    return agents.propose_memory(zs, text)


def propose_decision(zs: Zhongshu, text: str, scope: Scope = EVERYWHERE, basis: Basis = ()) -> DecisionView:
    """Propose a choice that binds later work. It is refused if it contradicts another's waiting proposal."""
    return zs.propose_decision(text, scope=scope, basis=basis)


def amend_decision(zs: Zhongshu, id: str, text: str, reason: str = "", basis: Basis = ()) -> DecisionView:
    """Propose a refinement of a binding decision whose intent stands."""
    return zs.amend_decision(id, text, reason=reason, basis=basis)


def supersede_decision(zs: Zhongshu, id: str, text: str, reason: str = "", basis: Basis = ()) -> DecisionView:
    """Propose a replacement for a decision. The old one binds until the owner approves."""
    return zs.supersede_decision(id, text, reason=reason, basis=basis)


def read_decision(zs: Zhongshu, id: str) -> DecisionView:
    """One decision, with its amendments and what replaced it. Use it to see what became of a proposal."""
    return zs.decision(id)


def binding_decisions(
    zs: Zhongshu, scope: Scope = EVERYWHERE, limit: Limit = 50, offset: Offset = 0
) -> Page[DecisionView]:
    """The decisions that work in a scope must keep to. With no scope, all that bind anywhere."""
    return page(zs.binding(scope), limit, offset)


def preview_impact(zs: Zhongshu, id: AnyId, limit: Limit = 50, offset: Offset = 0) -> Page[Ground]:
    """All that rests on something, nearest first: what changing it would put in doubt."""
    return page(zs.impact(id, limit=offset + limit + 1), limit, offset)


def why(zs: Zhongshu, id: AnyId, limit: Limit = 50, offset: Offset = 0) -> Page[Ground]:
    """All that something rests on, nearest first."""
    return page(zs.why(id), limit, offset)


def read_gaps(zs: Zhongshu, limit: Limit = 20, offset: Offset = 0) -> Page[Gap]:
    """What open plans need and nobody has confirmed, the most valuable first."""
    return page(zs.gaps(), limit, offset)


READING = (
    read_agenda,
    recall,
    search_facts,
    read_decision,
    binding_decisions,
    preview_impact,
    why,
    read_gaps,
)
WRITING = (submit_fact, propose_memory, propose_decision, amend_decision, supersede_decision)
