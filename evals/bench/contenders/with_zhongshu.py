"""Zhongshu, through its Python API."""

import sys
import uuid
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from langchain.agents import create_agent
from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import HumanMessage
from langchain_core.runnables import Runnable

from evals.bench import filling, talk
from evals.bench.contenders.serving import TOKENS, known_vectors, serve, show
from zhongshu.interfaces.langchain import ZhongshuMiddleware, zhongshu_hook

known = {text: np.array([vector], np.float32) for text, vector in known_vectors().items()}
zs = filling.opened(Path(sys.argv[1], "z.db"))
real = zs.engine.env.encoder()


class Embedded:
    name = real.name

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return known[texts[0]] if texts[0] in known else real.embed(texts)


def search(query: str) -> None:
    assert len(zs.recall(query, limit=10)) == 10


def search_and_count(query: str) -> None:
    search(query)
    zs.engine.env.store.deferred.run("")


class Host(SimpleChatModel):
    """The host's model. Its answers differ, because the encoder remembers what it has seen."""

    _llm_type = "host"

    def _call(self, messages: list[HumanMessage], *_: object, **__: object) -> str:
        show(messages[-1].text)
        return f"Here are a few ideas that should suit you, starting with number {uuid.uuid4().int % 10**6}."


def turn(said: dict[str, str]) -> None:
    message = HumanMessage(said["text"], id=uuid.uuid4().hex)
    (told,) = hook.invoke([message], {"configurable": {"user_id": said["sender"]}})
    show(told.text.removesuffix(said["text"]))


def ask(agent: Runnable, said: dict[str, str]) -> None:
    agent.invoke({"messages": [("user", said["text"])]}, {"configurable": {"user_id": said["sender"]}})


zs._context = zs._context.with_env(encoder=Embedded)
hook = zhongshu_hook(zs, tokens=TOKENS)
with zs:
    serve(
        fill=lambda texts: filling.entries(zs, len(texts)),
        history=lambda sizes: filling.history(zs, *sizes),
        add=lambda said: filling.hear(zs, talk.Said(**said)),
        remember=lambda said: zs.remember(said["text"]),
        search=search,
        search_and_count=search_and_count,
        turn=turn,
        search_history=zs.search,
        export=lambda name: zs.export(Path(sys.argv[1], name)),
        forget_person=zs.forget_person,
        bare_turn=partial(ask, create_agent(Host())),
        agent_turn=partial(ask, create_agent(Host(), middleware=[ZhongshuMiddleware(zs, tokens=TOKENS)])),
    )
