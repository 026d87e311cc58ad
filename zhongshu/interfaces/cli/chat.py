"""A conversation with the assistant, with approvals inline."""

import sys
from typing import TYPE_CHECKING

import typer

from zhongshu.interfaces.cli.inbox import show_answered
from zhongshu.interfaces.cli.shell import Shell, command, warn
from zhongshu.state.errors import InputError, RefusedError

if TYPE_CHECKING:
    from zhongshu.state.actions import Approval
    from zhongshu.state.verdicts import Verdict

app = typer.Typer()


@command(app, panel="Look")
def chat(shell: Shell) -> None:
    """Talk to the assistant. /inbox goes through what waits; /quit or Ctrl-D leaves."""
    zs = shell.owned()
    if not shell.as_json:
        shell.console.print(
            "Ask what is open, set a reminder, or say what to remember. /inbox, /quit", style="dim"
        )
    while (text := _read(shell, "you> ")) not in (None, "/quit", "/exit"):
        try:
            if text == "/inbox":
                _go_through(shell, zs.inbox())
            elif text:
                verdict = zs.say(text)
                _show(shell, verdict)
                _go_through(shell, [c for c in verdict.cards if c.state == "waiting" and c.kind != "review"])
        except (InputError, RefusedError) as error:
            warn(str(error))


def _read(shell: Shell, prompt: str) -> str | None:
    if shell.as_json:
        return (sys.stdin.readline() or "/quit").strip()
    try:
        return input(prompt).strip()
    except EOFError:
        return None


def _show(shell: Shell, verdict: "Verdict") -> None:
    from zhongshu.interfaces.cli import views

    if shell.as_json:
        for line in (verdict.as_line(), *(action.as_line() for action in verdict.actions)):
            shell.line(line)
        return
    replies = [action.text for action in verdict.actions if action.type == "reply"]
    shell.console.print(views.plain("\n".join(replies), "bold") if replies else views.verdict(verdict))


def _go_through(shell: Shell, cards: "list[Approval]") -> None:
    from zhongshu.interfaces.cli import views
    from zhongshu.policy.text import yes_or_no

    for card in cards:
        if not shell.as_json:
            shell.console.print(views.plain(card.summary, "yellow"))
        choice = _read(shell, "[y]es, [n]o, [e]dit, or Enter for later> ") or ""
        if choice.lower() in ("e", "edit") and (words := _read(shell, "new words> ")):
            show_answered(shell, card.id, shell.zs.approve(card.id, text=words, version=card.version))
        elif (yes := yes_or_no(choice)) is not None:
            decide = shell.zs.approve if yes else shell.zs.reject
            show_answered(shell, card.id, decide(card.id, version=card.version))
        elif not shell.as_json:
            shell.console.print(f"Left in your inbox as {card.id}.", style="dim")
