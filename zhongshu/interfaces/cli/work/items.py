"""Commands that change an item, or mend a mistake."""

from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from zhongshu.interfaces.cli.shell import Shell, command
from zhongshu.interfaces.cli.words import tr
from zhongshu.interfaces.cli.work.agenda import AnyId
from zhongshu.state.errors import InputError

if TYPE_CHECKING:
    from zhongshu.state.items import Item
    from zhongshu.state.reading import Act
    from zhongshu.state.verdicts import Verdict

app = typer.Typer()
PANEL = "Change an item"
ItemId = Annotated[str, typer.Argument(metavar="ITEM", help="An item's id, from `agenda`.")]
When = Annotated[str, typer.Argument(help="A date, or words such as 'Friday 3pm' or 下周三.")]
Preview = Annotated[bool, typer.Option("--preview", help="Only say what it would do.")]


New = Annotated[bool, typer.Option("--new", help="A name that is nobody's makes a new person.")]


def show_item(shell: Shell, item: "Item") -> None:
    from rich.console import Group

    from zhongshu.interfaces.cli import views
    from zhongshu.policy.items.focus import entry_of
    from zhongshu.state.base import zone_name

    now = shell.zs.now()
    there = item.due and item.due.utcoffset() != item.due.astimezone(now.tzinfo).utcoffset()
    times = {name: at.astimezone(now.tzinfo) for name in ("due", "next_at") if (at := getattr(item, name))}
    zones = (
        tr(f"Times are in {zone_name(now)}. In {item.zone} it is due {views.when(item.due)}.")
        if there
        else ""
    )
    shown = views.item(item.model_copy(update=times))
    shell.show(entry_of(item, now), lambda _: Group(shown, views.plain(zones)) if zones else shown)


def show_verdict(shell: Shell, verdict: "Verdict") -> None:
    from zhongshu.interfaces.cli import views

    shell.show(verdict.as_line(), lambda _: views.verdict(verdict))


@command(app, panel=PANEL)
def add(
    shell: Shell,
    title: str,
    who: Annotated[
        str | None, typer.Option(help="One name, several, or everyone. Default: the owner.")
    ] = None,
    due: Annotated[str | None, typer.Option(help="A date, or words such as 'Friday 3pm' or 下周三.")] = None,
    new: New = False,
) -> None:
    """Open an item by hand."""
    from zhongshu.state.commands.items import AddItem

    show_item(shell, shell.owned().run(AddItem(title, who, due, new)))


@command(app, panel=PANEL)
def rename(shell: Shell, item: ItemId, title: str) -> None:
    """Give an item another title."""
    from zhongshu.state.commands.items import RenameItem

    show_item(shell, shell.zs.run(RenameItem(item, title)))


@command(app, panel=PANEL)
def close(
    shell: Shell,
    item: ItemId,
    cancel: Annotated[bool, typer.Option("--cancel", help="It was called off.")] = False,
    on: Annotated[str | None, typer.Option(help="The day on which it ended, if that was earlier.")] = None,
) -> None:
    """Mark an item done, or called off."""
    show_item(shell, shell.zs.close_item(item, "cancelled" if cancel else "done", on))


@command(app, panel=PANEL)
def snooze(shell: Shell, item: ItemId, until: When = "tomorrow 10:00") -> None:
    """Put off the next follow-up, and keep the deadline."""
    show_item(shell, shell.zs.snooze(item, until))


@command(app, panel=PANEL)
def reschedule(
    shell: Shell,
    item: ItemId,
    due: When,
    misread: Annotated[
        bool, typer.Option("--misread", help="The old date was wrong, so this is no slip.")
    ] = False,
) -> None:
    """Move an item's deadline."""
    show_item(shell, shell.zs.reschedule(item, due, misread=misread))


@command(app, panel=PANEL)
def reassign(shell: Shell, item: ItemId, who: str, new: New = False) -> None:
    """Give an item to someone else."""
    show_item(shell, shell.zs.reassign(item, who, new))


@command(app, panel=PANEL)
def adopt(shell: Shell, item: ItemId) -> None:
    """Follow an item from an ingested file for real."""
    show_item(shell, shell.zs.adopt(item))


@command(app, panel=PANEL)
def pin(
    shell: Shell, item: ItemId, off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False
) -> None:
    """Keep an item at the top of the agenda."""
    show_item(shell, shell.zs.pin(item, not off))


@command(app, panel=PANEL)
def undo(shell: Shell, any_id: AnyId, preview: Preview = False) -> None:
    """Reverse an item's last change, or all that a Fact changed."""
    _reverse(shell, "undo", any_id, preview=preview)


@command(app, panel=PANEL)
def redo(shell: Shell, any_id: AnyId, preview: Preview = False) -> None:
    """Reverse an undo."""
    _reverse(shell, "redo", any_id, preview=preview)


def _reverse(shell: Shell, verb: Literal["undo", "redo"], any_id: str, *, preview: bool) -> None:
    from zhongshu.interfaces.cli import views

    if preview:
        would = shell.zs.preview(verb, any_id)
        shell.show({"would": would}, lambda _: views.plain(tr(f"It would {would}.")))
    else:
        show_verdict(shell, getattr(shell.zs, verb)(any_id))


@command(app, panel=PANEL)
def lessons(shell: Shell) -> None:
    """List what corrections have taught the reader."""
    from zhongshu.interfaces.cli import views

    shell.show_all(
        shell.zs.lessons(),
        lambda shown: views.table(
            "id,read as,*text",
            ((lesson.id, lesson.act, lesson.text[:200]) for lesson in shown),
            tr("`zhongshu undo ID` drops one."),
        ),
        "No lessons. `zhongshu correct` leaves one.",
    )


@command(app, panel=PANEL)
def correct(
    shell: Shell,
    any_id: Annotated[
        str, typer.Argument(metavar="ID", help="A message, or an item for the one that opened it.")
    ],
    not_a_promise: Annotated[bool, typer.Option("--not-a-promise", help="It was ordinary talk.")] = False,
    missed: Annotated[bool, typer.Option("--missed", help="It should have opened one more item.")] = False,
    item: Annotated[str | None, typer.Option(help="It was news of this item.")] = None,
    who: Annotated[str | None, typer.Option(help="With --missed: who owes it, if not the sender.")] = None,
    text: Annotated[str | None, typer.Option(help="With --missed: the words of the item.")] = None,
    act: Annotated[str | None, typer.Option("--as", help="Any act by name, such as done or note.")] = None,
) -> None:
    """Mend a wrong reading. Similar messages are read that way from then on."""
    if not_a_promise + missed + bool(item or act) != 1:
        raise InputError("give one of --not-a-promise, --missed, --item ITEM or --as ACT")
    if missed:
        return show_verdict(shell, shell.zs.add_missed(any_id, who=who, text=text))
    if text:
        raise InputError("--text goes with --missed")
    chosen = "chat" if not_a_promise else act
    return show_verdict(shell, shell.zs.correct(any_id, cast("Act | None", chosen), item=item, who=who))
