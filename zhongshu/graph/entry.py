"""Turning the graph's input into Facts to judge."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig

from zhongshu.graph import branching
from zhongshu.policy.audience import own_talk
from zhongshu.policy.facts.editing import is_wording_of
from zhongshu.services import intake
from zhongshu.services.env import Env
from zhongshu.state.base import short_hash
from zhongshu.state.facts import Fact, chat_fact, parse_fact, turn_pieces
from zhongshu.state.graph import Json, Ref, State

_TRIED = "zhongshu_dry_run"


def has_input(state: State) -> bool:
    return bool(state.get("fact") or _new_turns(state))  # a form that was left blank sends {} or ""


def take_in(env: Env, state: State, config: RunnableConfig, *, again: bool) -> State:
    """Store the input and queue it. The input of a dry run or a fork is queued without being stored."""
    thread = config.get("configurable", {}).get("thread_id")
    messages, sent = _own_input(state, {} if again else branching.left_before(config))
    turns = [fact for message in messages for fact in _facts_of(env, message, thread)]
    given = [parse_fact(sent)] if sent else []
    queue, unstored = [], {}
    for fact in (*turns, *given):
        heard = _with_caller_in_audience(env, fact)
        if env.dry_run or (again and fact in given):
            stamped = intake.stamped(env, heard)
            unstored[stamped.id] = heard.model_dump(mode="json")
        else:
            stamped = intake.accept(env, heard)
        queue.append([stamped.tenant, stamped.id])
    # A message that is edited at a breakpoint is stored already, and its edit is read after it.
    reworded = [ref for ref in state.get("queue", []) if any(is_wording_of(ref[1], new) for _, new in queue)]
    answers = [ref for ref in state.get("queue", []) if ref[1].startswith("answer:") and not again]
    earlier = [] if unstored else [ref for ref in (*answers, *reworded) if ref not in queue]
    taken = _taken(state, [*earlier, *queue], unstored, again=again)
    if env.dry_run and messages:
        # Sent again, a message loses this mark, and so counts as changed.
        tried = [one.model_copy(update={"response_metadata": {_TRIED: True}}) for one in messages]
        taken |= {"messages": tried, "seen": taken["seen"] | _seen({"messages": tried})}
    return taken


def replayed(state: State, first: State) -> State:
    """Turns that the `first` run took in are its Facts still, on a copy of the thread or after an edit."""
    same = first.get("queue") and not state.get("fact") and first.get("seen") == _seen(state)
    return _taken(state, first["queue"], first["unstored"], again=True) if same else {}


def _taken(state: State, queue: list[Ref], unstored: dict[str, Json], *, again: bool) -> State:
    return {
        "fact": None,
        "seen": _seen(state),
        "queue": queue,
        "unstored": unstored,
        "again": again,
        "edited": False,
        "replaces": state["queue"][0][1] if again and state.get("queue") else None,
        "judged": [],
        "verdict": None,
        "answers": [],
    }


def _seen(state: State) -> dict[str, str]:
    humans = (message for message in state.get("messages", []) if message.type == "human")
    return {str(message.id): _hash(message) for message in humans}


def _hash(message: AnyMessage) -> str:
    return short_hash(message.text) + "?" * (_TRIED in message.response_metadata)


def _own_input(state: State, before: State) -> tuple[list[AnyMessage], Json | None]:
    """Without what an earlier run left, whose context is gone. If nothing else is new, it was sent again."""
    turns, fact, left = _new_turns(state), state.get("fact"), _seen(before)
    new_turns = [one for one in turns if left.get(str(one.id)) != _hash(one)]
    new_fact = None if fact == before.get("fact") else fact
    return (new_turns, new_fact) if new_turns or new_fact else (turns, fact)


def _edited_turns(state: State) -> list[AnyMessage]:
    seen = state.get("seen", {})
    return [m for m in state.get("messages", []) if m.id in seen and seen[str(m.id)] != _hash(m)]


def _new_turns(state: State) -> list[AnyMessage]:
    """The user's messages that were edited, and their latest turn, even if a host's model has replied."""
    messages: Sequence[AnyMessage] = state.get("messages", [])
    seen = state.get("seen", {})
    latest = dropwhile(lambda m: m.type != "human", reversed(messages))
    return [
        *_edited_turns(state),
        *list(takewhile(lambda m: m.type == "human" and m.id not in seen, latest))[::-1],
    ]


def _with_caller_in_audience(env: Env, fact: Fact) -> Fact:
    """Whoever drives the run hears the answer too, so no name in the Fact widens what it may hold."""
    if fact.audience is None or env.principal.role not in ("agent", "source"):
        return fact
    return fact.model_copy(update={"audience": (*fact.audience, *own_talk(env.principal))})


def _facts_of(env: Env, message: AnyMessage, thread: object) -> list[Fact]:
    with env.store.read(env.principal.tenant or env.tenant) as tx:
        tenant = env.tenant_in(tx)
    principal = env.principal
    by_owner = principal.role == "owner"  # only the owner is believed about who spoke
    sender = (message.name or (*tenant.owners, principal.name)[0]) if by_owner else principal.name
    pieces = turn_pieces(thread, sender, message.id, message.text)
    turns = [chat_fact(env.now_in(tenant), sender, text, fact_id) for fact_id, text in pieces]
    return turns if by_owner else [one.model_copy(update={"audience": own_talk(principal)}) for one in turns]
