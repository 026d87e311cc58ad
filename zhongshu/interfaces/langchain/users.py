"""Whom an agent is talking with. The host says, never the model or a message."""

from collections.abc import Callable
from typing import Any

from zhongshu.state.errors import InputError

User = str | Callable[[Any], str]
"""A name, or a function from the run's `context` to one."""


def name_of(user: User, context: Any) -> str:
    """A missing name is an error, so that a stranger never gets the owner's view."""
    name = user(context) if callable(user) else user
    if not (isinstance(name, str) and name.strip()):
        raise InputError(f"`user` must give the name of whoever is talking, and gave {name!r}")
    return name.strip()
