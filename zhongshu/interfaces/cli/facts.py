"""Commands that bring Facts in, fire timers, and list what is stored."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from zhongshu.interfaces.cli.shell import Shell, Viewer, command, fail, warn
from zhongshu.state.errors import InputError

app = typer.Typer()
PANEL = "Read"


@command(app, panel=PANEL)
def ingest(
    shell: Shell,
    file: Annotated[str, typer.Argument(help="JSON Lines, one Fact a line; - for standard input.")],
    until: Annotated[
        str | None, typer.Option(help="After the last Fact, run the clock on to this time.")
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Let follow-ups reach real channels.")] = False,
) -> None:
    """Read a file of Facts as history, and work out its follow-ups."""
    from zhongshu.connectors.files import jsonl
    from zhongshu.interfaces.cli.feed import Feed
    from zhongshu.state.base import parse_time

    end = parse_time(until) if until else None
    source = nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb")  # noqa: SIM115
    zs, bad = shell.owned(), 0
    if not zs.tenant.owners and not zs.tenants():
        zs.configure()  # raises, naming the setting, before any line is read
    replay = zs.replay(live=live)
    with source as stream, Feed(shell, stream, 0 if file == "-" else Path(file).stat().st_size) as feed:
        for number, fact in jsonl.read(stream):
            try:
                if isinstance(fact, InputError):
                    raise fact
                feed.show(replay.feed(fact), fact)
            except InputError as error:
                bad += 1
                warn(f"line {number}: {error}")
        if end:
            feed.show(replay.run_on(end))
    feed.sum_up(list(replay.clocks))
    if bad:
        fail(f"{bad} of the lines could not be read; the others are stored")


@command(app, panel=PANEL)
def tick(shell: Shell) -> None:
    """Fire the timers that are due, in every tenant, and deliver what may go out."""
    from zhongshu.interfaces.cli.feed import Feed
    from zhongshu.runtime import clockwork

    feed = Feed(shell)
    feed.show(clockwork.tick(shell.zs.engine))
    if not (shell.as_json or feed.counts):
        shell.console.print("Nothing is due.")


@command(app, panel=PANEL)
def facts(
    shell: Shell,
    last: Annotated[
        int | None, typer.Option(min=1, help="Only the latest N. Default: 50, or all with --json.")
    ] = None,
    viewer: Viewer = None,
) -> None:
    """List the stored Facts."""
    from itertools import islice

    from zhongshu.interfaces.cli import views

    last = last or (None if shell.as_json else 50)
    found = shell.zs.facts(viewer=viewer, newest_first=last is not None)
    shell.show_all(
        list(islice(found, last))[::-1] if last else found,
        lambda shown: views.table(
            "when,*from,*text,*id", ((views.when(f.at), f.sender, f.text[:500], f.id) for f in shown)
        ),
        "No Facts yet. Add some with `zhongshu ingest FILE`.",
    )
