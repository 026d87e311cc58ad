"""The steps that every command and query takes outside the graph."""

from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch
from typing import Any, TypeVar

from zhongshu.memory_store.records import R, class_of
from zhongshu.services.view import View
from zhongshu.state.commands import Command, Query
from zhongshu.state.commands.facts import Describe
from zhongshu.state.commands.fields import Ref
from zhongshu.state.verdicts import Verdict

T = TypeVar("T")


def ask(view: View, query: Query[T]) -> T:
    query.check_role(view.env.principal.role)
    answer: T = type(query).handler(view.seen_by(query.viewer) if query.viewer is not None else view, query)
    return answer


def prepared(view: View, command: Command[Any]) -> Command[Any]:
    """The command as it is to be stored, with whole ids. Bad input is raised here, and leaves no Fact."""
    command.check_role(view.env.principal.role)
    # Knowing an id gives an agent nothing, since a model may guess one or be told one by anybody.
    strict = view.env.principal.role == "agent"
    refs = {
        name: _completed(view, replace(mark, must_see=True) if strict else mark, getattr(command, name))
        for name, field in type(command).model_fields.items()
        for mark in field.metadata
        if isinstance(mark, Ref) and getattr(command, name) is not None
    }
    return prepare(command.replacing(**refs), view)


def _completed(view: View, ref: Ref, given: str | Sequence[str]) -> object:
    if not isinstance(given, str):
        return tuple(dict.fromkeys(_completed(view, ref, one) for one in given))
    if not ref.kinds:
        return ask(view, Describe(given)).id if ref.must_see else view.full_id(given)
    cls = next((kind for kind in ref.kinds if kind is class_of(given)), ref.kinds[0])
    return (view.get(cls, given) if ref.must_see else view.get_unchecked(cls, given)).id


@singledispatch
def prepare(command: Command[Any], view: View) -> Command[Any]:
    """A command registers here if it has more to check or look up, or stands for another command."""
    return command


@singledispatch
def result_of(command: Command[Any], view: View, verdict: Verdict) -> Any:
    """The verdict, or the record written. A command with any other result registers here."""
    kind = command.result_type()
    return verdict if kind is Verdict else written(view, kind, verdict)


def written(view: View, cls: type[R], verdict: Verdict) -> R:
    """The record of that class among a verdict's outcomes."""
    ids = (outcome.item or outcome.record or "" for outcome in verdict.outcomes)
    return view.get_unchecked(cls, next(i for i in ids if i.startswith(f"{cls.PREFIX}_")))
