"""The conclusions that a message states, from what the turn reader found in it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from zhongshu.language.text import folded
from zhongshu.policy.adjudication import SURE_TO_OPEN, SURE_TO_PROPOSE
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.ports import TurnReader
from zhongshu.state.signals import Cue, Signal

STATING: tuple[Intent, ...] = ("remember", "rule", "insight", "decide")
CORRECTING: tuple[Intent, ...] = (*STATING, "change", "withdraw", "amend")
_UNSETTLED: tuple[Intent, ...] = ("propose", "q_know", "q_why", "opinion")
SURE_OVERHEARD, BEYOND_DOUBT = 0.9, 0.97
SURE = 0.6
"""For words that are said to the assistant, or that the message reader also took for a conclusion."""
_PAUSE = " \t\n,，;；:：、.。-—"
_LEAD_IN_END = re.compile(r"[:：,，]")
_LEAD_IN = 20
"""The most bytes of "I suggest we" or the like."""
_CONNECTIVE = 12
"""The most bytes that "because" or the like takes between a statement and its reason."""
_LABELS: dict[Intent, re.Pattern[str]] = {
    "remember": re.compile(r"(?:记住|remember(?: this)?) ?[:：]\s*(\S.*)", re.I | re.S),
    "decide": re.compile(r"(?:决定|decision) ?[:：]\s*(\S.*)", re.I | re.S),
}
"""The documented way to leave no doubt of what a message is."""


def meanings_in(reader: TurnReader, text: str) -> tuple[Meaning, ...]:
    first, *rest = reader.read(text)
    for intent, label in _LABELS.items():
        if found := label.match(first.text.strip()):
            slots = first.slots if first.intent == intent == "decide" else {"text": (found[1],)}
            first = Meaning.model_validate({"intent": intent, "text": first.text, "slots": slots})
    return (first, *rest)


def is_declared(meaning: Meaning) -> bool:
    return _LABELS["decide"].match(meaning.text.strip()) is not None


class Worded(NamedTuple):
    statement: str
    reason: str = ""


def worded(meaning: Meaning) -> Worded:
    """The speaker's own words, with the reason apart. Tags may skip words, so they only say where to cut."""
    said, stated = meaning.text.strip(), meaning.slots.get("text", ())
    if meaning.intent == "remember":
        return Worded(without_lead_in(meaning))
    if label := _LABELS["decide"].match(said):
        said = label[1]
    if meaning.intent == "propose" and stated and len(said[: said.find(stated[0])].encode()) <= _LEAD_IN:
        said = said[said.find(stated[0]) :]
    if not (stated and (reasons := meaning.slots.get("why"))):
        return Worded(said)
    # A tag may stray onto half of 因为.
    reasons = (*(one for one in reasons[:-1] if len(one.encode()) > _CONNECTIVE // 2), reasons[-1])
    reason_at, start = said.rfind(reasons[-1]), said.find(stated[0])
    if reason_at < start:
        return Worded(said[start:], said[said.find(reasons[0]) : reason_at + len(reasons[-1])])
    end = max(said.rfind(words, 0, reason_at) + len(words) for words in (*stated, *reasons[:-1]))
    if len(said[end:reason_at].strip(_PAUSE).encode()) > _CONNECTIVE:
        return Worded(said, said[reason_at:].strip(_PAUSE))
    return Worded(said[:end], said[reason_at:].strip(_PAUSE))


def without_lead_in(meaning: Meaning) -> str:
    """What follows "remember this:", or precedes "…, note that down". Empty if it only points elsewhere."""
    said, stated = meaning.text.strip(), meaning.slots.get("text", ())
    if not stated:
        return re.split("[:：]", said, maxsplit=1)[-1].strip() if re.search(r"\D[:：]", said) else ""
    start = said.find(stated[0])
    if start <= 0:
        end = said.rfind(stated[-1]) + len(stated[-1])
        return said[:end] if _LEAD_IN_END.match(said, end) else said
    pause = _LEAD_IN_END.search(said, 0, start)
    return said[pause.end() if pause else start :].strip()


def is_unsettled(meaning: Meaning) -> bool:
    """A question, or a thing to try: process, and no result."""
    return meaning.odds_of(*_UNSETTLED) >= SURE or meaning.text.rstrip().endswith(("?", "？"))


def is_of_one_day(meaning: Meaning) -> bool:
    """What will happen on some day, and no rule."""
    return meaning.intent == "expect" and meaning.odds_of("expect", "work") >= SURE


def states(meaning: Meaning, least: float) -> bool:
    return meaning.intent in STATING and meaning.odds_of(*CORRECTING) >= least and not is_unsettled(meaning)


def signal_of(meaning: Meaning, cue: Cue | None = None) -> Signal:
    """A choice, or anything that has a reason to rest on, is for the ledger."""
    statement, reason = worded(meaning)
    asked = meaning.intent == "remember"
    binds = not asked and meaning.intent != "insight" and (meaning.intent == "decide" or bool(reason))
    return Signal(
        type="decision",
        act="decide" if binds else "note",
        text=statement if binds or asked else meaning.text.strip(),
        why=reason if binds else "",
        confidence=max(meaning.odds_of(*CORRECTING), SURE_TO_PROPOSE),
        cue=cue or ("asked_to_keep" if asked else "declared" if binds else "stated"),
    )


def is_conclusion(signal: Signal) -> bool:
    return signal.label == "remember" and signal.confidence >= SURE_TO_PROPOSE


def is_task(signal: Signal) -> bool:
    """What is owed by some date, or news of an item, is for the agenda and not for memory."""
    dated = signal.due is not None and signal.confidence >= SURE_TO_OPEN
    return signal.item is not None or (signal.label == "open" and dated)


def outweighs(stated: Signal, read: Signal) -> bool:
    """A plain statement of who is in charge reads like a request to them, though one with no date."""
    if read.act == "risk":  # a rule that names what it guards against reads like one
        return stated.confidence >= SURE_OVERHEARD
    return stated.confidence >= BEYOND_DOUBT and read.act == "ask" and read.due is None


def overlap(one: str, other: str) -> bool:
    """The two readers may cut a message in different places."""
    return folded(one) in folded(other) or folded(other) in folded(one)


def merged(signals: Sequence[Signal], meaning: Meaning, stated: Signal) -> list[Signal]:
    """The message reader's signals, with `stated` in place of what it made of the same words."""
    same = [signal for signal in signals if overlap(signal.text, meaning.text)]
    if not (stated.why or stated.cue != "stated") and (read := next(filter(is_conclusion, same), None)):
        stated = stated.model_copy(update={"act": read.act})
    # The words are what is to be kept: no promise of the speaker's, and no question to answer.
    asked = stated.cue == "asked_to_keep"
    gone = [
        signal
        for signal in same
        if signal.label in ("chat", "remember")
        or (signal.act == "pref" and stated.confidence >= SURE_OVERHEARD)
        or (signal.label == "open" and signal.confidence < SURE_TO_OPEN)
        or outweighs(stated, signal)
        or (asked and (signal.label == "act" or signal.act in ("promise", "risk")))
    ]
    return [*(signal for signal in signals if signal not in gone), stated]
