"""The items, dates and people that an order or a question names."""

from contextlib import suppress
from typing import cast

from zhongshu.language.deadlines import find_deadline, spans
from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, instead, resolved
from zhongshu.perception.references import SURE, fits, is_possessive, pointer_in
from zhongshu.policy.items import changes
from zhongshu.policy.people.picking import is_everyone
from zhongshu.policy.sending import wording
from zhongshu.services import dates
from zhongshu.services.dialogue import Turn, references
from zhongshu.services.dialogue.references import Found
from zhongshu.services.dialogue.turn import Finished
from zhongshu.state.base import zone_name
from zhongshu.state.commands.memory import Recall
from zhongshu.state.errors import InputError, UnknownNameError
from zhongshu.state.items import Item
from zhongshu.state.meanings import Intent, Meaning, Slot
from zhongshu.state.records import Record

_OF_A_REMINDER: dict[Intent, Intent] = {
    "close": "stop_reminder", "drop": "stop_reminder", "move": "move_reminder", "snooze": "move_reminder",
    "rename": "move_reminder", "q_status": "q_reminders",
}  # fmt: skip
_OF_AN_ENTRY: dict[Intent, Intent] = {
    "move": "change", "rename": "change", "reassign": "change", "drop": "forget", "q_status": "q_know",
}  # fmt: skip
_WITH_AN_ITEM: tuple[Intent, ...] = ("close", "drop", "reopen", "move", "reassign", "pin", "snooze", "chase")
_WITH_NO_ITEM: tuple[Intent, ...] = (
    "add", "remind", "relay", "rule", "change", "forget", "decide", "expect", "went_well", "leave",
    "find_out", "brief_at", "brief_off", "approve", "reject", "q_know", "q_open", "q_done", "q_search",
    "work", "other",
)  # fmt: skip


def items_meant(turn: Turn, meaning: Meaning, slot: Slot = "ref", *, every: bool = False) -> Found[Item]:
    intent = meaning.intent
    who, titled = meaning.words("who") or "", references.has_content(meaning.words(slot) or "")
    if titled and who in ("I", "i", "我") and not is_possessive(who, meaning.text):
        # "I need the mockups by Friday" does not say whose they are.
        meaning = meaning.model_copy(update={"slots": meaning.slots | {"who": ()}})
    tiers: list[list[Record]] = [[*candidates.followed(turn)], [*candidates.watched(turn)]]
    if intent in _OF_A_REMINDER:
        tiers.append([*candidates.own_reminders(turn)])
        if not {"remind", *_OF_A_REMINDER.values()}.isdisjoint(turn.earlier.intents):
            tiers[0] += tiers.pop()  # amid talk of reminders, "the Omar one" may as well be one of those
    tiers.insert(0 if intent == "reopen" else len(tiers), [*candidates.closed(turn)])
    found = resolved(turn, meaning, tiers, slot, every=every, otherwise=_with_no_item)
    if held := [record.id for record in found.records if candidates.is_reminder(record)]:
        if len(held) == len(found.records):
            odds = meaning.odds_of(intent, _OF_A_REMINDER[intent]) if found.sure else RIVAL
            instead(turn, meaning, _OF_A_REMINDER[intent], odds=odds, ref=tuple(held))
        found.records = [record for record in found.records if record.id not in held]
    return cast(Found[Item], found)


def _with_no_item(turn: Turn, meaning: Meaning, words: str) -> None:
    """The words may be about a remembered rule, or be another intent that needs no item."""
    if turn.answered:
        return
    if words and meaning.intent in _OF_AN_ENTRY:
        entries = [(entry.conclusion,) for entry in turn.ask(Recall(words[:200], limit=3))]
        if max(fits(pointer_in(words).words, entries, None), default=0) >= SURE:
            changed = {"text": (meaning.text,)} if _OF_AN_ENTRY[meaning.intent] == "change" else {}
            instead(turn, meaning, _OF_AN_ENTRY[meaning.intent], odds=None, **changed)
    asks = meaning.intent.startswith("q_")
    # With no clear favourite, the odds of the intents that needed an item go to the others.
    ruled_out = meaning.odds_of(*_WITH_AN_ITEM) if meaning.confidence < 0.5 else 0
    for rival, odds in meaning.odds.items():
        if (
            rival in _WITH_NO_ITEM
            and odds >= RIVAL
            and (rival.startswith("q_") or rival == "other" or not asks)
        ):
            titled = {"text": (words,)} if rival == "add" and words and "text" not in meaning.slots else {}
            instead(turn, meaning, rival, odds=odds / (1 - ruled_out), **titled)


