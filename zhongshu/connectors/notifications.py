"""One-way messages through Apprise: DingTalk, WeCom, e-mail and the rest."""

import logging
import re

from apprise import Apprise, AppriseAsset, NotifyFormat
from pydantic import SecretStr

from zhongshu.connectors.chat.platform import ChannelError, Message

# Apprise says only that a send failed. Its debug log says how, and goes no further: it holds the URLs.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False
_NEVER_ARRIVED = re.compile(r"error=429|Connection refused|Failed to establish|Failed to resolve", re.I)
_MAY_HAVE_ARRIVED = re.compile(r"error=5\d\d|connection error|socket exception|timed out", re.I)


def services(urls: SecretStr) -> Apprise:
    found = Apprise(asset=AppriseAsset(app_id="Zhongshu", app_desc="Zhongshu", secure_logging=True))
    if not found.add(urls.get_secret_value()) or not len(found):
        raise ChannelError("failed", "Apprise cannot read one of the URLs; see docs/notifications.md")
    return found


def send(urls: SecretStr, timeout: float, message: Message) -> None:
    """It counts as sent if any of the URLs took it, since trying again would repeat it there."""
    notify = services(urls).notify
    with notify(
        message.text, body_format=NotifyFormat.TEXT, timeout=timeout, log_level=logging.DEBUG
    ) as result:
        if result.success_count:
            return
        names = ", ".join(str(service.name) for service in result)
        logs = ["\n".join(entry.message for entry in service.logs()) for service in result]
        doubtful = any(_MAY_HAVE_ARRIVED.search(log) and not _NEVER_ARRIVED.search(log) for log in logs)
        if doubtful or result.timeout_count:
            raise ChannelError("unknown", f"{names} gave no clear answer")
        if any(map(_NEVER_ARRIVED.search, logs)):
            raise ChannelError("retry", f"{names} cannot be reached, or is busy")
        raise ChannelError("failed", f"{names} refused the message; check the key in its URL")
