"""Commands for confirmed memory."""

from typing import TYPE_CHECKING, Annotated

import typer

from zhongshu.interfaces.cli.shell import Shell, Viewer, command

if TYPE_CHECKING:
    from zhongshu.state.memory import Entry

app, memory = typer.Typer(), typer.Typer(help="What you have confirmed.", no_args_is_help=True)
app.add_typer(memory, name="memory", rich_help_panel="Memory")


def _show(shell: Shell, entries: "list[Entry]", empty: str = "") -> None:
    from zhongshu.interfaces.cli import views

    rows = ((entry.id, entry.conclusion, entry.trust) for entry in entries)
    shell.show_all(entries, lambda _: views.table("id,*conclusion,trust", rows), empty)


@command(memory)
def add(shell: Shell, text: str) -> None:
    """Store an entry. Typing it is your confirmation."""
    _show(shell, [shell.owned().remember(text)])


@command(memory, "list")
def list_entries(shell: Shell, viewer: Viewer = None) -> None:
    """List the active entries."""
    _show(shell, shell.zs.entries(viewer=viewer), "Nothing has been confirmed yet.")


@command(memory)
def search(
    shell: Shell, query: str, limit: Annotated[int, typer.Option(min=1)] = 10, viewer: Viewer = None
) -> None:
    """Recall entries by meaning and by words."""
    _show(shell, shell.zs.recall(query, limit, viewer=viewer), "Nothing relevant has been confirmed.")
