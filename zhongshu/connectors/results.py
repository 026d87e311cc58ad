"""What a translator gives when it gives no plain Fact."""

from dataclasses import dataclass

from zhongshu.state.facts import Fact

RELAYED = "relayed_by"
"""In a Fact's data: the bot that posted it in its sender's name."""


@dataclass(frozen=True)
class Skipped:
    """Well-formed, and of no use to Zhongshu."""

    reason: str


@dataclass(frozen=True)
class FromBot(Skipped):
    """Never a Fact: two bots that answer each other would not stop."""

    reason: str = "a bot's message"


@dataclass(frozen=True)
class RecallNotice(Skipped):
    """A recall in a file. It keeps that file's copy of the message out, and erases a stored one."""

    original: str


@dataclass(frozen=True)
class Doubted(Skipped):
    """Nothing is left out: the line was read in one of two possible ways, and the user should look."""


@dataclass(frozen=True)
class Edited:
    """Facts never change, so the new wording is a Fact of its own that replies to the original."""

    original: str
    fact: Fact

    @classmethod
    def of(cls, message: Fact, revision: str) -> "Edited":
        """`message` has the original's id and the new words."""
        ids = {"id": f"{message.id}:edit:{revision}", "reply_to": message.id}
        return cls(str(message.id), message.model_copy(update=ids))


@dataclass(frozen=True)
class Recalled:
    """The message with this Fact id was taken back."""

    original: str


ChatResult = Fact | Edited | Recalled | Skipped
