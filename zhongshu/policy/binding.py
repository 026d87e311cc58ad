"""Who and what a signal means. The reader proposes; these rules check and merge."""

from collections.abc import Iterable
from functools import partial

from zhongshu.language import orders
from zhongshu.language.names import may_be_pet_name, mention, resembles, same_person
from zhongshu.language.text import folded, without_vocative
from zhongshu.policy.audience import USER
from zhongshu.policy.items import events
from zhongshu.state.cases import Binding, Case
from zhongshu.state.items import Item
from zhongshu.state.signals import Signal

_OF_OTHERS = ("ask", "call", "everyone")
"""Openings that the speaker never owes."""
_TELLING_TITLE = 15
"""Bytes. A shorter title, such as "Send the file", may be two things."""
SURE_ANSWER = 0.7
_TAKES_IT_ON = ("accept", "progress", "block", "redate", "done")


def bind(case: Case, signals: Iterable[Signal]) -> list[Binding]:
    """One binding a signal, and at most one an item: a close outranks other news of it."""
    bindings: dict[object, Binding] = {}
    for signal in signals:
        for binding in _bindings_of(case, signal):
            key = binding.item.id if binding.item else (signal.label, binding.who, folded(signal.text))
            if key not in bindings or signal.label == "close":
                bindings[key] = binding
    return list(bindings.values())


def _bindings_of(case: Case, signal: Signal) -> list[Binding]:
    named = resolve(case, signal.who or case.fact.sender)
    if case.fact.kind != "message":
        return events.bind(case, signal, named, partial(resolve, case))
    if signal.act == "remind" and orders.is_for_the_speaker(signal.text, signal.who or named):
        named = case.fact.sender
    who = None if signal.who is None and signal.act in _OF_OTHERS else named
    if signal.act == "block":
        # "Waiting on !320" names what is in the way, and its merge does not keep the promise.
        signal = signal.model_copy(update={"refs": ()})
    if signal.label in ("advance", "close"):
        item = case.items.get(signal.item or "")
        return [Binding(signal=signal, who=_heir(case, signal, item) if item else who, item=item)]
    if signal.label == "open" and (twin := _twin(case, signal, who)):
        repeat = signal.model_copy(
            update={"act": "accept" if case.speaks_for(who) else "chase", "item": twin.id}
        )
        return [Binding(signal=repeat, who=twin.who, item=twin)]
    return [Binding(signal=signal, who=who)]


def resolve(case: Case, name: str) -> str:
    """A name or alias, spelt as that person's messages spell it."""
    name = name.lstrip("@")
    if case.tenant.same_person(name, case.fact.sender):
        return case.fact.sender
    return case.aliases.get(name.casefold(), name)


def is_member(case: Case, name: str | None) -> bool:
    return name is not None and name.casefold() in case.aliases


def member_called(case: Case, name: str) -> str:
    """Someone who was asked as Kit before they had spoken may since have joined as Katherine Walsh."""
    if is_member(case, name):
        return name
    members = {member for member in case.aliases.values() if not case.tenant.is_owner(member)}
    alike = [m for m in members if same_person(name, m) or (name.isascii() and resembles(name, m))]
    return alike[0] if len(alike) == 1 else name


def is_party(case: Case, item: Item) -> bool:
    # Somebody else must speak for an outsider.
    if case.by_owner or not is_member(case, item.who) or case.fact.kind != "message":
        return not only_claims(case, item)
    return _is_involved(case, item)


def has_a_part(case: Case, item: Item) -> bool:
    """Whether the sender is one of those who owe a group task."""
    if item.members:
        return any(map(case.speaks_for, item.members))
    return item.is_group and not (case.speaks_for(item.asker) or only_claims(case, item))


def only_claims(case: Case, item: Item) -> bool:
    """Whatever an agent sends is a model's word, not a tool's record. It settles only its own items."""
    return case.fact.authority == "agent" and not _is_involved(case, item)


def _is_involved(case: Case, item: Item) -> bool:
    return any(map(case.speaks_for, (item.who, item.asker, item.delegated_by)))


def _heir(case: Case, signal: Signal, item: Item) -> str | None:
    """Who owes the item after this news. A bystander may take it on, but not hand it to someone else."""
    sender, named = case.fact.sender, signal.who and resolve(case, signal.who)
    if only_claims(case, item) or item.act == "everyone":
        return item.who
    if named and signal.act == "handover" and (case.speaks_for(named) or is_party(case, item)):
        return named
    if item.act == "expectation" and item.state == "watching" and signal.act == "accept":
        return sender  # whoever said that it would happen had not taken it on
    if case.speaks_for(item.asker):
        # The rest of a request may be what says whom it is for.
        return named if named and signal.act in ("detail", "chase") else item.who and resolve(case, item.who)
    if item.who is None:
        return sender if signal.act in _TAKES_IT_ON else None
    answers = signal.act in _TAKES_IT_ON and signal.confidence >= SURE_ANSWER
    # A host's user is not whoever their id looks like, unless they were addressed in their own conversation.
    may_be_meant = not sender.startswith(USER) or item.channel == case.fact.channel
    if (
        may_be_meant
        and not is_member(case, item.who)
        and (
            same_person(item.who, sender)
            or resembles(item.who, sender)
            or (answers and may_be_pet_name(item.who, sender))
        )
    ):
        return sender
    # Whom an unaddressed request was for is only a guess, until someone answers it.
    guessed = item.act == "ask" and item.latest is None
    if (
        answers
        and signal.act == "accept"
        and guessed
        and is_member(case, item.who)
        and not _is_named(case, item)
    ):
        return sender
    return resolve(case, item.who)


def _is_named(case: Case, item: Item) -> bool:
    """Whether the messages that opened it call its debtor by any name of theirs."""
    said = " ".join([item.said, *(turn.text for turn in case.scene.turns if turn.id in item.opened_by)])
    return (
        any(mention(alias, said) for alias, name in case.aliases.items() if name == item.who) or "@" in said
    )


def _twin(case: Case, signal: Signal, who: str | None) -> Item | None:
    """This person's open item with these very words or this very title. Rewordings are the reader's job."""
    words, title = folded(without_vocative(signal.text)), folded(signal.title or "")
    telling = signal.act in ("promise", "ask") and len(title.encode()) >= _TELLING_TITLE
    return next(
        (
            item
            for item in case.items.values()
            if (item.who == who or case.tenant.same_person(item.who, who))
            and (folded(item.said) == words or (telling and folded(item.goal) == title))
            and item.channel == case.fact.channel
            and (item.due == signal.due or item.act != "remind")
        ),
        None,
    )
