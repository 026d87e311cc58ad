"""Putting the application together."""

from collections.abc import Collection
from importlib.metadata import version

from fastapi import FastAPI

from zhongshu.interfaces import console
from zhongshu.interfaces.http import errors
from zhongshu.interfaces.http.gate import REQUESTS_A_MINUTE, Gate
from zhongshu.interfaces.http.guard import Guard
from zhongshu.runtime.zhongshu import Zhongshu


def create_app(zs: Zhongshu, *, hosts: Collection[str] = (), rate_limit: int = REQUESTS_A_MINUTE) -> FastAPI:
    """`hosts` are the names that it goes by besides localhost. It needs a Pump beside it, as `serve` runs."""
    # The stock documentation pages load their scripts from a CDN.
    app = FastAPI(title="Zhongshu", version=version("zhongshu"), docs_url=None, redoc_url=None)
    app.state.guard = Guard(zs)
    app.add_middleware(Gate, guard=app.state.guard, hosts=hosts, rate_limit=rate_limit)
    for kind in errors.HANDLED:
        app.add_exception_handler(kind, errors.answer_to)
    app.get("/healthz")(lambda: {"status": "ok"})
    console.mount(app)
    return app
