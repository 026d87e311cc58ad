"""A list of items as a file. Whatever people wrote stays text in each format."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import UTC, datetime

from zhongshu.language.catalogs.translation import term
from zhongshu.language.masking import masked
from zhongshu.policy.items.focus import is_overdue, state_in_words
from zhongshu.policy.sending.wording import debtor
from zhongshu.policy.week.wording import escaped, one_line, say
from zhongshu.state.extras import needing
from zhongshu.state.records import Language
from zhongshu.state.week import Listed, SheetFormat

MEDIA_TYPES: dict[SheetFormat, str] = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "md": "text/markdown; charset=utf-8",
    "ics": "text/calendar; charset=utf-8",
}
_WIDTHS = {
    "goal": 48, "who": 14, "due": 18, "state": 12, "asker": 14, "project": 16, "closed": 18,
    "words": 60, "item": 14,
}  # fmt: skip
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
Cell = str | datetime | None


def written(form: SheetFormat, items: Sequence[Listed], language: Language, now: datetime) -> bytes:
    """Times are in the zone of `now`."""
    if form == "ics":
        return _calendar(items, language, now)
    header: list[Cell] = [say(language, f"column_{name}") for name in _WIDTHS]
    rows = [header, *(_row(item, language, now) for item in items)]
    return {"csv": _csv, "xlsx": _workbook, "md": _markdown}[form](rows)


def _row(item: Listed, language: Language, now: datetime) -> list[Cell]:
    state = (
        "may be over"
        if item.looks_over
        else "overdue"
        if is_overdue(item, now)
        else "reminder"
        if item.awaits_its_time
        else state_in_words(item.state)
    )
    closed = None if item.is_open else item.touched_at
    cells = (item.goal, debtor(item, language), item.due, term(state, language), item.asker, item.project)
    return [
        cell.astimezone(now.tzinfo).replace(tzinfo=None) if isinstance(cell, datetime) else _printable(cell)
        for cell in (*cells, closed, item.words, item.id)
    ]


def _printable(text: str | None) -> str:
    return _UNPRINTABLE.sub(" ", masked(text or ""))


def _text(cell: Cell) -> str:
    return f"{cell:%Y-%m-%d %H:%M}" if isinstance(cell, datetime) else cell or ""


def _csv(rows: list[list[Cell]]) -> bytes:
    """Excel reads UTF-8 only after a byte order mark, and runs a cell that starts like a formula."""
    out = io.StringIO()
    for row in rows:
        cells = map(_text, row)
        csv.writer(out).writerow(
            f"'{c}" if c.lstrip().startswith(tuple("=+-@＝＋－＠")) else c for c in cells
        )
    return out.getvalue().encode("utf-8-sig")


def _workbook(rows: list[list[Cell]]) -> bytes:
    with needing("files"):
        from openpyxl import Workbook
        from openpyxl.styles import Font
        from openpyxl.utils import get_column_letter

    book, out = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            cell = sheet.cell(down, across, value or None)
            if isinstance(value, datetime):
                cell.number_format = "yyyy-mm-dd hh:mm"
            elif value:
                cell.data_type, cell.number_format = "s", "@"  # openpyxl takes "=…" for a formula
    for across, width in enumerate(_WIDTHS.values(), 1):
        sheet.cell(1, across).font, sheet.column_dimensions[get_column_letter(across)].width = (
            Font(bold=True),
            width,
        )
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    book.save(out)
    return out.getvalue()


def _markdown(rows: list[list[Cell]]) -> bytes:
    header, *body = ("| " + " | ".join(escaped(_text(cell)) for cell in row) + " |\n" for row in rows)
    return "".join([header, "|" + " --- |" * len(_WIDTHS) + "\n", *body]).encode()


def _calendar(items: Sequence[Listed], language: Language, now: datetime) -> bytes:
    """Most calendars show only events, so an item is a to-do only if it has no date."""
    with needing("files"):
        from icalendar import Calendar, Event, Todo

    calendar = Calendar()
    for name, value in {"prodid": "-//Zhongshu//Agenda//EN", "version": "2.0"}.items():
        calendar.add(name, value)
    calendar.add("x-wr-calname", say(language, "calendar"))
    for item in items:
        entry = Event() if item.due else Todo()
        title = say(language, "owed", who=debtor(item, language), goal=masked(item.goal))
        entry.add("uid", f"{item.id}@zhongshu")
        entry.add("dtstamp", item.updated_at.astimezone(UTC))
        entry.add("sequence", item.version)
        entry.add("summary", one_line(_printable(title)))
        entry.add("description", one_line(_printable(item.said)))
        if item.due:
            entry.add("dtstart", item.due.astimezone(UTC) if item.timed else item.due.date())
            entry.add("transp", "TRANSPARENT")
        calendar.add_component(entry)
    return bytes(calendar.to_ical())
