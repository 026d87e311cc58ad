"""A server's log: JSON Lines on standard error, without the words of any message."""

import json
import logging
import traceback
from datetime import UTC, datetime

_WORDLESS = ("zhongshu", "uvicorn")
"""Other libraries may quote a payload, so their lines say only where they come from."""


def to_stderr(*, verbose: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("zhongshu").setLevel(logging.INFO if verbose else logging.WARNING)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        safe = record.name.partition(".")[0] in _WORDLESS
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage().strip() if safe else f"{record.funcName}:{record.lineno}",
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Not its message, which may quote what it choked on.
            frames = traceback.extract_tb(error.__traceback__)[-5:]
            line |= {"error": type(error).__name__, "where": [f"{f.filename}:{f.lineno}" for f in frames]}
        return json.dumps(line)