def open_ones(turn: Turn, meaning: Meaning, *, every: bool = False) -> Found[Item]:
    """One that is over already is reported as such."""
    found = items_meant(turn, meaning, every=every)
    if meaning.intent == "move" and "when" in meaning.slots and not any(i.is_open for i in found.records):
        meant = found.sure and meaning.odds_of("reopen") >= RIVAL / 3
        odds = meaning.odds_of("move", "reopen") if meant else RIVAL
        instead(turn, meaning, "reopen", odds=odds, ref=tuple(item.id for item in found.records))
    for item in (item for item in found.records if not item.is_open):
        turn.reply(
            turn.say("already_over", item=changes.line(turn.language, item, turn.case.now)), about=[item]
        )
    found.records = [item for item in found.records if item.is_open]
    if not found.records:
        raise Finished
    if not turn.case.by_owner and _is_hearsay(turn, meaning, found.records):
        turn.pass_on()
        raise Finished
    return found


def _is_hearsay(turn: Turn, meaning: Meaning, items: list[Item]) -> bool:
    """A member's word on someone else's item is news for the owner to confirm, if it reads as news."""
    others = {i.id for i in items if not (i.is_group or any(map(turn.case.speaks_for, (i.who, i.asker))))}
    doubted = (ruling.bound.item for ruling in turn.read if ruling.doubt and ruling.binding)
    return meaning.intent in ("close", "drop", "move") and any(item and item.id in others for item in doubted)


def time_in(turn: Turn, meaning: Meaning) -> str | None:
    """The tagged time, or else any that the rest of the stretch names."""
    if words := meaning.words("when"):
        return words
    found = find_deadline(references.rest_of(meaning), turn.case.now)
    return found.words if found else None


def date_for(turn: Turn, meaning: Meaning, items: list[Item], line: str) -> str:
    """A span with no date, such as "by two days", is left for each item's own deadline."""
    case, what = turn.case, changes.named(turn.language, items)
    when = time_in(turn, meaning) or turn.ask_for("when", turn.say(line, what=what))
    # A tag may have caught only part of a date, or the verb before it.
    if meaning.intent == "move" and spans.move_in(when) and spans.is_earlier(references.rest_of(meaning)):
        when = f"{when} earlier" if when.isascii() else f"提前{when}"  # "pull it in by two days"
    from_now = (f"in {when.removeprefix('for ')}", f"{when}后") if meaning.intent == "snooze" else ()
    for words in (when, f"for {when}", references.rest_of(meaning, "when"), *from_now):
        with suppress(InputError):
            if not (
                meaning.intent == "move" and all(dates.moved(item, words, case.tenant) for item in items)
            ):
                dates.future(words, case.now, case.tenant, zone_name(case.now))
            return words
    return turn.ask_for("when", turn.say("no_such_time", words=when) + turn.say(line, what=what))


def named_ahead(meaning: Meaning) -> tuple[str, ...]:
    """Those who are named before the task. Whoever comes after it may only be mentioned."""
    task_at = meaning.span_of(next(iter(meaning.slots.get("text", ())), ""))[0]
    return tuple(name for name in meaning.slots.get("who", ()) if meaning.span_of(name)[0] < task_at)


def debtor_in(turn: Turn, meaning: Meaning, slot: Slot, *, strangers: bool = False) -> str | None:
    if is_everyone(written := meaning.words(slot) or ""):
        return written
    try:
        return ", ".join(references.people_in(turn, meaning, slot)) or None
    except UnknownNameError as error:
        if error.candidates:
            names = wording.listed(turn.language, error.candidates)
            turn.ask_for(slot, turn.say("which_person", name=error.name, names=names), error.candidates)
        if strangers:
            return error.name
        if slot == "to":
            turn.ask_for(slot, turn.say("nobody_called", name=error.name))
        raise
