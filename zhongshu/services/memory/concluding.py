"""Which of a message's words are conclusions, and whether each goes to memory or the ledger."""

from collections.abc import Sequence

from zhongshu.language.text import folded, is_addressed, without_vocative
from zhongshu.perception.memory import conclusions
from zhongshu.policy.adjudication import SURE_TO_OPEN
from zhongshu.policy.audience import may_see
from zhongshu.services.env import Env, Job
from zhongshu.services.memory import knowledge, similar
from zhongshu.state.cases import Case
from zhongshu.state.ledger import MAX_STATEMENT, Decision
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.reading import LABEL_OF
from zhongshu.state.signals import Perception, Signal

_A_RULE = 0.25
_IN_CHARGE: tuple[Intent, ...] = ("rule", "reassign")


def with_conclusions(env: Env, case: Case, perception: Perception) -> tuple[Signal, ...]:
    """The message reader's signals, as the turn reader bears them out, adds to them or doubts them."""
    signals, text = list(perception.signals), without_vocative(case.fact.text)
    if perception.unread or not text.strip() or _was_corrected(case):
        return perception.signals
    if any(signal.label == "escalate" for signal in signals):
        return perception.signals
    for meaning in conclusions.meanings_in(env.turns(), text):
        read = [signal for signal in perception.signals if conclusions.overlap(signal.text, meaning.text)]
        if conclusions.is_declared(meaning):  # whatever day or name it holds
            kept = [one for one in signals if not (one in read and one.label == "open")]
            signals = conclusions.merged(kept, meaning, conclusions.signal_of(meaning))
        elif stated := _stated(env, case, meaning, read):
            repeat = stated.cue == "asked_to_keep"
            kept = [one for one in signals if not (repeat and one in read and conclusions.is_task(one))]
            signals = conclusions.merged(kept, meaning, stated)
        elif conclusions.is_unsettled(meaning) or conclusions.is_of_one_day(meaning):
            musings = [one for one in read if one.label == "remember" and folded(one.text) in folded(text)]
            if meaning.odds_of("propose") >= conclusions.BEYOND_DOUBT:  # a suggestion is nobody's task yet
                musings += [one for one in read if one.act in ("promise", "call") and one.due is None]
            if meaning.odds_of("propose") >= conclusions.SURE:
                musings += [
                    one
                    for one in read
                    if one.label == "open" and one.confidence < SURE_TO_OPEN and not one.due
                ]
            whole = len(meaning.text.strip()) == len(text.strip())
            signals = [
                one for one in signals if not (one in musings and (whole or one.text.strip() in meaning.text))
            ]
    return tuple(signals)


def _was_corrected(case: Case) -> bool:
    """A host's own reader may know nothing of lessons, and the correction must still outrank all else."""
    same = (lesson for lesson in case.scene.lessons if folded(lesson.text) == folded(case.fact.text))
    return any(LABEL_OF[lesson.act] != "remember" for lesson in same)


def _stated(env: Env, case: Case, meaning: Meaning, read: Sequence[Signal]) -> Signal | None:
    """`read` is what the message reader made of the same words."""
    agreed, addressed = any(map(conclusions.is_conclusion, read)), is_addressed(case.fact)
    if meaning.odds_of("rule") >= _A_RULE and meaning.intent in _IN_CHARGE and not any(s.item for s in read):
        # "Li is in charge of billing" gives no item away, since the message reader found none.
        odds = meaning.odds | {"rule": meaning.odds_of(*_IN_CHARGE), "reassign": 0}
        meaning = meaning.model_copy(update={"intent": "rule", "odds": odds})
    signal = conclusions.signal_of(meaning)
    if meaning.intent == "remember" and conclusions.states(meaning, conclusions.SURE):
        if not signal.text:
            return signal if agreed or addressed else None
        if agreed or not any(map(conclusions.is_task, read)):
            return signal
        # Said again, a conclusion is no task, however the talk in between makes it read.
        with env.store.read(case.fact.tenant) as tx:
            return signal if "same" in similar.relations(Job(env, tx, case), signal.text) else None
    busy = not agreed and any(
        one.label in ("open", "advance", "close")
        and one.confidence >= SURE_TO_OPEN
        and not conclusions.outweighs(signal, one)
        for one in read
    )
    least = conclusions.SURE if agreed or addressed else conclusions.SURE_OVERHEARD
    if conclusions.states(meaning, least) and len(meaning.text) <= MAX_STATEMENT and not busy:
        return signal
    corrects = not agreed and _corrects(env, case, meaning, busy=busy)
    return (
        signal.model_copy(update={"text": meaning.text.strip(), "cue": "contradicts"}) if corrects else None
    )


def _corrects(env: Env, case: Case, meaning: Meaning, *, busy: bool) -> bool:
    """What stands is evidence: a doubtful statement counts if it gives that another value."""
    fact, odds = case.fact, meaning.odds_of(*conclusions.CORRECTING)
    if not busy:  # a new owner or day may be a rule's, since it is no item's
        odds += meaning.odds_of("reassign", "move")
    if odds < (conclusions.SURE_OVERHEARD if busy else conclusions.SURE) or conclusions.is_unsettled(meaning):
        return False
    with env.store.read(fact.tenant) as tx:
        job = Job(env, tx, case)
        return similar.owner_sees(job, fact.audience) and any(
            near.relation == "replaces" and may_see(case.tenant, (fact.sender,), near.record.audience)
            for near in knowledge.near(job, meaning.text)
        )


def placed(env: Env, case: Case, signal: Signal) -> Signal:
    """A conclusion is bound to memory or the ledger, whichever holds its subject, so it gets one card."""
    if signal.label != "remember" or signal.cue == "taught" or signal.about or not signal.text:
        return signal
    text = without_vocative(signal.text)
    with env.store.read(case.fact.tenant) as tx:
        job = Job(env, tx, case)
        in_memory = similar.relations(job, text)
        in_ledger = {
            near.relation
            for near in knowledge.near(job, text, (Decision,))
            if may_see(case.tenant, case.fact.audience, near.record.audience)
        }
    # What was asked to be remembered, or has a reason to rest on, moves only to join its own repeat.
    moves = ("same",) if signal.cue == "asked_to_keep" or signal.why else ("same", "replaces")
    for relation in moves:
        if relation in in_memory or relation in in_ledger:
            return signal.model_copy(update={"act": "note" if relation in in_memory else "decide"})
    refines = "refines" in in_ledger and signal.cue != "asked_to_keep"
    return signal.model_copy(update={"act": "decide"}) if refines else signal
