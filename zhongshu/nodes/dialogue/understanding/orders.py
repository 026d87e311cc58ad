"""What every order goes through: who may give it, how sure it is, what it points at, what it changed."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NoReturn

from zhongshu.language.clauses import clauses, is_conditional, is_question
from zhongshu.memory_store.records import R
from zhongshu.perception.statements.negation import is_negated
from zhongshu.policy.facts.editing import original_of
from zhongshu.policy.items import changes
from zhongshu.policy.week.wording import day
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.services.dialogue.intents import Handler, handle_as
from zhongshu.services.dialogue.references import Found
from zhongshu.services.dialogue.turn import AskingBack, Finished
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands import Command
from zhongshu.state.items import Item
from zhongshu.state.meanings import Intent, Meaning, Slot

SURE = 0.7
SURE_UNSEEN = 0.9
"""For the form of a question, or behind a host's agent, where nobody reads the reply."""
BORNE_OUT = 0.55
"""Enough when the words also fit something that exists, and no rival says that they order nothing."""
RIVAL = 0.15
MOST_OFFERED = 8
_ON_WHAT_IT_NAMES: tuple[Intent, ...] = ("close", "drop", "chase", "reopen", "pin", "stop_reminder")


def takes_orders(turn: Turn) -> bool:
    """History, an edit, and an agent's or a source's words are read as news, and order nothing."""
    fact = turn.case.fact
    return fact.live and turn.env.principal.role in ("owner", "member") and not original_of(fact)


def order(*intents: Intent) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        @wraps(handler)
        def guarded(turn: Turn, meaning: Meaning) -> None:
            if takes_orders(turn):
                handler(turn, meaning)
            else:
                turn.pass_on()

        return on(*intents)(guarded)

    return register


def model_can_take_it(turn: Turn) -> bool:
    model = turn.env.model()
    return model is not None and not (model.failure or turn.answered) and turn.env.may_spend(turn.case.tenant)


def is_sure(turn: Turn, meaning: Meaning, *kin: Intent, borne_out: bool = False) -> bool:
    """`kin` are the intents that come to the same here."""
    odds = meaning.odds_of(*{meaning.intent, *kin})
    idle = sum(p for one, p in meaning.odds.items() if one.startswith("q_") or one in ("chat", "other"))
    if meaning.intent in ("close", "drop"):
        idle += meaning.odds_of("work")  # "nearly done" is progress, and a wrong close drops a promise
    if is_conditional(turn.words) or _has_a_dissenting_clause(turn, meaning, kin):
        return False
    if meaning.intent == "drop" and meaning.odds_of("work") >= RIVAL:
        return False
    if meaning.intent == "close" and is_negated(meaning.text):
        return False
    if meaning.intent == "chase" and "but" not in meaning.slots and len(clauses(meaning.text)) > 1:
        odds *= not is_negated(meaning.text)  # it may spare someone, and a nudge cannot be taken back
    if turn.hosted or is_question(meaning.text):
        return odds >= SURE_UNSEEN
    return idle < RIVAL * 1.5 and odds >= (BORNE_OUT if borne_out else SURE)


def _has_a_dissenting_clause(turn: Turn, meaning: Meaning, kin: Sequence[Intent]) -> bool:
    """A later clause gave it a person or a second subject, but says something else when it is read alone.

    So it is in "the notes are done, the design nearly" and "chase them all, no need to chase Sam".
    """
    first, *later = clauses(meaning.text) or [""]
    people, subjects = meaning.slots.get("who", ()), meaning.slots.get("ref", ())
    given = (*people, *(subjects if any(words in first for words in subjects) else ()))
    for clause in later if meaning.intent in _ON_WHAT_IT_NAMES and "but" not in meaning.slots else ():
        if any(words in clause and words not in first for words in given):
            alone = turn.env.turns().read(clause)[0]
            if alone.odds_of(meaning.intent, *kin, "fragment") < SURE and references.has_content(
                references.rest_of(meaning.model_copy(update={"text": clause}))
            ):
                return True
    return False


def check(turn: Turn, meaning: Meaning, *kin: Intent, found: Found[Any] | None = None, **fields: Any) -> None:
    """Go on only with a sure reading or a yes. The question is the catalog's line `do_` and the intent."""
    sure = is_sure(turn, meaning, *kin, borne_out=found is not None) and (found is None or found.sure)
    # Whoever answers "when should I move it to?" has agreed that it is to be moved.
    agreed = turn.confirmed or (turn.answered in ("when", "to") and not (found and found.sweeping))
    if agreed or (sure and not (found and found.sweeping and meaning.intent != "chase")):
        return
    if meaning.odds_of("work") >= RIVAL and any(one.type != "session_update" for one in turn.read):
        turn.pass_on()  # it may be their own promise or news, which needs no yes
        raise Finished
    what = changes.named(turn.language, found.records) if found else ""
    condition = turn.say("no_conditions") if is_conditional(turn.words) else ""
    deed = turn.say(f"do_{meaning.intent}", **{"what": what} | fields)
    raise AskingBack(condition + turn.say("did_you_mean", deed=deed), "yes", unsure=not sure)


