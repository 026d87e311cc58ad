"""Answers about the caller's own profile."""

from typing import Any

from zhongshu.memory_store.provenance import journal
from zhongshu.services.commands.steps import prepare
from zhongshu.services.memory import profiles
from zhongshu.services.view import View
from zhongshu.state.commands import Command, handles
from zhongshu.state.commands.profiles import KeepStatement, ListStatements, ListStatementVersions
from zhongshu.state.profiles import Statement


@handles
def statements(view: View, query: ListStatements) -> list[Statement]:
    viewers = view.viewers()
    if not viewers or len(viewers) > 1:
        return []
    with view.read() as tx:
        held = profiles.held_by(tx, view.env.tenant_in(tx), viewers[0])
        return [one for one, _ in profiles.ranked(view.env, tx, held, query.about)] if query.about else held


@handles
def versions(view: View, query: ListStatementVersions) -> list[Statement]:
    latest = view.get(Statement, query.id)
    with view.read() as tx:
        earlier = [Statement.model_validate(c.before) for c in journal.find(tx, record=latest.id) if c.before]
    return list({one.text: one for one in (*earlier, latest)}.values())


@prepare.register
def _in_private(command: KeepStatement, view: View) -> Command[Any]:
    return command.replacing(audience=view.viewers())
