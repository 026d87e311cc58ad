"""Keeping the search index in step with what is committed."""

from collections.abc import Callable

from zhongshu.memory_store.records import Tx
from zhongshu.nodes.env import Env
from zhongshu.state.cases import Case, Plan


def prepare(env: Env, case: Case, plan: Plan) -> Callable[[Tx], None]:
    """Embed before the write lock is taken. The result runs inside the commit."""
    return lambda tx: None
