"""A packaged week of one invented team's chat. It is read by the same code as anyone's."""

import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path

from zhongshu.runtime.clockwork import Event
from zhongshu.runtime.zhongshu import Zhongshu
from zhongshu.state.facts import Fact

END = datetime.fromisoformat("2026-03-20T19:00:00+08:00")


def opened(folder: Path, encoder: str | None = None, *, running: bool = False) -> Zhongshu:
    """With no chat model whatever the settings say, so that the demo sends nothing anywhere.

    Its clock stands at the end of the week or, if `running`, goes on from there.
    """
    started = time.monotonic()

    def clock() -> datetime:
        return END + timedelta(seconds=time.monotonic() - started if running else 0)

    return Zhongshu(
        folder / "demo.db", "Dana", tenant="demo", tz="Asia/Shanghai", clock=clock, encoder=encoder, model=""
    )


def play(zs: Zhongshu) -> Iterator[Event]:
    zs.allow(channel="payments")
    replay = zs.replay()
    for line in files(__name__).joinpath("week.jsonl").read_text(encoding="utf-8").splitlines():
        yield from replay.feed(Fact.model_validate_json(line))
    yield from replay.run_on(END)
