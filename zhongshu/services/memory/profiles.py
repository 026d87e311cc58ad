"""Reading one person's profile. It costs the same however many others have one, and nothing is cached."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.search import rows
from zhongshu.policy.search import terms
from zhongshu.services.env import Env
from zhongshu.services.search import indexing
from zhongshu.state.profiles import Statement
from zhongshu.state.tenants import Tenant

if TYPE_CHECKING:
    from zhongshu.perception.local.weights import Floats

SHARED_WORD = 0.1
"""What a word of the request adds to the one statement that has it. Several that have it share that."""


def filed_as(tenant: Tenant, name: str) -> str:
    return tenant.owners[0] if tenant.is_owner(name) else name


def held_by(tx: Tx, tenant: Tenant, name: str) -> list[Statement]:
    """In the order in which they were last said."""
    found = tx.find(Statement, person=tenant.owners if tenant.is_owner(name) else name)
    return sorted((one for one in found if one.active), key=lambda one: one.updated_at)


def ranked(env: Env, tx: Tx, held: Sequence[Statement], request: str) -> list[tuple[Statement, float]]:
    """By how much each bears on the request, the most first."""
    from zhongshu.perception.profiles import bearing

    if not held:
        return []
    asked, said = _vectors(env, tx, held, request)
    weights = bearing.shipped()
    fits = len(asked) == len(weights["map"])
    scores = bearing.scores(asked[None], said, weights)[0] if fits else said @ asked
    return _best_first(held, scores + SHARED_WORD * _shared_words(held, request))


def alike(env: Env, tx: Tx, held: Sequence[Statement], text: str) -> list[tuple[Statement, float]]:
    """By how nearly each is on the text's subject, the nearest first."""
    if not held:
        return []
    asked, said = _vectors(env, tx, held, text)
    return _best_first(held, said @ asked + SHARED_WORD * _shared_words(held, text))


def _best_first(held: Sequence[Statement], scores: "Floats") -> list[tuple[Statement, float]]:
    return sorted(zip(held, scores.tolist(), strict=True), key=lambda pair: -pair[1])


def _shared_words(held: Sequence[Statement], text: str) -> "Floats":
    import numpy as np

    wanted, theirs = {*terms.of(text)}, [{*terms.of(one.text)} for one in held]
    has = np.array([[word in words for word in wanted] for words in theirs], np.float32)
    shares: Floats = (has / np.maximum(has.sum(axis=0), 1)).sum(axis=1)
    return np.minimum(shares, 2)


def _vectors(env: Env, tx: Tx, held: Sequence[Statement], text: str) -> tuple["Floats", "Floats"]:
    """The text's, and a row a statement. One that is unsaved, or another encoder's, is embedded now."""
    import numpy as np

    from zhongshu.perception.profiles.bearing import unit

    asked, stored = indexing.embed(env, text), rows.vectors_of(tx, [one.id for one in held])
    usable = {key: vector for key, vector in stored.items() if vector.model == asked.model}
    vectors = [asked, *(usable.get(one.id) or indexing.embed(env, one.text) for one in held)]
    table = unit(np.array([np.frombuffer(vector.data, np.int8) for vector in vectors], np.float32))
    return table[0], table[1:]
