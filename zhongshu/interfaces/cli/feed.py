"""Showing verdicts and actions as they happen."""

from collections import Counter
from collections.abc import Iterable
from typing import IO, Self

from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from zhongshu.interfaces.cli import views
from zhongshu.interfaces.cli.shell import Shell
from zhongshu.policy.text import clip
from zhongshu.runtime.clockwork import Event
from zhongshu.state.actions import Action
from zhongshu.state.facts import Fact
from zhongshu.state.verdicts import Verdict

_LONG = 20_000
_MARKS = {
    "create_concern": ("tracked", "blue"),
    "agenda_watch": ("watching", "blue"),
    "advance_concern": ("news", ""),
    "close_concern": ("closed", "green"),
    "propose_memory": ("proposed", "yellow"),
    "propose_decision": ("proposed", "yellow"),
    "escalate": ("escalated", "red"),
    "direct_action": ("answered", ""),
}


class Feed:
    """A long file gets a progress bar, on standard error and only at a terminal."""

    def __init__(self, shell: Shell, stream: IO[bytes] | None = None, size: int = 0) -> None:
        self._shell, self._stream = shell, stream
        self.counts: Counter[str] = Counter()
        shared = shell.console.is_terminal and not shell.as_json
        console = shell.console if shared else Console(stderr=True)
        self._long = size > _LONG and console.is_terminal
        self._bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not self._long)
        self._task = self._bar.add_task("Reading", total=size)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._long:
            self._bar.stop()

    def show(self, events: Iterable[Event], fact: Fact | None = None) -> None:
        for event in events:
            self._count(event)
            if self._shell.as_json:
                self._shell.line(event.as_line())
            elif line := (views.action(event) if isinstance(event, Action) else _told(event, fact)):
                self._shell.console.print(line)
        if self._long and self._stream:
            self._bar.update(self._task, completed=self._stream.tell())

    def _count(self, event: Event) -> None:
        if isinstance(event, Action):
            self.counts["actions"] += 1
        elif event.kind == "duplicate":
            self.counts["seen before"] += 1
        elif not _is_internal(event):
            self.counts.update({"read": 1, "unread": event.unread, "degraded": event.degraded})

    def sum_up(self, tenants: list[str]) -> None:
        if self._shell.as_json:
            return
        counts, say = self.counts, self._shell.console.print
        notes = {
            "seen before": "seen before",
            "unread": "in a language that needs a chat model",
            "degraded": "read locally because the model failed",
        }
        extra = "".join(f", {counts[key]} {note}" for key, note in notes.items() if counts[key])
        say(f"\n{counts['read']} Facts read{extra}.", style="bold")
        for name in tenants[:20]:
            zs = self._shell.zs.for_tenant(name)
            states = Counter("open" if item.is_open else item.state for item in zs.items(closed_too=True))
            option = "" if name == self._shell.zs.env.tenant else f" --tenant {name}"
            figures = f"{states.total()} tracked, {states['done']} kept, {states['open']} open"
            say(views.plain(f"{figures}; {len(zs.inbox())} in the inbox. See `zhongshu agenda{option}`."))


def _is_internal(verdict: Verdict) -> bool:
    return verdict.fact.startswith(("timer:", "result:", "digest:"))


def _told(verdict: Verdict, fact: Fact | None) -> Text | None:
    """Ordinary talk prints nothing, and a timer speaks through its actions."""
    marked = [outcome for outcome in verdict.outcomes if outcome.type in _MARKS]
    if verdict.kind == "duplicate" or not marked:
        return None
    if fact is None or _is_internal(verdict):
        return None if verdict.actions else Text.assemble("  ↳ ", views.verdict(verdict), style="dim")
    line = views.plain(f"{views.when(fact.at)} {fact.sender}: {clip(fact.text, 70)}")
    for outcome in marked:
        mark, colour = _MARKS[outcome.type]
        due = (
            f", due {views.when(outcome.due, assumed=outcome.assumed)}"
            if outcome.due and mark != "closed"
            else ""
        )
        about = f" {outcome.item} ({outcome.who}{due})" if outcome.item else ""
        line.append(f"\n  ↳ {mark}", colour).append(views.plain(about, "dim"))
    return line
