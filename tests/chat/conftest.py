import os
import socket
from contextlib import contextmanager

import pytest

from tests.chat.loopback import until
from tests.chat.services import Feishu, Slack
from zhongshu.connectors import channels
from zhongshu.connectors.chat import desk, listener
from zhongshu.connectors.settings import ChannelSettings


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Should an SDK fall back on its own address, the test fails before anything leaves."""
    resolve, outside = socket.getaddrinfo, []

    def guarded(host, *args, **options):
        if host != "127.0.0.1":
            outside.append(host)
            raise OSError(f"{host} is not loopback")
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(listener, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(desk, "PATIENCE", 60)  # no test may depend on the machine's speed
    yield
    assert outside == []


def connected(kind, team):
    chat = kind(team)
    settings = ChannelSettings.load(**chat.settings)
    channels.attach(team.zs, settings)
    team.zs.configure(shadow=False)

    @contextmanager
    def listening():
        with channels.listening(team.zs, settings) as caught_up:
            until(caught_up)
            yield
        chat.socket = None

    chat.listening = listening
    yield chat
    chat.close()


@pytest.fixture(params=[Slack, Feishu], ids=["slack", "feishu"])
def chat(request, team):
    yield from connected(request.param, team)


@pytest.fixture
def slack(team):
    yield from connected(Slack, team)


@pytest.fixture
def feishu(team):
    yield from connected(Feishu, team)
