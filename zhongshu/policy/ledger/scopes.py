"""Scopes nest by their names: `pay` covers `pay/api`, and `general` covers all."""

from zhongshu.state.errors import InputError
from zhongshu.state.facts import StoredFact
from zhongshu.state.ledger import EVERYWHERE

MAX_SCOPE = 200


def named(given: str) -> str:
    if len(given) > MAX_SCOPE:
        raise InputError(f"a scope takes at most {MAX_SCOPE} characters")
    parts = (" ".join(part.split()) for part in given.casefold().lstrip("#").split("/"))
    return "/".join(filter(None, parts)) or EVERYWHERE


def spoken_in(fact: StoredFact) -> str:
    """A channel is a scope. A private word with the assistant names none."""
    return EVERYWHERE if fact.direct else named(fact.channel)


def covers(outer: str, inner: str) -> bool:
    return outer in (EVERYWHERE, inner) or inner.startswith(f"{outer}/")


def overlap(one: str, other: str) -> bool:
    return covers(one, other) or covers(other, one)


def depth(scope: str) -> int:
    return 0 if scope == EVERYWHERE else scope.count("/") + 1
