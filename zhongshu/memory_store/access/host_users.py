"""A host app's users. Each id is an account, and its name starts with `user:`, as no team name does."""

from collections.abc import Iterable

import sqlalchemy as sa

from zhongshu.memory_store.judging import context
from zhongshu.memory_store.knowledge.people import readers
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.tables.core import facts, items
from zhongshu.memory_store.tables.people import accounts, people
from zhongshu.policy.audience import USER, is_reserved
from zhongshu.policy.people import identity
from zhongshu.state.base import Audience, short_hash
from zhongshu.state.errors import InputError
from zhongshu.state.facts import Principal, StoredFact
from zhongshu.state.people import Account, Person, person_id
from zhongshu.state.tenants import Tenant

_DEBTORS = (
    sa.select(items.c.who)
    .where(where(items), items.c.audience.is_not(None), items.c.who.is_not(None))
    .distinct()
)
_SENDER_ID = sa.select(people.c.name, people.c.sender_id).where(where(people, "id"))
_ORIGINS = sa.select(accounts.c.origin).where(where(accounts, "person"), accounts.c.active)
# A host's turns, the orders that admit its users, and their results name only people who are known already.
# The other Facts are given as ranges of ids, so that the index passes over those.
_BETWEEN = (("", "chat:"), ("chat;", "command:"), ("command;", "result:"), ("result;", "\U0010ffff"))


def name_of(tx: Tx, user: str) -> str | None:
    account = tx.get(Account, Account.id_of(USER + user))
    return account.person if account and account.active else None


def free_name(tx: Tx, tenant: Tenant, user: str) -> str:
    """`user:ID`. Names ignore case and ids do not, so it gets a suffix if it is in use."""
    if not is_reserved(tenant, user) and _has_only_talked_here(tx, user):
        return user
    ranges = ((facts.c.id >= start, facts.c.id < end) for start, end in _BETWEEN)
    shown = (name for within in ranges for name in readers(tx, *within))
    taken = {name.casefold() for name in (*context.known_names(tx, ()), *shown, *tx.run(_DEBTORS).scalars())}
    name, attempt = USER + user, 0
    while name.casefold() in taken or tx.get(Person, person_id(name)) or name != name.strip():
        name, attempt = f"{USER}{user.strip()} ({short_hash(user, attempt, length=4)})", attempt + 1
    return name


def _has_only_talked_here(tx: Tx, user: str) -> bool:
    """Before 0.3.0 a user had no account. If nobody else has used the name, what it holds is theirs."""
    person = tx.get(Person, person_id(user))
    if person is None or person.sender_id or person.merged:
        return False
    is_turn, said = facts.c.id.startswith("chat:"), facts.c.kind == "message"
    spoken = tx.run(sa.select(facts.c.sender, is_turn.label("turn")).where(where(facts), said).distinct())
    uses = {(row.sender, bool(row.turn)) for row in spoken if row.sender.casefold() == user.casefold()}
    return uses == {(user, True)} and user.casefold() not in readers(tx, ~is_turn, said)


def among(tx: Tx, names: Iterable[str]) -> set[str]:
    """Those of the names that belong to a host's user whom the owner has linked to nobody."""
    return {
        name
        for name in set(names)
        for spelt, sender_id in tx.plain(_SENDER_ID, id=person_id(name))
        if (sender_id or "").startswith(USER)
        and all(origin == "self_report" for (origin,) in tx.plain(_ORIGINS, person=spelt))
    }


def as_viewers(tx: Tx, given: Iterable[str]) -> tuple[str, ...]:
    """A user's exact id means that user. No other spelling does, and an unknown `user:ID` is a stranger."""
    users = {name: name_of(tx, name.removeprefix(USER)) or name_of(tx, name) for name in given}
    exact = {person.name for person in tx.find(Person, id=tuple(map(person_id, users)))}
    alike = among(tx, users.keys() - exact)
    return tuple(user or (_namesake(name) if name in alike else name) for name, user in users.items())


def one_meant(tx: Tx, given: str) -> str:
    """As `as_viewers`, but a bare id that is also someone's name in the team is refused."""
    (name,) = as_viewers(tx, [given])
    other = context.known_names(tx).get(given.casefold(), name)
    if other != name and name_of(tx, given) and not given.startswith(USER):
        raise InputError(
            f"{given!r} is both a user of the host app and someone in the team: "
            f"name the user as {USER}{given}, or give the other's id, {person_id(other)}"
        )
    return name


def kept_apart(tx: Tx, fact: StoredFact, principal: Principal) -> StoredFact:
    """A name in a Fact that only spells like a host's user is someone else. The principal's are verified."""
    named = {fact.sender, *(fact.audience or ())} - set(principal.audience or ())
    if principal.role == "member" or fact.sender_id:
        named.discard(fact.sender)
    alike = among(tx, named)
    if not alike:
        return fact
    audience: Audience = fact.audience and tuple(_namesake(n) if n in alike else n for n in fact.audience)
    sender = _namesake(fact.sender) if fact.sender in alike else fact.sender
    data = fact.data | {identity.SHOWN_AS: fact.sender} if fact.sender in alike else fact.data
    return fact.model_copy(update={"sender": sender, "audience": audience, "data": data})


def _namesake(name: str) -> str:
    return identity.namesake(name, "chat")
