"""The console: the owner's pages. They show and pass on, and hold no rules."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from zhongshu.interfaces.console.pages import ROUTERS
from zhongshu.interfaces.console.sessions import Sessions


def mount(app: FastAPI) -> None:
    """Add the pages. `app.state.guard` turns a token into a view of the Zhongshu object."""
    app.state.sessions = Sessions()
    app.mount("/static", StaticFiles(packages=[(__name__, "static")]))
    for router in ROUTERS:
        app.include_router(router, include_in_schema=False)