def resolved(
    turn: Turn,
    meaning: Meaning,
    tiers: Sequence[Sequence[R]],
    slot: Slot = "ref",
    *,
    noun: str = "item",
    every: bool = False,
    otherwise: Callable[[Turn, Meaning, str], None] | None = None,
) -> Found[R]:
    """At least one record, or else a question. `otherwise` may take over when the words fit nothing."""
    by_id = {record.id: record for tier in tiers for record in tier}
    held = [by_id[one] for one in turn.kept.get(slot, ()) if one in by_id]
    if held and turn.answered != slot:
        return Found(held, sure=turn.kept.get("sure", True))
    found = references.find(turn, meaning, tiers, slot, every=every or "but" in meaning.slots)
    if "but" in meaning.slots and slot == "ref" and found.records:
        # An exception that names no record may be a part of this one: "done, except for the appendix".
        found.sure &= references.without_exceptions(turn, meaning, [*by_id.values()]) is not None
        found.records = excepting(turn, meaning, found.records)
        if not found.records:
            turn.reply(turn.say("none_left"))
            raise Finished
    found.records = [*held, *(one for one in found.records if one not in held)]
    sure = found.sure or bool(found.rivals)  # choosing among rivals settles the doubt
    turn.kept |= {slot: [one.id for one in found.records], "sure": sure and turn.kept.get("sure", True)}
    if found.rivals:
        offer(
            turn,
            slot,
            turn.say(f"which_to_{meaning.intent}" if meaning.intent in ("close", "drop") else "which"),
            found.rivals,
        )
    if found.missed and found.records:
        turn.reply(turn.say(f"no_{noun}_like", words=found.missed))
    if found.records:
        return found
    if otherwise:
        otherwise(turn, meaning, found.missed or "")
    missed = turn.say(f"no_{noun}_like", words=found.missed) if found.missed else turn.say(f"no_{noun}")
    if near := found.near or (list(tiers[0]) if len(tiers[0]) <= 3 and found.missed else []):
        offer(turn, slot, missed + turn.say("nearest"), near, unsure=True)
    raise AskingBack(missed, slot, unsure=bool(found.missed))


def excepting(turn: Turn, meaning: Meaning, records: Sequence[R]) -> list[R]:
    if (kept := references.without_exceptions(turn, meaning, records)) is None:
        if len(records) == 1:  # "the logo is in, but not the brochure"
            return list(records)
        turn.reply(turn.say("no_exception", words=meaning.words("but")))
        raise Finished
    return kept


def offer(turn: Turn, slot: Slot, heading: str, records: Sequence[R], *, unsure: bool = False) -> NoReturn:
    shown = records[:MOST_OFFERED]
    lines = changes.numbered([changes.line(turn.language, one, turn.case.now) for one in shown])
    more = [turn.say("more", count=len(records) - len(shown))] if len(records) > len(shown) else []
    raise AskingBack("\n".join([heading, *lines, *more]), slot, tuple(one.id for one in shown), unsure=unsure)


def instead(
    turn: Turn, meaning: Meaning, intent: Intent, *, odds: float | None = None, **slots: Any
) -> NoReturn:
    """What exists shows that another intent was meant."""
    turn.kept = {}
    filled = {slot: words for slot, words in (meaning.slots | slots).items() if words}
    read = {"intent": intent, "slots": filled, "odds": {intent: odds or meaning.confidence}}
    handle_as(turn, meaning.model_copy(update=read))
    raise Finished


def carry_out(turn: Turn, command: Command[Any], *, otherwise: str | None = None) -> Writes:
    """Plan it, and name all that it changed. `otherwise` is the line for an item that shows no change."""
    planned = {record.id: record for record in turn.tx.planned.records if isinstance(record, Item)}
    writes = turn.plan(command)
    items = [record for record in writes.records if isinstance(record, Item) and turn.sees(record)]
    for item in items:
        before = planned.get(item.id) or turn.tx.stored(Item, item.id)
        lines = changes.described(turn.language, before, item, turn.case.now)
        then = item.next_at and day(turn.language, item.next_at, turn.case.now, timed=True)
        unchanged = turn.say(otherwise or "as_it_was", item=changes.named(turn.language, [item]), next=then)
        turn.reply("\n".join(lines) or unchanged, about=items)
    show_cards(turn, writes)
    return writes


def show_cards(turn: Turn, writes: Writes) -> None:
    """With the exact words, so that a yes approves only what was seen."""
    for card in writes.records:
        if isinstance(card, Approval) and card.state == "waiting" and card.version == 1 and turn.sees(card):
            turn.reply(turn.say("waits", card=card.summary))
