"""Storing a Fact, and loading all that is needed to judge it."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from zhongshu.language.text import conversation_language
from zhongshu.memory_store.access import host_users
from zhongshu.memory_store.judging import context, facts, sightings
from zhongshu.memory_store.knowledge import people
from zhongshu.memory_store.records import Tx
from zhongshu.policy.audience import may_see, own_talk
from zhongshu.policy.binding import has_a_part
from zhongshu.policy.facts import editing, stamping
from zhongshu.policy.facts.refs import check_of, refs_of, search_keys
from zhongshu.policy.items import events
from zhongshu.policy.search import word_overlap
from zhongshu.services import history, relays
from zhongshu.services.env import Env
from zhongshu.state.base import Audience
from zhongshu.state.cases import Case
from zhongshu.state.commands.people import AdmitUser
from zhongshu.state.errors import InputError
from zhongshu.state.facts import HOSTED, Fact, Order, Principal, StoredFact
from zhongshu.state.items import SUBJECTS, Item
from zhongshu.state.reading import Candidate, Scene, Turn

SYSTEM = Principal(role="system", name="zhongshu")


def accept(env: Env, fact: Fact, *, live: bool = True, replayed: bool = False) -> StoredFact:
    """Stamp and store it. When this returns, the Fact survives a crash.

    A replay tells nobody of a Fact before its verdict, so the two share one wait for the disk.
    """
    with env.store.write(stamping.tenant_of(fact, env.principal, env.tenant), synced=not replayed) as tx:
        stored = _stamped(env, tx, fact, live=live, replayed=replayed)
        facts.append(tx, stored)
    return stored


def stamped(env: Env, fact: Fact) -> StoredFact:
    """The Fact as `accept` would store it."""
    with env.store.read(stamping.tenant_of(fact, env.principal, env.tenant)) as tx:
        return _stamped(replace(env, dry_run=True), tx, fact, live=True, replayed=False)


def came_from(env: Env, fact: StoredFact) -> bool:
    """Whether this caller may have a stored Fact judged again, and watch."""
    principal = env.principal
    return principal.tenant in (None, fact.tenant) and (
        principal.role == "owner" or fact.principal == principal.stamp
    )


def foreseen(env: Env, rows: Iterable[Fact], tx: Tx, *, live: bool) -> Iterator[StoredFact]:
    """A replay's next rows as they will be stored, without any that is stored, erased or will be refused."""
    for fact in rows:
        if stamping.tenant_of(fact, env.principal, env.tenant) == tx.tenant:
            with suppress(InputError):
                stored = _stamped(env, tx, fact, live=live, replayed=True)
                if not (facts.get(tx, stored.id) or facts.was_erased(tx, stored)):
                    yield stored


def _stamped(env: Env, tx: Tx, fact: Fact, *, live: bool, replayed: bool) -> StoredFact:
    tenant = env.stored_tenant(tx)
    stored = stamping.stamp(fact, env.principal, tenant, env.zone_for(tenant), live=live)
    stored = stored if fact.id else _as_stored_earlier(tx, fact, stored)
    stored = host_users.kept_apart(tx, stored, env.principal)
    stored = stored.model_copy(update={"replayed": replayed})
    stored = people.attributed(tx, tenant, stored, env.principal.account)
    return history.as_edited(tx, stored)


def _as_stored_earlier(tx: Tx, fact: Fact, stored: StoredFact) -> StoredFact:
    """Before 0.3.0 a derived id left out the audience, and a Fact stored then keeps that id."""
    held = facts.get(tx, stamping.derived_id(fact, stored.at)) if stored.audience else None
    same = held and {*(held.audience or ())} - {held.sender} == {*(stored.audience or ())} - {stored.sender}
    return stored.model_copy(update={"id": held.id}) if held and held.audience and same else stored


def accept_order(
    env: Env,
    tenant_name: str,
    kind: str,
    order: Order,
    *,
    fact_id: str | None = None,
    principal: Principal | None = None,
    replayed_at: datetime | None = None,
) -> StoredFact:
    """Store a command, answer, timer or result. It is as private as its subject, or as it says."""
    with env.store.write(tenant_name, synced=replayed_at is None) as tx:
        tenant = env.stored_tenant(tx)
        at = (replayed_at or env.clock()).astimezone(env.zone_for(tenant))
        fact_id = fact_id or f"{kind}:{uuid.uuid4().hex[:16]}"
        stored = stamping.internal_fact(tenant, fact_id, kind, order, at, principal or env.principal)
        subject = tx.any_record(order.subject) or facts.get(tx, order.subject)
        audience = (subject.audience if subject else order.args.get("audience")) or stored.audience
        about = {"audience": audience and tuple(audience), "replayed": replayed_at is not None}
        stored = stored.model_copy(update=about)
        facts.append(tx, stored)
    return stored


def case_of(env: Env, tx: Tx, fact: StoredFact) -> Case:
    tenant, order = env.tenant_in(tx), fact.order
    if fact.sender_id:  # a namesake may have been judged since this Fact was stored
        fact = people.as_now_known(tx, tenant, fact)
    message = Turn(id=fact.id, at=fact.at, channel=fact.channel, sender=fact.sender, text=fact.text)
    aliases = {name.casefold(): name for name in tenant.owners} | context.known_names(tx, _present(tx, fact))
    case = Case(
        fact=fact,
        tenant=tenant,
        now=fact.at if fact.replayed else env.clock().astimezone(fact.at.tzinfo),
        language=conversation_language(str(order.args.get("text") or ""), tenant.owners[0])
        if order
        else "en",
        scene=Scene(message=message),
        aliases=aliases,
        stem=facts.stem(tx, fact.id),
    )
    return case if order else _within_sight(env.principal, _with_scene(tx, case))


