"""People, and what is known of them."""

from datetime import date, datetime
from typing import Any, ClassVar

from zhongshu.state.base import digest
from zhongshu.state.records import Record


def person_id(name: str) -> str:
    return f"{Person.PREFIX}_{digest(name.casefold(), length=12)}"


class Person(Record):
    KIND = "person"
    PREFIX = "pe"

    name: str
    sender_id: str | None = None
    aliases: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.name


class WorkState(Record):
    """What one person is doing now. The next report replaces it."""

    KIND = "work_state"
    PREFIX = "ws"
    UNDONE: ClassVar[dict[str, Any]] = {"text": "", "away_until": None}

    person: str
    text: str
    at: datetime
    origin: str
    away_until: date | None = None

    @staticmethod
    def id_of(name: str) -> str:
        return f"{WorkState.PREFIX}_{digest(name.casefold(), length=12)}"

    @property
    def label(self) -> str:
        return f"{self.person}: {self.text}"


class Evidence(Record):
    """One thing that a person said or did. It never makes a label by itself."""

    KIND = "evidence"
    PREFIX = "ev"
    UNDONE: ClassVar[dict[str, Any]] = {"withdrawn": True}

    person: str
    text: str
    withdrawn: bool = False

    @property
    def label(self) -> str:
        return f"{self.person}: {self.text}"
