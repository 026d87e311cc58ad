"""Commands and queries on items."""

from typing import Annotated, Literal

from pydantic import Field

from zhongshu.state.commands.base import PEOPLE, CardAnswer, Command, Query, Timer
from zhongshu.state.commands.fields import INTERNAL, AsOf, KnownId, Ref, When, words
from zhongshu.state.corrections import Correction
from zhongshu.state.facts import MAX_TEXT
from zhongshu.state.items import Agenda, Item
from zhongshu.state.reading import Act
from zhongshu.state.verdicts import Verdict

ItemId = Annotated[str, Ref((Item,), must_see=False)]
Title = Annotated[str, words("a title", 500)]
Debtor = Annotated[str, words("a name", 200)]
Debtors = Annotated[Debtor, Field(description="A name or nickname, 'me', several names, or 'everyone'.")]
NewPerson = Annotated[bool, Field(description="A name that is nobody's makes a new person.")]
Members = Annotated[tuple[str, ...] | None, INTERNAL]
"""The names in `who`, if it is a group. An empty group is everyone."""
Timed = Annotated[bool | None, INTERNAL]
"""Whether an hour was named, where the date was read already. By default the words decide."""
Choice = Literal["done", "new_date", "not_mine", "stop"]


class ReadAgenda(Query[Agenda], verb="agenda", reach="agents"):
    """Who owes what and by when, the most pressing first."""

    as_of: AsOf = None


class ListItems(Query[list[Item]], verb="item.list", reach="agents"):
    """The open items, oldest first."""

    closed_too: bool = False


class ReadItem(Query[Item], verb="item.read", reach="agents"):
    """One item."""

    id: str


class ListLessons(Query[list[Correction]], verb="lessons"):
    """The corrections that shift how messages are read. `undo` drops one."""


class AddItem(Command[Item], verb="item.add", roles=PEOPLE):
    """Open an item by hand. With no `who`, it is the speaker's own. Several names make a group task."""

    title: Title
    who: Debtors | None = None
    due: When | None = None
    new: NewPerson = False
    members: Members = None
    shown_to_debtor: Annotated[bool, INTERNAL] = False
    """Added in a private conversation, it is otherwise seen only there."""


class RenameItem(Command[Item], verb="item.rename", roles=PEOPLE):
    """Give an item another title."""

    id: ItemId
    title: Title


class CloseItem(Command[Item], verb="item.close", roles=PEOPLE):
    """Mark an item done, or called off. `on` is the day, if earlier; it also mends a closed one."""

    id: ItemId
    state: Literal["done", "cancelled"] = "done"
    on: When | None = None


class SnoozeItem(Command[Item], verb="item.snooze", roles=PEOPLE):
    """Put off the next follow-up, and keep the deadline."""

    id: ItemId
    until: When


class RescheduleItem(Command[Item], verb="item.reschedule", roles=PEOPLE):
    """Move an item's deadline, to a date or by a span such as "by two days" or 提前一周."""

    id: ItemId
    due: When
    timed: Timed = None
    misread: bool = Field(
        default=False, description="The old date was wrong: no slip, and the new one may be past."
    )


class ReassignItem(Command[Item], verb="item.reassign", roles=PEOPLE):
    """Give an item to someone else."""

    id: ItemId
    who: Debtors
    new: NewPerson = False
    members: Members = None


class AdoptItem(Command[Item], verb="item.adopt"):
    """Follow an item from an ingested file for real: its messages may now reach real channels."""

    id: ItemId


class PinItem(Command[Item], verb="item.pin"):
    """Keep an item at the top of the agenda."""

    id: ItemId
    pinned: bool = True


class Respond(Command[Item], verb="team.respond", roles=PEOPLE):
    """A nudge's four buttons, for the member who owes the item. `new_date` needs `when`."""

    id: ItemId
    choice: Choice
    when: When | None = Field(default=None, serialization_alias="due")
    timed: Timed = None


class Undo(Command[Verdict], verb="undo"):
    """Reverse a record's last change, or all that a Fact changed."""

    id: KnownId


class Redo(Command[Verdict], verb="redo"):
    """Reverse the last undo of a record, or the undo of a Fact."""

    id: KnownId


class Correct(Command[Verdict], verb="correct"):
    """Say how a message should have been read. An item stands for the message that opened it.

    With `item` alone, the message was read rightly as news but bound to the wrong item.
    """

    id: KnownId
    act: Act | None = None
    item: Annotated[str | None, Ref((Item,), must_see=False)] = None
    who: Debtor | None = None
    only: Annotated[str | None, Ref((Item,), must_see=False)] = None
    """The one item that is corrected, of several that the message opened."""


class AddMissed(Command[Verdict], verb="correct.missed"):
    """Open one more item from a message. `text` is by default the sentence that no item holds yet."""

    id: KnownId
    who: Debtor | None = None
    text: Annotated[str | None, words("an item", MAX_TEXT, least=0)] = None


class FollowUp(Timer[Verdict], verb="item.wake"):
    """An item's next action is due."""


class AskAboutItems(Timer[Verdict], verb="batch.ask"):
    """Put the day's doubtful readings, and the items that look done, on one card."""


class ReviewStaleItems(Timer[Verdict], verb="stale.review"):
    """Ask whether to drop the escalated items that nobody has touched."""


class RewindClock(Timer[Verdict], verb="clock.rewind"):
    """The clock ran ahead and has been put right: set the follow-ups again."""


class AnswerOnItem(CardAnswer, verb="item.answer"):
    """Yes or no to "is it done?", "drop it?" or "move it?"."""

    deputy_too = True


class AnswerOnItems(CardAnswer, verb="batch.answer"):
    """Which lines of the daily card hold."""


class AnswerOnStaleItems(CardAnswer, verb="stale.answer"):
    """Whether to drop the stale items."""
