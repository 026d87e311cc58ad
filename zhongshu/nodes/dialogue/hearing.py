"""Which messages the turn reader reads, and which of their meanings are handled."""

from zhongshu.language.text import is_addressed, names_assistant, without_vocative
from zhongshu.nodes.dialogue import awaited
from zhongshu.perception.memory.conclusions import meanings_in
from zhongshu.services.dialogue.earlier import Earlier
from zhongshu.services.dialogue.intents import listened_for
from zhongshu.services.env import Env
from zhongshu.state.cases import Case
from zhongshu.state.meanings import Intent
from zhongshu.state.signals import Perception, Signal

ANSWERS: tuple[Intent, ...] = ("yes", "no", "fragment")
PASTED, SURE_IN_A_PASTE = 1000, 0.9
"""A turn of more characters is mostly pasted text, which the message reader knows better."""


def meanings(env: Env, case: Case, read: Perception) -> tuple[Signal, ...]:
    """All that is said to the assistant, and of other talk what a handler listens for."""
    fact = case.fact
    if not fact.is_said_by_a_person or read.taught or read.unread:
        return ()
    addressed, wanted = is_addressed(fact), listened_for(by_owner=case.by_owner)
    if not addressed and _was_just_asked(env, case):
        wanted.update(ANSWERS)
    if not (fact.text.strip() and (addressed or wanted)):
        return ()
    pasted = len(fact.text) > PASTED
    heard = [
        one
        for one in meanings_in(env.turns(), without_vocative(fact.text))
        if (addressed or one.intent in wanted) and (one.confidence >= SURE_IN_A_PASTE or not pasted)
    ]
    if not heard and awaited.may_come(env, case):
        heard = [awaited.unread(case)]
    return tuple(
        Signal(type="request", act="query", text=one.text, confidence=one.confidence, meaning=one)
        for one in heard
    )


def _was_just_asked(env: Env, case: Case) -> bool:
    """In a channel an answer need not name the assistant, as long as nobody has spoken in between."""
    last = case.scene.turns[-1] if case.scene.turns else None
    if not (last and last.sender == case.fact.sender and (case.by_owner or names_assistant(last.text))):
        return False
    with env.store.read(case.fact.tenant) as tx:
        earlier = Earlier(tx, case)
        return earlier.question is not None and earlier.facts[0] == last.id
