"""The command line. Its modules import nothing heavy until a command runs."""

import atexit
import gc
import sys
from typing import Annotated

import typer
from typer.models import TyperInfo

from zhongshu.interfaces.cli.knowledge import ledger, memory, opinions, people, plans, search
from zhongshu.interfaces.cli.running import demo, facts, ownership, serve, setup, worker
from zhongshu.interfaces.cli.work import (
    agenda,
    attention,
    chat,
    inbox,
    items,
    reminders,
    standing,
    team,
    teamwork,
)

app = typer.Typer(
    help="Zhongshu (中枢) follows every promise in a team's chat until it is kept.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for area in (
    demo,
    setup,
    facts,
    agenda,
    chat,
    inbox,
    attention,
    items,
    teamwork,
    reminders,
    standing,
    memory,
    search,
    people,
    opinions,
    ledger,
    plans,
    ownership,
    serve,
    team,
    worker,
):
    app.add_typer(area.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"zhongshu {version('zhongshu')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def _names(area: TyperInfo) -> set[str]:
    held = area.typer_instance.registered_commands if area.typer_instance else []
    return {one.name or getattr(one.callback, "__name__", "") for one in held}


def main() -> None:
    # Imports make many objects and little garbage. Sweeping them, now and on exit, is a quarter of a command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Typer builds every command that it holds, which is a tenth of a short one's time.
    if asked := [area for area in app.registered_groups if sys.argv[1:2] and sys.argv[1] in _names(area)]:
        app.registered_groups = asked
    app(prog_name="zhongshu")
