"""The owner's corrections of past readings."""

from typing import Any, ClassVar

from zhongshu.state.reading import Act, Lesson
from zhongshu.state.records import Record


class Correction(Record):
    KIND = "correction"
    PREFIX = "co"
    UNDONE: ClassVar[dict[str, Any]] = {"active": False}

    fact: str
    text: str
    act: Act
    about: str | None = None
    active: bool = True

    @property
    def label(self) -> str:
        return f"read as {self.act}: {self.text}"

    def as_lesson(self) -> Lesson:
        return Lesson(text=self.text, act=self.act, about=self.about)
