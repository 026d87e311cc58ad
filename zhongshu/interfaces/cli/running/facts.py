"""Commands that bring Facts in, fire timers, and list what is stored."""

import sys
from functools import partial
from typing import Annotated, Literal

import typer

from zhongshu.interfaces.cli.running.interrupts import finishing
from zhongshu.interfaces.cli.shell import Shell, Viewer, command, fail, warn
from zhongshu.interfaces.cli.words import tr
from zhongshu.state.errors import InputError

app = typer.Typer()
PANEL = "Read"


@command(app, panel=PANEL)
def ingest(
    shell: Shell,
    file: Annotated[
        str,
        typer.Argument(
            help="An export of WhatsApp, Telegram, Discord or Slack; text from WeChat, WeCom, QQ, DingTalk "
            "or Feishu; 'Name: text' lines, minutes, a VTT or SRT transcript; JSON Lines, JSON, CSV, TSV, "
            "xlsx, mbox, eml, .ics or a saved webhook payload; "
            "a folder of them; a calendar feed's address; or - for standard input."
        ),
    ],
    start: Annotated[
        str | None, typer.Option(help="When a transcript, or a chat that gives no dates, began.")
    ] = None,
    channel: Annotated[
        str | None, typer.Option(help="The name of a chat or a transcript. Default: its own, or its file's.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(help="After the last Fact, run the clock on to this time.")
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Let follow-ups reach real channels.")] = False,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read 03/04/2027 when no other row shows it.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="The text's encoding, if it is misjudged.")] = None,
) -> None:
    """Read a file as history, and show what was promised, kept and left hanging."""
    from zhongshu.connectors.files.importing import Import
    from zhongshu.connectors.files.ingesting import erase_recalled, options_for
    from zhongshu.connectors.files.lookahead import is_at_hand, with_next
    from zhongshu.interfaces.cli import views
    from zhongshu.interfaces.cli.running.feed import Feed
    from zhongshu.state.base import parse_time

    def tell(message: str) -> None:
        warn(views.plain(message).plain)  # it may quote the file

    end, zs = parse_time(until) if until else None, shell.owned()
    if not zs.tenant.owners and not zs.access.tenants():
        zs.configure()  # raises, naming the setting, before any line is read
    options = options_for(zs, start=start, channel=channel, date_order=date_order, encoding=encoding)
    reading, replay = Import(options, tell, partial(erase_recalled, zs)), zs.replay(live=live)
    try:
        with replay, Feed(shell) as feed:
            source = sys.stdin.buffer if file == "-" else file
            rows = with_next(reading.facts(source), partial(is_at_hand, source))
            for place, fact, ahead in rows:
                try:
                    with finishing():
                        feed.show(replay.feed(fact, ahead), fact)
                except InputError as error:
                    reading.refuse(place, error)
                feed.step(reading.total)
            if end:
                with finishing():
                    feed.show(replay.run_on(end))
    except KeyboardInterrupt:
        warn("interrupted. What was shown is stored; the same command goes on from there")
        raise typer.Exit(130) from None
    for doubt in reading.doubts:
        warn(doubt)
    for reason, count in reading.skipped.most_common():
        tell(tr(f"skipped {count}: {reason}"))
    feed.sum_up(replay.clocks)
    faults = []
    if reading.bad:
        faults.append(
            tr(f"{reading.bad} could not be read") + (tr("; the others are stored") if feed.counts else "")
        )
    if replay.parked:
        faults.append(tr(f"{replay.parked} stored but could not be judged: see `zhongshu parked`"))
    if faults:
        fail("; ".join(faults))


@command(app, panel=PANEL)
def tick(shell: Shell) -> None:
    """Fire the timers that are due, in every tenant, and deliver what may go out."""
    from zhongshu.interfaces.cli.running.feed import Feed

    feed = Feed(shell)
    feed.show(shell.zs.service.ticking())
    if not (shell.as_json or feed.counts):
        shell.console.print(tr("Nothing is due."))


@command(app, panel=PANEL)
def parked(shell: Shell) -> None:
    """List the Facts that could not be judged, and were set aside."""
    from zhongshu.interfaces.cli import views

    shell.show_all(
        shell.zs.parked(),
        lambda shown: views.table(
            "id,when,*text,error",
            (
                (p.id, views.when(p.at), tr("(private)") if p.text is None else p.text[:200], p.error)
                for p in shown
            ),
            tr("Parked. `zhongshu retry` tries them again."),
        ),
        "Nothing is parked.",
    )


@command(app, panel=PANEL)
def retry(
    shell: Shell,
    fact: Annotated[str | None, typer.Argument(metavar="[ID]", help="From `parked`. Default: all.")] = None,
) -> None:
    """Judge parked Facts again."""
    from zhongshu.interfaces.cli.running.feed import Feed

    judged = shell.zs.retry(fact)
    Feed(shell).show(judged)
    if not shell.as_json:
        shell.console.print(tr(f"{len(judged)} judged."))
    if left := [one for one in shell.zs.parked() if fact in (None, one.id)]:
        fail(f"{len(left)} still stored but could not be judged: see `zhongshu parked`")


@command(app, panel=PANEL)
def facts(
    shell: Shell,
    last: Annotated[
        int | None, typer.Option(min=1, help="Only the latest N. Default: 50, or all with --json.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Include Zhongshu's own timers and results, as --json does.")
    ] = False,
    viewer: Viewer = None,
) -> None:
    """List the stored Facts."""
    from itertools import islice

    from zhongshu.interfaces.cli import views

    last = last or (None if shell.as_json else 50)
    found = shell.zs.facts(viewer=viewer, newest_first=last is not None)
    if not (everything or shell.as_json):
        found = (fact for fact in found if fact.authority != "system")
    shell.show_all(
        list(islice(found, last))[::-1] if last else found,
        lambda shown: views.table(
            "when,*from,*text,*id", ((views.when(f.at), f.sender, f.text[:500], f.id) for f in shown)
        ),
        "No Facts yet. Add some with `zhongshu ingest FILE`.",
    )
