"""All that the nodes work out for one Fact. It holds people's words, so it is never checkpointed."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from zhongshu.state.cases import Binding, Case, Ruling, Writes
from zhongshu.state.records import Record
from zhongshu.state.signals import Perception

if TYPE_CHECKING:
    from langchain_core.messages import AnyMessage

PLANNERS = ("dialogue", "concern", "memory", "ledger", "person", "plans", "action")
"""The nodes that plan writes. All but the first run side by side. Their writes join in this order."""


@dataclass
class Spent:
    """What one Fact has used of its budget."""

    since: float = field(default_factory=time.monotonic)
    rounds: int = 0
    tool_calls: int = 0
    tokens: int = 0
    exhausted: str | None = None


@dataclass
class Transcript:
    """The ReAct transcript of a request to the assistant."""

    messages: "list[AnyMessage]" = field(default_factory=list)
    tools_called: list[str] = field(default_factory=list)
    writes: Writes = field(default_factory=Writes)
    answer: str | None = None
    failed: bool = False

    @property
    def over(self) -> bool:
        return self.failed or self.answer is not None


@dataclass
class Work:
    """Each node reads what the earlier ones left here, and fills in its own field."""

    case: Case
    dry_run: bool = False
    spent: Spent = field(default_factory=Spent)
    given: Perception | None = None
    """Signals that the caller supplies in place of a reader's."""
    perception: Perception = field(default_factory=Perception)
    bindings: list[Binding] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    adjudicated: bool = False
    transcript: Transcript = field(default_factory=Transcript)
    planned: dict[str, Writes] = field(default_factory=dict)
    """By the node that planned them."""
    writes: Writes = field(default_factory=Writes)
    """All that is planned, as `review` left it."""
    amended: dict[str, list[Record]] = field(default_factory=dict)
    """The records that each phase of `review` added or changed."""
    steps_shown: set[str] = field(default_factory=set)
    """The steps whose results a host's run has been given."""
    touched_at: float = field(default_factory=time.monotonic)
