"""The brief, the report, the 1:1, the filters of a list, and the receipt for minutes."""

from datetime import datetime, time
from typing import Annotated, Any

from pydantic import Field

from zhongshu.state.commands.base import PEOPLE, CardAnswer, Command, Query, R, Timer
from zhongshu.state.commands.fields import words
from zhongshu.state.verdicts import Verdict
from zhongshu.state.week import Brief, Listed, OneOnOne, Report, Standing

Words = Annotated[str | None, words("a filter", 200, least=0)]
Day = Annotated[datetime | str | None, Field(description="A day such as 2027-03-20, or a time.")]
Most = Annotated[int | None, Field(ge=1, description="The most items in each list.")]


class Filtered(Query[R]):
    """A query for the items that pass all the filters given. A range includes both its days."""

    who: Words = Field(default=None, kw_only=True, description="Who owes it.")
    asker: Words = Field(default=None, kw_only=True, description="Who asked for it.")
    channel: Words = Field(default=None, kw_only=True, description="Its channel or project.")
    words: Words = Field(default=None, kw_only=True, description="Words that it must all hold.")
    state: Standing | None = Field(default=None, kw_only=True, description="By default, open.")
    due_from: Day = Field(default=None, kw_only=True)
    due_until: Day = Field(default=None, kw_only=True)
    closed_from: Day = Field(default=None, kw_only=True)
    closed_until: Day = Field(default=None, kw_only=True)

    @property
    def filters(self) -> dict[str, Any]:
        return {name: value for name in FILTERS if (value := getattr(self, name))}


FILTERS = tuple(name for name in Filtered.model_fields if name != "viewer")


class FindItems(Filtered[list[Listed]], verb="list", reach="agents"):
    """The items that pass the filters: open ones by date, closed ones the latest first."""


class ReadBrief(Query[Brief], verb="today", reach="agents"):
    """The morning brief. With `who`, or for a member, it has only that person's items."""

    who: Words = None
    most: Most = None


class ReadReport(Query[Report], verb="report", reach="agents"):
    """What was done and what slipped since then, by default in seven days; what is late, blocked and next."""

    since: Day = None
    who: Words = None
    channel: Words = None
    private_too: bool = False
    most: Most = None
    until: Day = None


class ReadOneOnOne(Query[OneOnOne], verb="one_on_one", reach="agents"):
    """What a person owes and waits on, and what they kept and let slip, by default in 30 days."""

    who: Annotated[str, words("a name", 200)]
    since: Day = None
    most: Most = None


class SetBrief(Command[Verdict], verb="brief.set", roles=PEOPLE):
    """Turn a morning brief on or off, or move it. It is the caller's own, unless the owner names `who`."""

    on: bool = True
    at: time | None = None
    who: Words = None


class SendOwnBrief(Timer[Verdict], verb="brief.send"):
    """A member's morning brief is due."""


class AnswerOnReceipt(CardAnswer, verb="receipt.answer"):
    """Which of the items that one message opened are to be struck out."""
