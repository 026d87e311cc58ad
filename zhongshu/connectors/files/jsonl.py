"""JSON Lines: one Fact a line."""

import json
from collections.abc import Iterator
from typing import IO

from zhongshu.state.errors import InputError
from zhongshu.state.facts import MAX_FACT_BYTES, Fact, parse_fact


def read(stream: IO[bytes]) -> Iterator[tuple[int, Fact | InputError]]:
    """Each line's number, with its Fact or what is wrong with it. It streams, and blank lines are skipped."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_FACT_BYTES + 1), b""), 1):
        if len(line) > MAX_FACT_BYTES:
            while line and not line.endswith(b"\n"):
                line = stream.readline(MAX_FACT_BYTES)
            yield number, InputError(f"it is longer than {MAX_FACT_BYTES // 1024} KB")
        elif line.strip():
            yield number, _parsed(line)


def _parsed(line: bytes) -> Fact | InputError:
    try:
        given = json.loads(line.decode("utf-8-sig"))
        return parse_fact(given) if isinstance(given, dict) else InputError("it is not a JSON object")
    except UnicodeDecodeError:
        return InputError("it is not UTF-8")
    except json.JSONDecodeError as error:
        return InputError(f"it is not JSON: {error.msg} at column {error.colno}")
    except RecursionError:
        return InputError("it is nested too deeply")
    except InputError as error:
        return error
