"""Opening a zip without trusting it. Nothing is ever unpacked to disk."""

import zipfile
from pathlib import Path

from zhongshu.state.errors import InputError

MAX_MEMBERS = 500_000
MAX_UNPACKED = 4 * 2**30
MAX_RATIO = 200
MAX_SHARED_STRINGS = 256 * 2**20
"""A workbook's texts are held in memory together."""


def opened(path: Path) -> zipfile.ZipFile:
    """zipfile reads no more of a member than its header declares, so those sizes are a real limit."""
    archive = zipfile.ZipFile(path)
    if fault := _fault(archive.infolist(), path.stat().st_size):
        archive.close()
        raise InputError(fault)
    return archive


def _fault(members: list[zipfile.ZipInfo], size: int) -> str | None:
    unpacked = sum(member.file_size for member in members)
    if len(members) > MAX_MEMBERS:
        return f"it holds more than {MAX_MEMBERS:,} files"
    if unpacked > MAX_UNPACKED:
        return f"it unpacks to more than {MAX_UNPACKED >> 30} GB; split it"
    if unpacked > max(size * MAX_RATIO, 2**24):
        return f"it unpacks to more than {MAX_RATIO} times its size, as a zip bomb does"
    if any(member.flag_bits & 1 for member in members):
        return "it has a password; unpack it first"
    if any(m.filename.endswith("sharedStrings.xml") and m.file_size > MAX_SHARED_STRINGS for m in members):
        return f"it holds more than {MAX_SHARED_STRINGS >> 20} MB of text; save it as CSV"
    return None
