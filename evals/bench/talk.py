"""A team's chat for benchmarks. No message repeats, because the encoder remembers what it has seen."""

import random
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from evals.bench.recall import PEOPLE, TEAMS, THINGS
from zhongshu.state.base import short_hash

_SHARES = {"chat": 70, "promise": 10, "ask": 5, "progress": 5, "done": 10}
_WORDS = {
    "chat": (
        "ha, the {thing} thread has {number} replies already",
        "does anyone know why the {thing} page is so green today? row {number} looks odd",
        "thanks {other}, that explains the {number} on the {thing} slide",
        "lunch at the noodle place? they have {number} reviews now",
        "哈哈，{thing}那个群都 {number} 条消息了",
        "今天地铁好挤，排了 {number} 秒才上去",
    ),
    "promise": ("I'll send the {thing} draft {number} by Friday", "{thing} {number} 我明天下班前改完发你"),
    "ask": (
        "{other}, can you review the {thing} change {number} by Thursday?",
        "{other}，麻烦周三前把{thing} {number} 看一下",
    ),
    "progress": ("halfway through {thing} {number}, still on it", "{thing} {number} 做了一半，还在弄"),
    "done": ("{thing} {number} is done, just sent it over", "{thing} {number} 已经弄完发你了"),
}


class Said(NamedTuple):
    act: str
    channel: str
    sender: str
    text: str
    at: str = ""

    def as_fact(self, at: datetime) -> dict[str, str]:
        said = {"channel": self.channel, "sender": self.sender, "text": self.text}
        return {"id": short_hash(*self), "at": self.at or at.isoformat(), **said}


def messages(seed: int, *acts: str) -> Iterator[Said]:
    """Seven in ten are ordinary talk. The rest open work, or bring news of work that was opened."""
    draw, owed = random.Random(seed), []
    acts = acts or tuple(_SHARES)
    for number in range(seed * 1000, 2**31):
        (act,) = draw.choices(acts, [_SHARES[act] for act in acts])
        sender, other = draw.sample(PEOPLE, 2)
        channel, thing = draw.choice(TEAMS), f"{draw.choice(TEAMS)} {draw.choice(THINGS)}"
        if act in ("promise", "ask"):
            owed.append((other if act == "ask" else sender, channel, thing, number))
        elif act != "chat":
            if not owed:
                continue
            sender, channel, thing, number = owed.pop(0) if act == "done" else owed[-1]
        text = draw.choice(_WORDS[act]).format(thing=thing, number=number, other=other)
        yield Said(act, channel, sender, f"{text} ({draw.randrange(99)}%)" if act == "progress" else text)
