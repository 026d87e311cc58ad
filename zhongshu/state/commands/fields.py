"""The kinds of argument that commands and queries share."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from zhongshu.state.base import Audience
from zhongshu.state.errors import InputError
from zhongshu.state.records import Record

INTERNAL = "internal"
"""Marks a field that Zhongshu fills in. HTTP and tools neither show nor take it."""


@dataclass(frozen=True)
class Ref:
    """Marks an id, or several. Before a command is stored, each is looked up and completed."""

    kinds: tuple[type[Record], ...] = ()
    """With none, a Fact or any record."""
    must_see: bool = True
    """False where it is enough for a person to know the id, as of an item delegated in a private chat."""


def words(what: str, most: int, *, least: int = 1) -> BeforeValidator:
    """Text of a limited length, without the characters that a database cannot store."""

    def checked(given: Any) -> Any:
        if not isinstance(given, str):
            return given
        text = given.replace("\x00", "").encode(errors="replace").decode().strip()
        if least and not least <= len(text) <= most:
            raise InputError(f"{what} takes 1 to {most} characters")
        if len(text) > most:
            raise InputError(f"{what} takes at most {most} characters")
        return text

    return BeforeValidator(checked)


_ANY_ID = Field(description="The id of a Fact, an item, an entry or a decision.")
AnyId = Annotated[str, Ref(), _ANY_ID]
KnownId = Annotated[str, Ref(must_see=False), _ANY_ID]
When = Annotated[datetime | str, Field(description="A time, or words such as 'next Friday' or 下周三.")]
AsOf = Annotated[datetime | str | None, Field(description="As it stood on a past day, or at a past time.")]
ShownTo = Annotated[Audience, INTERNAL]
"""Who may see the stored command, when it has no subject to take that from."""
