"""A host's duties to one of its users: to hand over what is held on them, and to erase it."""

from collections import defaultdict
from typing import Any

from zhongshu.memory_store.access import host_users
from zhongshu.memory_store.provenance import journal
from zhongshu.policy.audience import USER, may_see
from zhongshu.runtime.areas import ownership
from zhongshu.runtime.areas.tenancy import UserId
from zhongshu.runtime.areas.values import UserValues
from zhongshu.runtime.context import CallContext
from zhongshu.runtime.purge import purge
from zhongshu.state.commands.facts import Forget
from zhongshu.state.commands.profiles import ForgetStatement
from zhongshu.state.errors import NotFoundError
from zhongshu.state.items import Item
from zhongshu.state.people import Account, Person
from zhongshu.state.profiles import Statement, UserData
from zhongshu.state.tenants.ownership import Erasure
from zhongshu.state.verdicts import Verdict


def export_user(ctx: CallContext, user: UserId) -> UserData:
    """What `forget_user` would erase, and what they owe, as far as they may see it."""
    from zhongshu.nodes.memory.forgetting import scope_of

    name, tenant = _name_of(ctx, user, "export"), ctx.tenant
    with ctx.read() as tx:
        scope = scope_of(tx, tenant, Forget(person=name))
        held = scope.citing | scope.records | {item.id: item for item in tx.find(Item, who=name)}
        theirs = [record for record in held.values() if may_see(tenant, (name,), record.audience)]
        changes = [c for one in theirs if isinstance(one, Statement) for c in journal.find(tx, record=one.id)]
    records: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for record in sorted(theirs, key=lambda record: record.created_at):
        records[record.KIND].append(record.model_dump(mode="json"))
    said = sorted(scope.facts.values(), key=lambda fact: fact.at)
    return UserData(
        user=str(user),
        tenant=tenant.name,
        exported_at=ctx.now(),
        facts=[fact.model_dump(mode="json") for fact in said if may_see(tenant, (name,), fact.audience)],
        records=records,
        replaced=[change.before for change in changes if change.before],
        values=[value for value, _ in UserValues(ctx).search(str(user))],
    )


def forget_user(ctx: CallContext, user: UserId, *, preview: bool = False) -> Erasure:
    """`forget_person` by the host's own id, which can mean nobody else."""
    _name_of(ctx, user, "erase")
    held = export_user(ctx, user)
    erasure = ownership.forget_person(ctx, f"{USER}{user}", preview=preview)
    # A mere look at a user stores their id. With nothing else here, the host may have the wrong tenant.
    if not (held.facts or held.values or held.records.keys() - {Person.KIND, Account.KIND}):
        raise _nothing_held(ctx, user)
    return erasure


def _name_of(ctx: CallContext, user: UserId, purpose: str) -> str:
    ctx.only_owner(purpose)
    with ctx.read() as tx:
        if name := host_users.name_of(tx, str(user)):
            return name
    raise _nothing_held(ctx, user)


def _nothing_held(ctx: CallContext, user: UserId) -> NotFoundError:
    return NotFoundError(f"nothing is held on {str(user)!r} in the tenant {ctx.env.tenant!r}")


def forget_statement(ctx: CallContext, id: str) -> Verdict:
    """Erase one of the caller's statements, with its earlier wordings and the turns that said them."""
    verdict = ctx.run(ForgetStatement(id))
    purge(ctx.engine)
    return verdict
