"""Two things that Outlook writes and the standard does not allow. icalendar knows its other zone names."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

_LATE_QUOTE = re.compile(r'TZID="([^"\n]{1,100}):(\d{8}T\d{6})"$', re.M)
_LABEL = re.compile(r'TZID="(\((?:UTC|GMT)([+-]\d\d:\d\d)?\) ?([^"\n]{1,100}))"')


def mended(text: str) -> str:
    unfolded = re.sub(r"\n[ \t]", "", text.replace("\r\n", "\n"))
    text = _LATE_QUOTE.sub(r'TZID="\1":\2', "\n".join(line.rstrip() for line in unfolded.split("\n")))
    defined = {name.replace("\\", "") for name in re.findall(r"^TZID:(.*)", text, re.M)}

    def named(match: re.Match[str]) -> str:
        zone = match[1] not in defined and _zone_labelled(match[2] or "+00:00", match[3])
        return f"TZID={zone}" if zone else match[0]

    return _LABEL.sub(named, text)


@lru_cache(maxsize=256)
def _zone_labelled(offset: str, places: str) -> str | None:
    """The zone shown as "(UTC+10:00) Canberra, Melbourne". The offset alone would miss its summer time."""
    windows = WINDOWS_TO_OLSON.get(places.partition(" Time")[0].removesuffix(" Standard") + " Standard Time")
    cities = {city.strip().replace(" ", "_") for city in re.split("[,:]", places)}
    candidates = (
        [windows] if windows else sorted(z for z in available_timezones() if z.rpartition("/")[2] in cities)
    )
    return next((zone for zone in candidates if _standard_offset(zone) == offset), None)


def _standard_offset(zone: str) -> str:
    halves = (datetime(2026, month, 1, tzinfo=ZoneInfo(zone)) for month in (1, 7))
    return min(halves, key=lambda moment: moment.utcoffset() or timedelta()).isoformat()[-6:]
