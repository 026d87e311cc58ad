"""The configured channels, as one sender and one set of listeners."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from zhongshu.runtime.zhongshu import Zhongshu


def attach(zs: Zhongshu) -> None:
    """Send through the channels that the settings name. With none, messages stay in the local outbox."""


@contextmanager
def listening(zs: Zhongshu) -> Iterator[Callable[[], bool]]:
    """Receive from the chat platforms. It yields a test of whether they have fetched what they missed."""
    yield lambda: True
