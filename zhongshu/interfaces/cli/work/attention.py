"""Commands for the morning brief, the report and the calendar feed."""

from typing import Annotated

import typer

from zhongshu.interfaces.cli.shell import Shell, Viewer, command, warn
from zhongshu.interfaces.cli.words import language, tr
from zhongshu.state.errors import InputError

app = typer.Typer()
PANEL = "Look"
Who = Annotated[str | None, typer.Option(metavar="NAME", help="Only this person's items.")]


def print_text(text: str) -> None:
    """Lines are not wrapped, so that they can be pasted."""
    from zhongshu.interfaces.cli import views

    typer.echo(views.plain(text).plain)


@command(app, panel=PANEL)
def today(shell: Shell, who: Who = None, viewer: Viewer = None) -> None:
    """Show the morning brief: what is due, late, blocked and new, and what waits for you."""
    from zhongshu.policy.week.wording import of_brief

    brief = shell.zs.today(who, viewer=viewer)
    return shell.line(brief) if shell.as_json else print_text(of_brief(language(), brief))


@command(app, panel=PANEL)
def digest(shell: Shell) -> None:
    """Show the morning message as it would go now: the day's work, new cards and changes to memory."""
    shell.line(shell.zs.digest()) if shell.as_json else print_text(shell.zs.digest(language()).text)


@command(app, panel=PANEL)
def report(
    shell: Shell,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Default: seven days ago.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Default: now.")] = None,
    who: Who = None,
    channel: Annotated[
        str | None, typer.Option("--channel", "--project", help="Only this channel's.")
    ] = None,
    by: Annotated[str, typer.Option(help="Group by person or by project.")] = "person",
    markdown: Annotated[bool, typer.Option("--markdown", help="Write Markdown.")] = False,
    private_too: Annotated[bool, typer.Option("--private-too", help="Include private items.")] = False,
    viewer: Viewer = None,
) -> None:
    """Write the report: done, slipped, overdue, blocked and next, ready to paste."""
    from zhongshu.policy.week.wording import of_report

    if by not in ("person", "project"):
        raise InputError(f"a report is grouped by person or by project, and not by {by!r:.20}")
    found = shell.zs.report(since, who, channel, private_too, until=until, viewer=viewer)
    if shell.as_json:
        return shell.line(found)
    if found.left_out:
        warn(f"private items left out: {found.left_out}; --private-too takes them too")
    return print_text(
        of_report(language(), found, "person" if by == "person" else "project", markdown=markdown)
    )


@command(app, panel="Standing orders")
def brief(
    shell: Shell,
    when: Annotated[str, typer.Argument(metavar="on|off|TIME", help="A time such as 08:30 turns it on too.")],
    who: Annotated[str | None, typer.Option(metavar="NAME", help="A member's own brief.")] = None,
) -> None:
    """Turn the morning brief on or off, or set its time."""
    from zhongshu.interfaces.cli.work.items import show_verdict

    at = None if when in ("on", "off") else when.zfill(len("08:30"))
    show_verdict(shell, shell.owned().set_brief(when != "off", at, who))  # type: ignore[arg-type]


@command(app, panel="Standing orders")
def calendar(shell: Shell, who: Who = None) -> None:
    """Make a secret address at which `serve` gives the deadlines to a calendar app. It replaces the last."""
    issued = shell.owned().add_calendar(who)
    path = f"/calendar/{issued.token}.ics"
    if shell.as_json:
        return shell.line(issued.model_dump(mode="json") | {"path": path})
    typer.echo(
        tr(f"Put your server's address before this. To end it: zhongshu token revoke {issued.name!r}"),
        err=True,
    )
    return typer.echo(path)
