"""What a turn means: its intents and their arguments. `evals/corpus/turns/README.md` defines each."""

from typing import Literal

from pydantic import Field

from zhongshu.state.base import Model

Intent = Literal[
    "add", "close", "drop", "reopen", "move", "reassign", "rename", "pin", "unpin", "snooze", "chase",
    "merge", "split", "depend", "blocked", "undo", "redo", "approve", "reject", "leave", "back",
    "allow", "disallow", "alias", "heads_up", "brief_at", "brief_off", "export",
    "remind", "move_reminder", "skip_reminder", "stop_reminder",
    "relay", "find_out", "watch", "plan", "beyond",
    "remember", "rule", "insight", "decide", "propose", "settle", "amend", "change", "forget", "withdraw",
    "went_well", "went_badly", "worry", "expect", "intend", "sum_up", "opinion", "review",
    "self", "standing", "unrecorded", "method", "wish",
    "q_status", "q_open", "q_overdue", "q_done", "q_blocked", "q_waiting", "q_rollcall", "q_today",
    "q_report", "q_person", "q_away", "q_inbox", "q_reminders", "q_know", "q_why", "q_memory", "q_me",
    "q_search", "q_watch", "q_gaps", "q_load", "help",
    "yes", "no", "fragment", "hello", "thanks", "work", "other", "chat",
]  # fmt: skip
Slot = Literal["ref", "on", "who", "to", "when", "old", "lead", "text", "why", "but", "due"]
Relation = Literal["same", "replaces", "refines", "unrelated", "breaks", "answers"]
"""How a newer statement stands to one that is held. `evals/corpus/pairs/README.md` defines each."""


class Meaning(Model):
    """One thing that a turn does. Most turns do one."""

    intent: Intent
    text: str
    """Its stretch of the turn."""
    slots: dict[Slot, tuple[str, ...]] = Field(default_factory=dict)
    """The words of each argument, as typed and in order."""
    odds: dict[Intent, float] = Field(default_factory=dict)
    """The probabilities of the likeliest intents, its own first."""

    @property
    def confidence(self) -> float:
        return self.odds.get(self.intent, 1.0)

    def odds_of(self, *intents: Intent) -> float:
        return sum((self.odds or {self.intent: 1.0}).get(intent, 0.0) for intent in intents)

    def span_of(self, words: str) -> tuple[int, int]:
        """Where an argument's words first stand in the stretch. It is empty if they came from elsewhere."""
        start = self.text.find(words)
        return (start, start + len(words)) if start >= 0 else (0, 0)

    def words(self, slot: Slot) -> str | None:
        """All of an argument's stretches together."""
        return " ".join(self.slots.get(slot, ())) or None
