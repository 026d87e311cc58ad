"""Whom a run is for. The host says so in the run's context, never a message or a model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from zhongshu.services.env import Env
from zhongshu.state.base import validating
from zhongshu.state.graph import Context

EnvFor = Callable[[Context], Env]
"""The Env of a context's tenant and user."""
_USER_ID = "user_id"
_NOBODY = (None, "", "langgraph-studio-user")
_FLAG, _TENANT = TypeAdapter(bool), TypeAdapter[str | None](str | None)


def named_user(context: object, configurable: Mapping[str, Any]) -> Any:
    """The `user_id` of the context, or else of `configurable`. None if neither has one, "" if it is blank."""
    if "assistant_id" in configurable and configurable.get(_USER_ID) in _NOBODY:
        configurable = {}  # LangGraph's server filled it in, and no user of the app has signed in
    given = [one[_USER_ID] for one in (_fields(context, _USER_ID), configurable) if _USER_ID in one]
    return next((one for one in given if one not in (None, "")), "") if given else None


def context_of(env: Env, context: object, configurable: Mapping[str, Any]) -> Context:
    """As a subgraph it is given its parent's context, which may be any object."""
    given = _fields(context, *Context.__annotations__)
    user = given.get("user")
    if user is None and env.principal.role == "owner" and env.principal.account is None:
        user = named_user(context, configurable)
    chosen: Context = {}
    with validating("the run's `tenant` takes a name: "):
        if tenant := _TENANT.validate_python(given.get("tenant")):
            chosen["tenant"] = tenant
    with validating("the run's `dry_run` takes true or false: "):
        if _FLAG.validate_python(given.get("dry_run") or False):
            chosen["dry_run"] = True
    if user is not None:
        chosen["user"] = user
    return chosen


def env_for(env: Env, view: EnvFor, context: Context) -> Env:
    if not context:
        return env
    viewed, dry_run = view(context), context.get("dry_run", False)
    return replace(env, tenant=viewed.tenant, principal=viewed.principal, dry_run=dry_run)


def _fields(context: object, *names: str) -> Mapping[str, Any]:
    if isinstance(context, Mapping):
        return context
    return {name: getattr(context, name) for name in names if hasattr(context, name)}
