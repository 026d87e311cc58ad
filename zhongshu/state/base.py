"""What every domain model shares."""

import base64
import hashlib
from datetime import datetime, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

Audience = tuple[str, ...] | None
"""The people who may see something. None is the whole tenant."""


class Model(BaseModel):
    # Validators are built on first use, so a command pays only for the models that it touches.
    model_config = ConfigDict(frozen=True, defer_build=True)


def digest(*parts: object, length: int = 8) -> str:
    raw = hashlib.sha256("\x1f".join(map(str, parts)).encode()).digest()
    return base64.b32encode(raw)[:length].decode().lower()


def zone_name(moment: datetime) -> str:
    """An IANA name when the time carries one, else its offset, such as `+0800`."""
    return moment.tzinfo.key if isinstance(moment.tzinfo, ZoneInfo) else moment.strftime("%z")


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo:
    offset = datetime.strptime(name, "%z").tzinfo if name.startswith(("+", "-")) else None
    return offset or ZoneInfo(name)
