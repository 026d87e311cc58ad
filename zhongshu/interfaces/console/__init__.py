"""The console: the owner's pages."""

from fastapi import FastAPI


def mount(app: FastAPI) -> None:
    """Add the pages. `app.state.guard` turns a token into a view of the Zhongshu object."""
