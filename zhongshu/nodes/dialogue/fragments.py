"""Turns that lean on the last one: "and Sam?", "no, Monday", "the audit too", "I meant the lease"."""

from zhongshu.nodes.dialogue import inbox
from zhongshu.nodes.dialogue.talk import not_understood
from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, instead, takes_orders
from zhongshu.perception.references import pointer_in
from zhongshu.policy.items import changes
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.state.commands.items import Undo
from zhongshu.state.items import Item
from zhongshu.state.meanings import Intent, Meaning

_REPEATABLE: tuple[Intent, ...] = ("close", "drop", "move", "reassign", "pin", "unpin", "snooze", "chase")
CORRECTABLE: tuple[Intent, ...] = (*_REPEATABLE, "add", "reopen")
_HAVE_A_SUBJECT: tuple[Intent, ...] = ("q_know", "q_why", "q_reminders", "q_search")


@on("fragment")
def fragment(turn: Turn, meaning: Meaning) -> None:
    names = references.has_content(meaning.words("ref") or "")
    if takes_orders(turn) and not turn.hosted:
        if names or "gave" in turn.kept:
            _on_another_item(turn, meaning)
        _correct(turn, meaning)
    if (asked := turn.earlier.asked) and meaning.slots:
        if "ref" in meaning.slots and asked.intent not in _HAVE_A_SUBJECT:
            instead(turn, meaning, "q_status")
        instead(turn, asked, asked.intent, odds=None, **meaning.slots)
    if not turn.hosted and ("ref" in meaning.slots or meaning.slots.keys() == {"who"}):
        instead(turn, meaning, "q_status" if "ref" in meaning.slots else "q_open")
    not_understood(turn, meaning)


def _correct(turn: Turn, meaning: Meaning) -> None:
    """A time or a name replaces the one that was just set. After anything else, it asks first."""
    earlier, pointer = turn.earlier, pointer_in(meaning.words("ref") or "")
    moves = meaning.odds_of("move") >= RIVAL and "q_status" in earlier.intents
    last = [turn.tx.any_record(one) for one in (earlier.focus if moves else earlier.just_changed)]
    if len(last) != 1 or last[0] is None or pointer.words:
        return
    ref, gave = (last[0].id,), earlier.gave.intent if earlier.gave else None
    sure = meaning.odds_of("fragment", "no", "move", "move_reminder", "reassign")
    # In "make it 3" the number is an hour, though it may have been tagged as a place in a list.
    when = meaning.slots.get("when") or tuple(f"{place + 1} o'clock" for place in pointer.places)
    if when and candidates.is_reminder(last[0]):
        instead(turn, meaning, "move_reminder", odds=sure, ref=ref, when=when)
    if "when" in meaning.slots and isinstance(last[0], Item):
        dated = moves or gave in ("move", "add", "snooze", "reopen", "reassign")
        intent: Intent = "snooze" if gave == "snooze" else "move"
        instead(turn, meaning, intent, odds=sure if dated else RIVAL, ref=ref)
    if (to := meaning.slots.get("to") or meaning.slots.get("who")) and isinstance(last[0], Item):
        odds = sure if gave in ("reassign", "add") and not pointer_in(meaning.text).also else RIVAL
        instead(turn, meaning, "reassign", odds=odds, ref=ref, to=to, who=())


def _on_another_item(turn: Turn, meaning: Meaning) -> None:
    """The last order again. Unless it is for this item as well, it is taken back from the other."""
    earlier = turn.earlier
    if "gave" not in turn.kept and earlier.gave and earlier.gave.intent in _REPEATABLE:
        turn.kept = {"gave": earlier.gave.model_dump(mode="json"), "fact": earlier.facts[0]}
    if "gave" not in turn.kept:
        return
    gave = Meaning.model_validate(turn.kept["gave"])
    found = references.find(turn, meaning, [candidates.followed(turn)])
    if not (found.records and found.sure):
        return
    undone = Undo.verb in (order.verb for order in turn.tx.planned.orders)
    if not (undone or pointer_in(meaning.text).also or gave.intent == "chase"):
        turn.confirm(turn.say("meant_instead", what=changes.named(turn.language, found.records)))
        inbox.reverse(turn, Undo(turn.kept["fact"]), "undone")
    elif gave.intent == "chase" and not pointer_in(meaning.text).also:
        gave = gave.model_copy(update={"odds": {"chase": RIVAL}})
    ref = tuple(item.id for item in found.records)
    slots = {slot: words for slot, words in meaning.slots.items() if slot not in ("ref", "who")}
    instead(turn, gave, gave.intent, odds=None, ref=ref, who=(), **slots)
