"""Weighing the likeliest intents again, by their arguments and by what exists."""

from typing import Literal

from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import RIVAL
from zhongshu.perception.references import pointer_in
from zhongshu.services.dialogue import Turn, references
from zhongshu.state.meanings import Intent, Meaning, Slot

Subject = Literal["open", "closed", "reminder"] | None
_SETTLED = 0.9
_IN_THE_RUNNING = 0.05
_UNLIKELY, _LACKING = 0.25, 0.6
_NEEDS: dict[Intent, tuple[Slot, ...]] = {
    "move": ("when",), "snooze": ("when",), "reassign": ("to", "who"), "rename": ("text",),
    "split": ("text",), "alias": ("who",), "relay": ("who",), "allow": ("who",), "disallow": ("who",),
}  # fmt: skip
"""One of these arguments usually comes with the intent."""
_ON_AN_OPEN_ONE: tuple[Intent, ...] = (
    "move",
    "snooze",
    "reassign",
    "pin",
    "unpin",
    "chase",
    "blocked",
    "drop",
)
_ON_NO_ITEM: tuple[Intent, ...] = (
    "add", "rule", "change", "forget", "amend", "withdraw", "alias", "beyond", "plan", "q_know", "other",
)  # fmt: skip
_TAKING_BACK: tuple[Intent, ...] = ("reopen", "undo")
_ON_A_REMINDER: tuple[Intent, ...] = ("move_reminder", "skip_reminder", "stop_reminder", "q_reminders")


def reweighed(turn: Turn, meaning: Meaning) -> Meaning:
    """Odds are only ever taken from an intent that does not fit, so doubt about whether to act remains."""
    if meaning.intent == "no" and meaning.slots.keys() & {"when", "who", "to"} and not turn.earlier.question:
        odds = {"fragment": meaning.odds_of("no", "fragment")}  # "no, Monday"
        return meaning.model_copy(update={"intent": "fragment", "odds": odds})
    if meaning.confidence >= _SETTLED:
        return meaning
    if _leans_on_an_order(turn, meaning):
        return meaning.model_copy(update={"intent": "fragment", "odds": {"fragment": _SETTLED}})
    subject = _subject(turn, meaning)
    kept = {intent: p * _fit(turn, meaning, intent, subject) for intent, p in meaning.odds.items()}
    total = sum(kept.values()) + 1 - sum(meaning.odds.values())
    ranked = {intent: round(kept[intent] / total, 4) for intent in sorted(kept, key=lambda one: -kept[one])}
    return meaning.model_copy(update={"intent": next(iter(ranked)), "odds": ranked})


def _leans_on_an_order(turn: Turn, meaning: Meaning) -> bool:
    """Straight after an order, "the audit too" has no verb of its own."""
    if turn.earlier.gave is None or meaning.slots.keys() != {"ref"}:
        return False
    return pointer_in(meaning.text).also and not references.has_content(references.rest_of(meaning))


def _subject(turn: Turn, meaning: Meaning) -> Subject:
    if not pointer_in(meaning.words("ref") or "").words:
        return None
    pools = (candidates.followed(turn), candidates.own_reminders(turn), candidates.closed(turn))
    named = meaning.model_copy(update={"slots": {"ref": meaning.slots["ref"]}})
    found = references.find(turn, named, [[*pool] for pool in pools])
    record = next(iter(found.records or found.rivals), None)
    if record is None or not found.sure:
        return None
    return "open" if record in pools[0] else "reminder" if record in pools[1] else "closed"


def _names_only_its_debtor(turn: Turn, meaning: Meaning) -> bool:
    names = (*meaning.slots.get("who", ()), *meaning.slots.get("to", ()))
    named = meaning.model_copy(update={"slots": {"ref": meaning.slots["ref"]}})
    found = references.find(turn, named, [candidates.followed(turn)])
    return len(names) == 1 and any(turn.case.tenant.same_person(names[0], one.who) for one in found.records)


def _reads_as_delivered(turn: Turn) -> bool:
    """The message reader, which sees the open items beside the words, is a second opinion."""
    return any(one.binding and one.binding.item and one.binding.signal.act == "done" for one in turn.read)


def _may_take_back_a_close(turn: Turn, meaning: Meaning) -> bool:
    gave = turn.earlier.gave
    return gave is not None and gave.intent in ("close", "drop") and meaning.odds_of(*_TAKING_BACK) >= RIVAL


def _fit(turn: Turn, meaning: Meaning, intent: Intent, subject: Subject) -> float:
    against = (
        intent == "merge" and "on" not in meaning.slots and len(meaning.slots.get("ref", ())) < 2,
        intent in _ON_NO_ITEM and subject is not None,
        intent in _ON_AN_OPEN_ONE and subject == "closed",
        intent == "reopen" and subject == "open" and meaning.intent != "reopen",
        intent in _ON_A_REMINDER and subject in ("open", "closed"),
        intent == "reassign" and subject is not None and _names_only_its_debtor(turn, meaning),
        intent != "close" and meaning.odds_of("close") >= _IN_THE_RUNNING and _reads_as_delivered(turn),
        intent not in _TAKING_BACK and subject is None and _may_take_back_a_close(turn, meaning),
        intent == "redo" and "undo" not in turn.earlier.intents,
    )
    lacking = intent in _NEEDS and meaning.slots.keys().isdisjoint(_NEEDS[intent])
    return _UNLIKELY ** sum(against) * (_LACKING if lacking else 1)
