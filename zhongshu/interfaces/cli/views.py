"""How things look in a terminal."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.table import Column, Table
from rich.text import Text

from zhongshu.interfaces.cli.words import language, term, tr
from zhongshu.language.masking import masked
from zhongshu.language.text import clip
from zhongshu.policy.items.focus import state_in_words
from zhongshu.policy.sending.wording import debtor
from zhongshu.runtime.outbox import LOCAL
from zhongshu.state.actions import Action, Approval
from zhongshu.state.items import AgendaEntry, Item
from zhongshu.state.records import Ground
from zhongshu.state.verdicts import Verdict

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {
    "green": ("done", "sent", "approved"),
    "yellow": ("nudge due", "blocked", "awaiting approval", "unknown", "question"),
    "red": ("overdue", "escalated", "failed", "review"),
    "dim": ("watching", "cancelled", "expired", "dismissed", "lapsed", "withdrawn"),
}
Cell = str | Text | None
_MOST_ALIGNED = 300


class _Table(Table):
    """Aligning a row takes about a millisecond, so a list too long to look through is one line a row."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self.row_count <= _MOST_ALIGNED:
            yield from super().__rich_console__(console, options)
            return
        if self.title:
            yield self.title
        rows = zip(*([column.header, *column.cells] for column in self.columns), strict=True)
        yield Segment("".join("  ".join(map(str, row)).replace("\n", " ") + "\n" for row in rows))


def plain(text: str, style: str = "") -> Text:
    """What someone wrote, with nothing in it that a terminal would obey."""
    return Text(_CONTROL.sub(" ", text), style)


def state(name: str) -> Text:
    name = state_in_words(name).replace("_", " ")
    return Text(term(name), next((colour for colour, names in _COLOURS.items() if name in names), ""))


def standing(name: str, *, overdue: bool) -> Text:
    """An item's state. That it was escalated says more than that it is late."""
    return state("overdue" if overdue and name != "escalated" else name)


def when(moment: datetime | None, *, assumed: bool = False) -> str:
    if moment is None:
        return "—"
    day = term(f"{moment:%a}")
    return f"{'~' * assumed}{day} {moment:%m-%d %H:%M}"


def table(headers: str, rows: Iterable[Sequence[Cell]], title: str | None = None) -> Table:
    """`headers` is comma-separated. Only the columns marked * may wrap, so ids can always be copied.

    Secrets are masked, except in a cell that is a Text already.
    """
    columns = (
        Column(
            term(name.strip("*")),
            no_wrap="*" not in name,
            overflow="fold",
            style="cyan" if name == "id" else "",
        )
        for name in headers.split(",")
    )
    look = {"box": box.SIMPLE_HEAD, "show_edge": False, "pad_edge": False, "collapse_padding": True}
    made = _Table(*columns, title=title, title_justify="left", title_style="bold", header_style="dim", **look)  # type: ignore[arg-type]
    made.min_width = cell_len(title or "")  # or a narrow table wraps its title
    for row in rows:
        made.add_row(*(cell if isinstance(cell, Text) else plain(masked(cell or "")) for cell in row))
    return made


def agenda(entries: Sequence[AgendaEntry], title: str | None = None) -> Table:
    rows = (
        (
            entry.item,
            clip(entry.who or "—", 14),
            clip(entry.goal, 140) + (f" (⚑ {tr(entry.flag)})" if entry.flag else ""),
            when(entry.due, assumed=entry.assumed),
            term("may be over") if entry.looks_over else standing(entry.state, overdue=entry.overdue),
        )
        for entry in entries
    )
    return table("id,who,*what,due,state", rows, title)


def item(shown: Item) -> RenderableType:
    following = tr(f"; next: {term(shown.next_action or '')} {when(shown.next_at)}") if shown.next_at else ""
    head = Text.assemble(
        (shown.id, "cyan"), "  ", plain(debtor(shown, language()), "bold"), "  ", plain(clip(shown.goal, 200))
    )
    return Group(
        head,
        Text.assemble(state(shown.state), tr(f", due {when(shown.due, assumed=shown.assumed)}{following}")),
    )


def cards(shown: Sequence[Approval], title: str | None = None) -> Table:
    """Nothing is masked, as the owner must see what she approves."""
    rows = ((c.id, state(c.kind if c.state == "waiting" else c.state), plain(tr(c.summary))) for c in shown)
    return table("id,kind,*summary", rows, title)


def actions(shown: Sequence[Action], title: str | None = None) -> Table:
    rows = ((when(a.at), f"{term(a.type)} → {clip(a.to, 14)}", a.text, _fate(a)) for a in shown)
    return table("when,what,*text,status", rows, title)


def action(shown: Action) -> Text:
    head = plain(f"  ↳ {when(shown.at)} {term(shown.type)} → {shown.to} ", "magenta")
    return Text.assemble(head, "(", _fate(shown), ") ", plain(shown.text.replace("\n", "\n    ")))


def _fate(shown: Action) -> Text:
    """To a person, "sent" says that somebody was messaged."""
    return Text(term(LOCAL.detail or ""), "dim") if shown.result == LOCAL.detail else state(shown.status)


def verdict(shown: Verdict) -> Text:
    notes = [tr("read locally: the model failed")] if shown.degraded else []
    written = [outcome.item or outcome.record or "" for outcome in shown.outcomes]
    said = "; ".join([tr(shown.reason), *notes])
    written = [record for record in written if record not in said]
    return Text.assemble(
        plain(said[:1].upper() + said[1:] + ". "), (" ".join(dict.fromkeys(written)).strip(), "cyan")
    )


def grounds(shown: Sequence[Ground], title: str | None = None) -> Table:
    def told(ground: Ground) -> Text:
        said = f"{ground.sender}: {ground.text}" if ground.sender else ground.text
        because = plain(f"\n→ {tr(ground.reason)}", "dim") if ground.reason else ""
        return Text.assemble(plain(clip(said, 300)), "" if ground.asserted else tr(" (inferred)"), because)

    rows = ((when(g.at), term(g.kind), told(g), g.id) for g in sorted(shown, key=lambda ground: ground.at))
    return table("when,kind,*what,id", rows, title)


def scores(shown: Verdict) -> RenderableType:
    rows = (
        (term(name), f"{value:.2f}", tr(shown.score_reasons[name]))
        for name, value in shown.scores
        if shown.score_reasons
    )
    return Group("", table("dimension,score,*why", rows)) if shown.score_reasons else ""
