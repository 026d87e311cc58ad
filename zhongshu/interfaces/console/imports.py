"""Reading an uploaded chat in the background, so that a page can show how far it has got."""

import logging
import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import IO, Literal

from zhongshu.connectors.files.chats.stamps import NoStartError
from zhongshu.connectors.files.importing import Import
from zhongshu.connectors.files.ingesting import Ingested, ingest_file, options_for
from zhongshu.connectors.files.sources import FORMATS
from zhongshu.runtime.zhongshu import Zhongshu
from zhongshu.state.errors import InputError, RefusedError, ZhongshuError
from zhongshu.state.items import Item

MAX_UPLOAD_BYTES = 200 * 2**20
Stage = Literal["opening", "dating", "asking", "judging", "done", "stopped", "failed"]
"""At `dating` and `asking` it waits for the owner: to say when the chat was, and which speaker she is."""
log = logging.getLogger("zhongshu")


class Upload:
    """It is read twice: first for its speakers, because who the owner is changes how a message is judged."""

    def __init__(self, zs: Zhongshu, name: str, content: IO[bytes], channel: str | None):
        self._zs, self._channel = zs, channel
        self._start: str | None = None
        self._options = options_for(zs, channel=channel)
        self._folder = tempfile.TemporaryDirectory(prefix="zhongshu-")
        # The name tells the format and names the chat.
        self.name = Path(name.replace("\\", "/").replace("\x00", "")).name.lstrip(".")[-60:] or "chat.txt"
        self._path = Path(self._folder.name, self.name)
        with self._path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        self.stage: Stage = "opening"
        self.speakers: Counter[str] = Counter()
        self.read = self.total = 0
        self.result: Ingested | None = None
        self.followed: list[Item] = []
        """The items that were followed before it was read, as they were then."""
        self.failure = ""
        self._stop = threading.Event()
        self._run(self._open)

    @property
    def busy(self) -> bool:
        return self.stage in ("opening", "judging")

    @property
    def is_unknown(self) -> bool:
        """It is of no format that can be read."""
        return FORMATS in self.failure

    @property
    def waits(self) -> bool:
        return self.stage in ("dating", "asking")

    def date(self, start: str) -> None:
        if self.stage == "dating":
            self._options = options_for(self._zs, start=start, channel=self._channel)
            self._start, self.stage = start, "opening"
            self._run(self._open)

    def judge(self) -> None:
        if self.stage == "asking":
            self.stage = "judging"
            self._run(self._judge)

    def stop(self) -> None:
        """What has been judged stays. The same file goes on from there."""
        self._stop.set()
        self._thread.join()
        self._folder.cleanup()
        if self.waits:
            self.stage = "stopped"

    def _run(self, step: Callable[[], None]) -> None:
        self._thread = threading.Thread(
            target=self._guarded, args=[step], name="zhongshu-import", daemon=True
        )
        self._thread.start()

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:  # noqa: BLE001 - the page would otherwise wait for ever
            if not self._start and any(isinstance(one, NoStartError) for one in (error, error.__cause__)):
                self.stage = "dating"
                return
            log.warning("an import failed with %s", type(error).__name__)
            self.failure = str(error) if isinstance(error, ZhongshuError) else type(error).__name__
            self.stage = "failed"
        if self.stage in ("done", "stopped", "failed"):
            self._folder.cleanup()

    def _open(self) -> None:
        errors: list[str] = []
        self.total, self.speakers = 0, Counter()
        for _, fact in Import(self._options, errors.append).facts(self._path):
            if self._stop.is_set():
                self.stage = "stopped"
                return
            self.total += 1
            if fact.kind == "message":
                self.speakers[fact.sender] += 1
        if not self.total:
            raise InputError(errors[0]) if errors else InputError("it holds no messages")
        if self.speakers and not any(map(self._zs.tenant.is_owner, self.speakers)):
            self.stage = "asking"
        else:
            self.stage = "judging"
            self._judge()

    def _judge(self) -> None:
        def go_on(read: int) -> bool:
            self.read = read
            return not self._stop.is_set()

        self.followed = [item for item in self._zs.items() if item.state != "watching"]
        self.result = ingest_file(self._zs, self._path, start=self._start, channel=self._channel, go_on=go_on)
        self.stage = "stopped" if self._stop.is_set() else "done"


class Imports:
    """Each tenant's latest upload."""

    def __init__(self) -> None:
        self._latest: dict[str, Upload] = {}
        self._lock = threading.Lock()

    def of(self, zs: Zhongshu) -> Upload | None:
        return self._latest.get(zs.access.tenant_name)

    def begin(self, zs: Zhongshu, name: str, content: IO[bytes], channel: str | None) -> None:
        with self._lock:
            if earlier := self.of(zs):
                if earlier.busy:
                    raise RefusedError("another file is still being read")
                earlier.stop()
            self._latest[zs.access.tenant_name] = Upload(zs, name, content, channel)

    def close(self) -> None:
        for upload in self._latest.values():
            upload.stop()
