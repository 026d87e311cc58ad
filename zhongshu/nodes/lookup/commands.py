"""The commands that the chat model may give for the speaker, under the speaker's role.

Answering a card is not among them, since a model's word approves nothing.
"""

from functools import cache
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ValidationError

from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import carry_out, takes_orders
from zhongshu.nodes.dialogue.work import items, reminders
from zhongshu.policy.items import changes
from zhongshu.policy.sending import wording
from zhongshu.services.dialogue import Turn
from zhongshu.state.base import explain
from zhongshu.state.commands import Command, team
from zhongshu.state.commands import items as one
from zhongshu.state.commands.arguments import model_of, parameters_of
from zhongshu.state.commands.reminders import ChangeReminder, SetReminder, StopReminder
from zhongshu.state.errors import InputError, NotFoundError, RefusedError
from zhongshu.state.work import Work

_OFFERED: tuple[type[Command[Any]], ...] = (
    one.AddItem, one.RenameItem, team.EditItems, team.ReopenItem, team.ChaseItems, team.MergeItems,
    team.SplitItem, team.DependOn, team.BlockItem, team.GoOnLeave, SetReminder, ChangeReminder, StopReminder,
)  # fmt: skip
BY_NAME = {cls.verb.replace(".", "_"): cls for cls in _OFFERED}
_ORDERS_NOTHING = ("other", "chat", "help", "opinion", "sum_up", "review")
_WORTH_OFFERING = 0.05
_LISTED = 30


def are_offered(turn: Turn, work: Work) -> bool:
    """Not for a question, so that nothing the model reads while answering one can change anything."""
    meanings = [signal.meaning for signal in work.perception.signals if signal.meaning]
    odds = (pair for meaning in meanings for pair in (meaning.odds or {meaning.intent: 1}).items())
    ordering = sum(p for intent, p in odds if not intent.startswith("q_") and intent not in _ORDERS_NOTHING)
    asks = all(meaning.intent.startswith("q_") for meaning in meanings)
    return takes_orders(turn) and not (turn.hosted or asks) and ordering >= _WORTH_OFFERING


@cache
def _arguments(name: str) -> type[BaseModel]:
    return model_of(name, [one for one in parameters_of(BY_NAME[name]).values() if one.name != "new"])


@cache
def schemas() -> list[dict[str, Any]]:
    functions = ((convert_to_openai_tool(_arguments(name))["function"], cls) for name, cls in BY_NAME.items())
    return [
        {"type": "function", "function": function | {"description": " ".join((cls.__doc__ or "").split())}}
        for function, cls in functions
    ]


def subjects(turn: Turn) -> list[str]:
    """For the prompt: what the commands may name, with what was last spoken of first."""
    recent = (*turn.earlier.focus, *turn.earlier.listed)
    held = [*candidates.followed(turn), *candidates.own_reminders(turn)]
    held.sort(key=lambda record: record.id not in recent)
    lines = (
        f"{one.id} | {'reminder ' * candidates.is_reminder(one)}{changes.line('en', one, turn.case.now)}"
        for one in held[:_LISTED]
    )
    said = [f"YOUR LAST REPLY: {reply.text[:600]}" for reply in turn.earlier.replies[:1]]
    return [
        "IDS FOR COMMANDS (never show one; if two could be meant, ask and change nothing):",
        *lines,
        *said,
    ]


def call(turn: Turn, name: str, args: dict[str, Any]) -> str:
    """What to tell the model. The turn's own lines tell the speaker, whatever the model goes on to say."""
    start = len(turn.lines)
    try:
        _give(turn, BY_NAME[name](**dict(_arguments(name).model_validate(args))))
    except ValidationError as error:
        return explain(error)
    except (InputError, NotFoundError, RefusedError) as error:
        return f"Not done: {error}"
    return "The speaker has been told this, so do not repeat it:\n" + "\n".join(turn.lines[start:])


def _give(turn: Turn, command: Command[Any]) -> None:
    match command:
        case SetReminder() | ChangeReminder() | StopReminder():
            reminders.give(turn, command)
        case team.ChaseItems():
            items.chase_all(turn, command)
        case team.GoOnLeave():
            turn.reply(wording.leave(turn.language, turn.run(command)))
        case _:
            snoozes = isinstance(command, team.EditItems) and command.snooze
            carry_out(turn, command, otherwise="is_snoozed" if snoozes else "news_noted")