def _present(tx: Tx, fact: StoredFact) -> set[str] | None:
    """Who takes part in a conversation that a host runs. None for any other Fact."""
    if fact.order:
        return set() if fact.order.verb == AdmitUser.verb else None
    if not fact.data.get(HOSTED):
        return None
    return {
        fact.sender,
        *(fact.audience or ()),
        *(turn.sender for turn, _ in context.session(tx, fact.channel)),
    }


def _within_sight(principal: Principal, case: Case) -> Case:
    """An agent or a source that drives a run can watch each step, so it is given only what it may see."""
    if principal.role not in ("agent", "source"):
        return case
    seen = [item for item in case.items.values() if may_see(case.tenant, own_talk(principal), item.audience)]
    return with_items(case.model_copy(update={"more_items": False}), seen)


def _with_scene(tx: Tx, case: Case) -> Case:
    fact, tenant = case.fact, case.tenant

    def shared(audience: Audience) -> bool:
        return may_see(tenant, fact.audience, audience)

    # An edit is read in the place of the message that it rewords.
    edited = editing.original_of(fact)
    reply_to = ((edited and facts.get(tx, edited)) or fact).reply_to
    said = (turn for turn, audience in context.session(tx, fact.channel) if shared(audience))
    turns = [turn for turn in said if turn.at <= fact.at and not editing.is_wording_of(edited, turn.id)]
    replied_to = context.turn(tx, reply_to) if reply_to else None
    quoted = replied_to[0] if replied_to and shared(replied_to[1]) else None
    adopted = context.adopted(tx) if history.is_history(fact) else frozenset[str]()
    live_too = bool(adopted) or not history.is_history(fact)
    nearest = context.nearest_items(tx, fact, live_too=live_too) if fact.kind == "message" else []
    named = context.items_naming(tx, sorted(search_keys(fact)))
    if events.reopens(fact):
        named += sightings.closed_items(tx, sorted(search_keys(fact)))
    if quoted and quoted.item and (item := tx.get(Item, quoted.item)) and item.is_open:
        named.append(item)
    # A host's users are strangers to each other, until they speak in the same conversation.
    unknown = set() if fact.data.get(HOSTED) else context.private_names(tx)
    strangers = unknown - {fact.sender, *(turn.sender for turn in turns)}
    scene = Scene(
        message=case.scene.message,
        quoted=quoted,
        turns=tuple(sorted(turns, key=lambda turn: turn.at)[-context.TURNS :]),
        people=tuple(name for name in dict.fromkeys(case.aliases.values()) if name not in strangers),
        aliases={
            alias: name
            for alias, name in case.aliases.items()
            if alias != name.casefold() and name not in strangers
        },
        owners=tenant.owners,
        lessons=tuple(lesson.as_lesson() for lesson in context.lessons(tx) if shared(lesson.audience)),
        direct=fact.direct,
    )
    language = conversation_language(fact.text, *(turn.text for turn in reversed(turns)), fact.sender)
    loaded: dict[str, object] = {
        "scene": scene,
        "language": language,
        "adopted": adopted,
        "more_items": len(nearest) > context.CANDIDATES,
    }
    if fact.kind != "message":
        refs = {*refs_of(fact), check_of(fact), *(ref for item in named for ref in item.refs)}
        loaded["sightings"] = sightings.around(tx, [ref for ref in refs if ref])
    return with_items(case.model_copy(update=loaded), relays.known(tx, fact, [*named, *nearest]))


def widened(tx: Tx, case: Case) -> Case:
    """With more items open than a reader can weigh, those that share the message's words join the nearest."""
    if not case.more_items:
        return case
    ids = word_overlap.closest(case.fact.text, context.open_goals(tx), context.CANDIDATES // 4)
    others = relays.known(tx, case.fact, context.items_with(tx, [i for i in ids if i not in case.items]))
    found = [
        *(case.items[i] for i in ids if i in case.items),
        *sorted(others, key=lambda item: (item.created_at, item.id)),
    ]
    return with_items(case.model_copy(update={"more_items": False}), [*found, *case.items.values()])


def with_items(case: Case, items: Iterable[Item]) -> Case:
    """The case with these as its candidates. People speak only of items that they may see, or owe."""
    items = (item for item in items if history.may_be_news_of(case, item) and item.act not in SUBJECTS)
    fact = case.fact

    def is_known(item: Item) -> bool:
        if item.awaits_its_time and item.delegated_by and not case.speaks_for(item.delegated_by):
            return False  # whoever is to be reminded has not heard of it yet
        if fact.authority == "agent":  # one agent serves many people, and must not carry words between them
            return may_see(case.tenant, fact.audience, item.audience)
        return may_see(case.tenant, (fact.sender,), item.audience) or case.speaks_for(item.who)

    seen = (item for item in items if fact.kind != "message" or is_known(item))
    chosen = dict(list({item.id: item for item in seen}.items())[: context.CANDIDATES])
    shown = {one.id: one for one in case.scene.items if chosen.get(one.id) is case.items.get(one.id)}
    candidates = tuple(shown.get(key) or _candidate(case, item) for key, item in chosen.items())
    scene = case.scene.model_copy(update={"items": candidates})
    return case.model_copy(update={"items": chosen, "scene": scene})


def _candidate(case: Case, item: Item) -> Candidate:
    """To one who still owes their part, a group task reads as a request to them alone."""
    shown = item.as_candidate()
    if item.is_group and has_a_part(case, item) and not any(map(case.speaks_for, item.finished)):
        return shown.model_copy(update={"who": case.fact.sender, "act": "ask", "shared": True})
    return shown
