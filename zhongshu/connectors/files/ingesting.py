"""`zhongshu ingest`, for a Python program."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from zhongshu.connectors.files import times
from zhongshu.connectors.files.chats.stamps import MORNING
from zhongshu.connectors.files.entries import DateOrder, Options
from zhongshu.connectors.files.importing import Import
from zhongshu.connectors.files.lookahead import is_at_hand, with_next
from zhongshu.memory_store.sending import rooms
from zhongshu.runtime.zhongshu import Zhongshu
from zhongshu.state.errors import InputError
from zhongshu.state.verdicts import Verdict


@dataclass(frozen=True)
class Ingested:
    new: int
    duplicates: int
    skipped: dict[str, int]
    """How many were left out on purpose, for each reason."""
    errors: list[str]
    """Each bad row's place and cause."""
    parked: int
    doubts: list[str]
    """Lines that could be read in two ways, and how each was."""


def options_for(
    zs: Zhongshu,
    *,
    start: datetime | str | None = None,
    channel: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
) -> Options:
    zone = zs.service.zone()
    if isinstance(start, str):
        written = start
        try:
            start = times.read_time(written, lambda: date_order, zone)
        except InputError as error:
            raise InputError(f"--start: {str(error).removeprefix('at: ')}") from error
        if start.time() == datetime.min.time() and ":" not in written:
            start = datetime.combine(start, MORNING)
    if start and not 1970 < start.year < 2200:
        raise InputError(f"--start: the year {start.year} is out of range")
    name = (channel or "").strip()[:200] or None
    return Options(zs.now(), zone, zs.tenant.owners, encoding, date_order, start, name)


def erase_recalled(zs: Zhongshu, original: str) -> None:
    """An earlier file, or a live connector, may have stored the message and its edits."""
    with zs.service.read() as tx:
        held = rooms.wordings(tx, original)
    for fact_id in held:
        zs.retract(fact_id)


def ingest_file(
    zs: Zhongshu,
    source: str | Path | IO[bytes],
    *,
    start: datetime | str | None = None,
    channel: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    live: bool = False,
    go_on: Callable[[int], bool] = lambda _: True,
) -> Ingested:
    """Read a file, a folder or a stream as history. One that cannot be read at all raises InputError.

    Before each Fact, `go_on` is told how many have been read, and may stop the reading.
    """
    errors: list[str] = []
    options = options_for(zs, start=start, channel=channel, date_order=date_order, encoding=encoding)
    reading, read, duplicates = Import(options, errors.append, partial(erase_recalled, zs)), 0, 0
    with zs.replay(live=live) as replay:
        for place, fact, ahead in with_next(reading.facts(source), partial(is_at_hand, source)):
            if not go_on(read):
                break
            try:
                events = list(replay.feed(fact, ahead))
            except InputError as error:
                reading.refuse(place, error)
            else:
                read += 1
                duplicates += any(isinstance(one, Verdict) and one.kind == "duplicate" for one in events)
    return Ingested(
        read - duplicates, duplicates, dict(reading.skipped), errors, replay.parked, reading.doubts
    )
