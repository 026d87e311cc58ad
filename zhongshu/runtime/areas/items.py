"""Previews of undo, the Workspace, and standing permission to nudge."""

from typing import Literal

from zhongshu.memory_store.judging import workspace
from zhongshu.policy.facts import stamping
from zhongshu.runtime.context import CallContext
from zhongshu.services import commands, intake
from zhongshu.services.env import Job
from zhongshu.state.actions import Permission
from zhongshu.state.commands.inbox import SetPermission
from zhongshu.state.commands.items import Redo, Undo
from zhongshu.state.errors import InputError
from zhongshu.state.items import Workspace
from zhongshu.state.records import Language


def refresh_workspace_cache(ctx: CallContext) -> Workspace:
    with ctx.read() as tx:
        return workspace.derive(tx)


def preview(
    ctx: CallContext, verb: Literal["undo", "redo"], record_or_fact: str, language: Language = "en"
) -> str:
    """What `undo` or `redo` would do. It writes nothing, and is refused as they would be."""
    from zhongshu.nodes.concern.by_hand import undo

    command = commands.prepared(ctx, {"undo": Undo, "redo": Redo}[verb](record_or_fact))
    fact = stamping.internal_fact(
        ctx.tenant, "command:", "command", command.as_order(), ctx.now(), ctx.env.principal
    )
    with ctx.read() as tx:
        job = Job(ctx.env, tx, intake.case_of(ctx.env, tx, fact))
        return undo.described(job, type(command).handler(job, command), language)


def allow(ctx: CallContext, person: str | None = None, *, channel: str | None = None) -> Permission:
    """Let the assistant nudge one person, or anyone about one channel's items, without asking."""
    return _permit(ctx, person, channel, active=True)


def revoke(ctx: CallContext, person: str | None = None, *, channel: str | None = None) -> Permission:
    return _permit(ctx, person, channel, active=False)


def _permit(ctx: CallContext, person: str | None, channel: str | None, *, active: bool) -> Permission:
    if bool(person) == bool(channel):
        raise InputError("name either a person or a channel")
    return ctx.run(SetPermission("person" if person else "channel", person or channel or "", active))
