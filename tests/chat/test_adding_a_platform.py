"""The contributors' page, followed to the letter. Only the imaginary service's SDK is supplied here."""

import re
import sys
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest

from tests.chat.loopback import until
from tests.chat.test_receiving import said
from tests.support import at
from zhongshu import connectors
from zhongshu.connectors import channels
from zhongshu.connectors.chat import catch_up

PAGE = Path(__file__).parents[2] / "docs/contributing.md"


class RateLimitedError(Exception):
    seconds = "5"


class Acme:
    def __init__(self):
        self.history, self.posts, self.listener, self.throttle = [], [], None, False

    def call(self, method, **args):
        if self.throttle and method == "history":
            self.throttle = False
            raise RateLimitedError
        if method == "post":
            return self.posts.append(args)
        if method == "history":
            return [message for message in self.history if message["at"] >= args["since"]]
        return ["ops"] if method == "rooms" else args["user"].title()

    @contextmanager
    def listen(self, on_message):
        self.listener = on_message
        yield SimpleNamespace(is_open=lambda: True)

    def say(self, user, text, when):
        self.history.append({"id": len(self.history), "room": "ops", "user": user, "text": text, "at": when})
        return self.history[-1]


@pytest.fixture
def acme(tmp_path, monkeypatch):
    files = re.findall(
        r"```python\n# zhongshu/connectors/(acme/\S+)\n(.*?)```", PAGE.read_text("utf-8"), re.S
    )
    (root := tmp_path / "connectors").joinpath("acme").mkdir(parents=True)
    for name, code in [("acme/__init__.py", ""), *files]:
        (root / name).write_text(code, "utf-8")
    monkeypatch.setattr(connectors, "__path__", [*connectors.__path__, str(root)])
    service, sdk = Acme(), ModuleType("acme_chat")
    vars(sdk).update(
        Client=lambda token: service, RateLimitedError=RateLimitedError, __spec__=SimpleNamespace()
    )
    monkeypatch.setitem(sys.modules, "acme_chat", sdk)
    monkeypatch.setattr(catch_up, "pause", lambda *_: None)
    yield service
    for name in [name for name in sys.modules if name.startswith("zhongshu.connectors.acme")]:
        del sys.modules[name]


def test_init_and_doctor_know_it(acme, cli, tmp_path):
    assert "--acme," in cli("init", "--acmee", code=1).stderr
    cli("init", "--acme", stdin="key-1\ndana\n")
    assert "ZHONGSHU_ACME_TOKEN" in (tmp_path / ".env").read_text()
    checks = {check["name"]: check for check in cli.json("doctor", "--send")}
    assert "the owner is Dana" in checks["acme"]["detail"]
    assert [post["to"] for post in acme.posts] == ["dana"]


def test_it_is_read_caught_up_and_answered(acme, team, monkeypatch):
    monkeypatch.setenv("ZHONGSHU_ACME_TOKEN", "key-1")
    monkeypatch.setenv("ZHONGSHU_ACME_OWNER", "dana")
    channels.attach(team.zs)
    with channels.listening(team.zs) as caught_up:
        until(caught_up)
        acme.listener(acme.say("sam", "morning", team.now))
    acme.say("dana", "zhongshu, what is still open?", at("03-16 10:59"))
    team.now, acme.throttle = at("03-16 11:00"), True
    with channels.listening(team.zs) as caught_up:
        until(caught_up)
    team.tick()
    assert [(fact.sender, fact.authority) for fact in said(team)] == [("Sam", "member"), ("Dana", "owner")]
    assert [(post["to"], post["thread"]) for post in acme.posts] == [("ops", "1")]
