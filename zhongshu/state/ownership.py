"""What an erasure, an export or an import reports."""

from typing import Literal

from zhongshu.state.base import Model

Fate = Literal["erased", "flagged", "blanked", "kept"]
OUT_OF_REACH = (
    "backups and exports made before now",
    "the file or chat platform that it came from, and messages already delivered",
    "the checkpoints and logs of a host app that embeds the graph",
    "whatever a chat model's provider kept of earlier prompts",
)


class Trace(Model):
    """One thing that an erasure touches. `kept` holds the same words for a reason of its own."""

    id: str
    kind: str
    fate: Fate
    text: str | None = None
    """Only in a preview, and only if the viewer may see it."""


class Erasure(Model):
    traces: tuple[Trace, ...]
    done: bool = False
    purged: bool = False
    """Checkpoints are gone too, and SQLite's log and free space clean. If not, `tick` tries again."""
    out_of_reach: tuple[str, ...] = OUT_OF_REACH

    def ids(self, fate: Fate) -> list[str]:
        return [trace.id for trace in self.traces if trace.fate == fate]


class Transfer(Model):
    """The rows that an export wrote, or that an import added."""

    tenants: tuple[str, ...]
    facts: int = 0
    records: int = 0
    present: int = 0
    """Facts and records that an import found already there."""
    forgotten: int = 0
    """Facts and records that an import left out, as they were erased here."""
