"""Meeting people, and keeping each one person whatever they are called."""

from typing import Any

from zhongshu.policy.people import identity
from zhongshu.policy.people.identity import Roster
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.state.actions import Action
from zhongshu.state.cases import Case, Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.people import (
    AddAlias,
    AdmitUser,
    AnswerOnSamePerson,
    ImportPeople,
    LinkPerson,
    UnlinkPerson,
)
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.people import Account, Evidence, Hypothesis, Person, Trait, WorkState, person_id
from zhongshu.state.profiles import Statement
from zhongshu.state.reading import ASSISTANT_NAMES
from zhongshu.state.records import Record

_NAMING = ("person", "who", "asker", "delegated_by", "to", "covering_for")


def is_newcomer(case: Case) -> bool:
    name = case.fact.sender.casefold()
    known = case.aliases.get(name, "").casefold() == name
    return case.fact.kind == "message" and not known and name not in ASSISTANT_NAMES


def meet(job: Job) -> Writes:
    fact, known = job.case.fact, person_id(job.case.fact.sender)
    if job.tx.get(Person, known):  # they were linked to someone else after this Fact was stored
        return Writes()
    return Writes([job.case.new(Person, id=known, name=fact.sender, sender_id=fact.sender_id, audience=None)])


def recognise(job: Job, writes: Writes) -> Writes:
    """Learn a sender's platform id, and a new display name if it is nobody else's."""
    case, fact = job.case, job.case.fact
    if fact.kind != "message" or not fact.sender_id or not case.speaks_for(fact.sender):
        return writes
    account, shown = job.tx.get(Account, Account.id_of(fact.sender_id)), identity.shown_name(fact)
    bound, known = account and account.active, shown == fact.sender or shown.casefold() in case.aliases
    if (bound and known) or fact.by_assistant:
        return writes
    planned = {record.id: record for record in writes.records if isinstance(record, Person)}
    roster = Roster(case, [*job.tx.find(Person), *planned.values()], job.tx.find(Account))
    name = roster.need(fact.sender).name
    if not bound:
        roster.bind(name, fact.sender_id, "self_report")
    if not known and shown.casefold() not in ASSISTANT_NAMES:
        roster.alias(name, shown, "self_report")
    return (
        writes
        + Writes([*roster.changes()])
        + (Writes() if bound else _ask_if_same(job, name, fact.sender_id))
    )


def _ask_if_same(job: Job, name: str, sender_id: str) -> Writes:
    """A new account shows the name of someone who has none. Only the owner can say that it is theirs."""
    case, shown = job.case, name.rpartition(" (")[0]
    known = job.tx.get(Person, person_id(identity.filed_as(case.tenant, case.aliases, shown)))
    if name != identity.namesake(shown, sender_id) or not known or known.sender_id:
        return Writes()
    if case.tenant.is_owner(known.name):
        return Writes()
    asked = wording.say(case.language, "card_same", account=sender_id, who=known.name)
    pair = {"person": known.name, "other": sender_id}
    card = messages.card(case, "same", "question", "person.same", asked, payload=pair, audience=(case.owner,))
    return Writes([card])


@handles
def answer_same(job: Job, command: AnswerOnSamePerson) -> Writes:
    card, given, writes = cards.settle(job, command)
    if not cards.says_yes(card, given):
        return writes
    return writes + link(job, LinkPerson(card.payload["person"], card.payload["other"]))


@handles
def admit(job: Job, command: AdmitUser) -> Writes:
    """A host's user, under the name that was found free. Only they and the owner know of them."""
    case, name, sender_id = job.case, command.name, command.sender_id
    known: dict[str, Any] = {"sender_id": sender_id, "audience": (name, case.owner)}
    person = case.new(Person, id=person_id(name), name=name, **known)
    if met := job.tx.get(Person, person.id):
        person = case.revise(met, **known)
    account = case.new(Account, id=Account.id_of(sender_id), person=name, **known)
    if unlinked := job.tx.get(Account, account.id):
        account = case.revise(unlinked, person=name, origin="self_report", active=True)
    return Writes([account]) + Writes.of("person_update", person, "a new user of the host app")


def _roster(job: Job) -> Roster:
    return Roster(job.case, job.tx.find(Person), job.tx.find(Account))


def _saved(job: Job, roster: Roster, names: list[str], reason: str) -> Writes:
    outcomes = [outcome_on("person_update", roster.need(name)) for name in names]
    return Writes([*roster.changes(), *_handed_over(job, roster.merges)], outcomes=outcomes, reasons=[reason])


def _handed_over(job: Job, merges: dict[str, str]) -> list[Record]:
    """What is owed, done or believed under a name that was linked passes to the person's one name."""
    if not merges:
        return []
    tx, case, old = job.tx, job.case, tuple(merges)
    taken = {(guess.person, guess.claim) for guess in tx.find(Hypothesis, person=tuple(merges.values()))}
    records: list[Record] = [
        *tx.find(Item, state=OPEN_STATES),
        *(item for item in tx.find(Item, who=old) if not item.is_open),
        *tx.find(Action, status="queued", to=old),
        *tx.find(Evidence, person=old),
        *tx.find(Trait, person=old),
        *tx.find(Statement, person=old),
        *(g for g in tx.find(Hypothesis, person=old) if (merges[g.person], g.claim) not in taken),
    ]
    moved = [case.revise(record, **fields) for record in records if (fields := _renamed(record, merges))]
    for state in {merges[s.person]: s for s in tx.find(WorkState, person=old)}.values():
        own = WorkState.id_of(merges[state.person])
        if tx.get(WorkState, own) is None:
            moved.append(state.model_copy(update={"id": own, "version": 1} | _renamed(state, merges)))
    return moved


def _renamed(record: Record, merges: dict[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {k: merges[v] for k, v in record if k in _NAMING and v in merges}
    for name in ("audience", "members", "finished"):
        names = getattr(record, name, None) or ()
        for old in merges.keys() & set(names):
            fields[name] = identity.renamed(fields.get(name, names), old, merges[old])
    return fields


@handles
def enrol(job: Job, command: ImportPeople) -> Writes:
    roster = _roster(job)
    names = roster.enrol(list(command.rows))
    return _saved(job, roster, names, f"the organisation's list has {len(names)} people")


@handles
def alias(job: Job, command: AddAlias) -> Writes:
    roster = _roster(job)
    name = roster.need(command.name).name
    if objection := roster.alias(name, command.alias, "person"):
        raise RefusedError(objection)
    # Work may have been noted under the alias before anyone knew whose it was.
    renamed: list[Record] = []
    for item in job.tx.find(Item):
        if item.who is None and item.called == command.alias:
            renamed.append(job.case.revise(item, who=name, called=None))
        elif command.alias in (item.who, *item.members):
            renamed.append(job.case.revise(item, **_renamed(item, {command.alias: name})))
    return _saved(job, roster, [name], "the owner gave an alias") + Writes(renamed)


@handles
def link(job: Job, command: LinkPerson) -> Writes:
    roster, other = _roster(job), command.other
    name = roster.need(command.name).name
    if twin := roster.find(other):
        roster.merge(name, twin.name, "person")
    # An id that they hold already is bound again, now on the owner's word.
    if not twin or job.tx.get(Account, Account.id_of(other)):
        roster.bind(name, other, "person")
    return _saved(job, roster, [name], "the owner linked them")


@handles
def unlink(job: Job, command: UnlinkPerson) -> Writes:
    roster = _roster(job)
    return _saved(job, roster, [roster.detach(command.other).name], "the owner unlinked them")
