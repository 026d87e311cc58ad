"""The graph's state: ids, acts, scores and outcomes, as plain JSON. Only the input holds anyone's words."""

from typing import Annotated, Any

from langchain_core.messages import AnyMessage
from langgraph.graph.message import add_messages
from pydantic import Field
from typing_extensions import TypedDict

from zhongshu.state.facts import Fact

Ref = list[str]
"""[tenant, id]: a list, as that is what a checkpoint gives back."""
Json = dict[str, Any]

_EXAMPLE = {"at": "2027-03-17T10:05:00+08:00", "sender": "Sam", "text": "I'll send you the report by Friday"}


def _merged(held: Json | None, update: Json | None) -> Json:
    """Nodes that run side by side each add their own key. None empties it for the next Fact."""
    return {} if update is None else (held or {}) | update


class Context(TypedDict, total=False):
    """Whom a run is for. A run that continues keeps what it started with, unless it is given again."""

    tenant: Annotated[str | None, Field(description="The team, if there are several.")]
    user: Annotated[str | None, Field(description="Your app's id for whoever talks. Default: the owner.")]
    dry_run: Annotated[bool, Field(description="Judge, and store nothing.")]


class Input(TypedDict, total=False):
    """Give `messages` to chat, or a `fact` that someone said or a tool reported."""

    fact: Annotated[
        Fact | None, Field(description="A message or an event. Leave it empty to chat.", examples=[_EXAMPLE])
    ]
    messages: Annotated[list[AnyMessage], add_messages]


class Results(TypedDict, total=False):
    """What each node made of the latest Fact."""

    route: Json
    """supervisor: the Fact, the nodes that it goes to next, and why."""
    perception: Json | None
    bindings: list[Json] | None
    """bind, and then score, which adds the scores and their reasons."""
    rulings: list[Json] | None
    lookup: Json | None
    planned: Annotated[Json, _merged]
    """By the node that planned them: the records and outcomes to be written."""
    reviewed: Json | None


class Output(Results, total=False):
    """LangGraph's server streams only what the output holds, so the nodes' results are part of it."""

    verdict: Json | None
    answers: list[Json]
    messages: Annotated[list[AnyMessage], add_messages]


class Progress(TypedDict, total=False):
    """Where a run stands. The runtime's own runs, which nobody watches, need no more than this."""

    queue: list[Ref]
    """The Facts that this run has still to judge. The first is the one in hand."""
    work: str | None
    """The key of that Fact's Work, which is kept in memory."""
    stale: bool
    """Its commit lost a race."""
    judged: list[Ref]
    waiting: list[Json]
    """The tenant, id and version of each card, as it was shown."""
    verdict: Json | None
    answers: list[Json]


class State(Progress, Results, total=False):
    fact: Json | None
    messages: Annotated[list[AnyMessage], add_messages]
    seen: dict[str, str]
    """By id, a hash of each user's message that has been taken in, so that an edit is noticed."""
    entered_with: Context
    """The run's context, on its way from START to the supervisor."""
    started_with: Context
    unstored: dict[str, Json]
    """By id, the input of a dry run or a fork, since SQL does not hold it."""
    again: bool
    """The run branches off from a past checkpoint, so a Fact that has a verdict is judged again."""
    edited: bool
    """`fact` was set while another Fact was in hand."""
    replaces: str | None
    """The id of that other Fact."""
