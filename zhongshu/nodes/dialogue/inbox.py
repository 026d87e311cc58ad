"""Cards, and taking a turn back."""

from zhongshu.language.clauses import clauses
from zhongshu.memory_store.judging import verdicts
from zhongshu.memory_store.provenance import journal
from zhongshu.nodes.concern.by_hand.undo import is_reversible
from zhongshu.nodes.concern.by_hand.undo import reverse as reversed_by
from zhongshu.nodes.concern.rights import tell
from zhongshu.nodes.dialogue.knowledge import knowing, planning
from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import (
    RIVAL,
    carry_out,
    check,
    instead,
    offer,
    order,
    resolved,
)
from zhongshu.perception.references import pointer_in
from zhongshu.perception.statements.negation import is_negated
from zhongshu.policy.items import changes
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.services.memory import similar
from zhongshu.state.actions import Action, Approval, Schedule
from zhongshu.state.cases import Writes
from zhongshu.state.commands.inbox import Approve, ListCards, Reject
from zhongshu.state.commands.items import Redo, Undo
from zhongshu.state.commands.plans import AnswerOnGap, ChangeAnswer, TakeBackAnswers
from zhongshu.state.facts import Order
from zhongshu.state.gaps import Topic
from zhongshu.state.items import Item
from zhongshu.state.meanings import Meaning
from zhongshu.state.records import Change

SHOWN = 10
_ANSWERING = (AnswerOnGap.verb, ChangeAnswer.verb)
_REVERSING = (Undo.verb, Redo.verb, TakeBackAnswers.verb)
_NO_ORDERS = ("undo", "redo", "thanks", "hello", "help")


def _cards(turn: Turn) -> list[Approval]:
    """The inbox is the owner's and her deputy's. Anyone else has the cards that only they may see."""
    case, cards = turn.case, turn.ask(ListCards())
    if case.by_owner or case.speaks_for(case.tenant.preferences.deputy):
        return cards
    return [card for card in cards if card.audience == (case.fact.sender,)]


@on("q_inbox")
def listed(turn: Turn, meaning: Meaning) -> None:
    cards = _cards(turn)
    lines = [turn.say("cards" if cards else "no_card", count=len(cards))]
    lines += changes.numbered([card.summary for card in cards[:SHOWN]])
    lines += [turn.say("more", count=len(cards) - SHOWN)] if len(cards) > SHOWN else []
    turn.reply("\n".join(lines), listing=cards[:SHOWN])


def _was_shown(turn: Turn, card: Approval) -> bool:
    """Words go to another person only once the owner has seen them in a reply."""
    return card.kind != "action" or any(card.text in reply.text for reply in turn.earlier.replies)


@order("approve", "reject")
def answer(turn: Turn, meaning: Meaning) -> None:
    cards, approving = _cards(turn), meaning.intent == "approve"
    if not (turn.answered or pointer_in(meaning.words("ref") or "").words or "who" in meaning.slots):
        listed = tuple(card.id for card in cards if card.id in turn.earlier.just_listed)
        turn.focus = turn.focus or listed or tuple(card.id for card in turn.earlier.cards)
    found = resolved(turn, meaning, [cards], noun="card", otherwise=_with_no_card)
    found.sweeping &= approving and not all(card.id in turn.earlier.listed for card in found.records)
    # She may approve a nudge that she names. What a bare "approve" would send, she must have read.
    unnamed = not meaning.slots or found.sweeping
    found.sure &= not (approving and unnamed) or all(_was_shown(turn, card) for card in found.records)
    found.sure &= not _is_mixed(turn, meaning)
    summaries = "\n".join(card.summary for card in found.records)
    if not approving and [card.id for card in found.records] == [*turn.earlier.just_listed]:
        # "Don't send it" reads much like idle talk, but not when the card has just been shown.
        meaning = meaning.model_copy(update={"odds": {"reject": meaning.odds_of("reject", "no", "chat")}})
    check(turn, meaning, "yes" if approving else "no", found=found, cards=summaries)
    for card in found.records:
        start = len(turn.lines)
        command = (Approve if approving else Reject)(card.id, version=card.version)
        writes = carry_out(turn, command, otherwise="news_noted")
        if card.kind in ("memory", "decision") and card.text and card.verb != similar.DISPUTE:
            turn.lines[start:start] = knowing.answered(turn, card, writes, kept=approving)
        else:
            turn.lines.insert(start, turn.say("approved" if approving else "rejected", card=card.summary))


def _is_mixed(turn: Turn, meaning: Meaning) -> bool:
    """Whether it may approve some and reject others. Each clause is read on its own as well."""
    parts = [] if "but" in meaning.slots else clauses(meaning.text)
    if len(parts) < 2:
        return False
    read = [one for part in parts for one in turn.env.turns().read(part)]
    if meaning.intent == "reject":
        return any(one.odds_of("approve") >= RIVAL for one in (meaning, *read))
    return any(one.odds_of("reject", "no", "drop", "snooze") >= RIVAL or is_negated(one.text) for one in read)


def _with_no_card(turn: Turn, meaning: Meaning, words: str) -> None:
    for rival in ("close", "drop", "settle", "decide", "undo"):
        if meaning.odds_of(rival) >= RIVAL:
            instead(turn, meaning, rival, odds=meaning.odds_of(rival))


@on("yes", "no")
def bare_answer(turn: Turn, meaning: Meaning) -> None:
    """With no question open, it answers the card that the last turn raised or showed."""
    earlier, waiting = turn.earlier, {card.id: card for card in _cards(turn)}
    raised = [card.id for card in earlier.cards if card.kind in ("memory", "decision", "action")]
    cards = [waiting[one] for one in raised or earlier.just_listed if one in waiting]
    intent: Meaning = meaning.model_copy(
        update={"intent": "approve" if meaning.intent == "yes" else "reject"}
    )
    if len(cards) == 1 and _was_shown(turn, cards[0]):
        odds = meaning.odds_of(meaning.intent, intent.intent)
        instead(turn, meaning, intent.intent, odds=odds, ref=(cards[0].id,))
    if cards:
        turn.meaning = intent
        offer(turn, "ref", turn.say("which"), cards)
    if meaning.intent == "no" and earlier.just_changed and meaning.text.strip() == turn.words:
        # "Cancel that" takes back what was just made. After any other change, a bare no is asked about.
        made = "ref" in meaning.slots or not {"add", "remind"}.isdisjoint(earlier.intents)
        instead(turn, meaning, "undo", odds=meaning.odds_of("no", "undo", "drop") if made else RIVAL)
    if turn.talks and not turn.lines and meaning.text.strip() == turn.words:
        turn.reply(turn.say("nothing_asked" if meaning.intent == "yes" else "never_mind"))


def _steps(turn: Turn, fact_id: str) -> list[Change]:
    return [change for change in journal.find(turn.tx, fact=fact_id) if is_reversible(change)]


@order("undo")
def undo(turn: Turn, meaning: Meaning) -> None:
    """The latest turn that changed something and still stands, or the latest that changed the item named."""
    named = set()
    if pointer_in(meaning.words("ref") or "").words:
        found = references.find(turn, meaning, [[*candidates.followed(turn), *candidates.closed(turn)]])
        named = {item.id for item in found.records} if found.sure else set()
    for fact_id in turn.earlier.facts:
        verdict, steps = verdicts.get(turn.tx, fact_id), _steps(turn, fact_id)
        if verdict is None or (named and named.isdisjoint(step.record for step in steps)):
            continue
        if not named and any(order.verb in _ANSWERING for order in verdict.orders):
            if all(step.undone for step in journal.find(turn.tx, fact=fact_id, kind=Topic.KIND)):
                continue
            check(turn, meaning, "no", "reopen", "redo")
            return planning.take_back(turn, fact_id)
        waits = any(card.state == "waiting" and card.source == fact_id for card in verdict.cards)
        if waits or any(not step.undone for step in steps):
            idle = all(one.startswith("q_") or one in _NO_ORDERS for one in turn.earlier.intents)
            if not (named or idle or fact_id == turn.earlier.facts[0]):
                changed = [
                    one for step in steps if (one := turn.tx.any_record(step.record)) and turn.sees(one)
                ]
                turn.confirm(turn.say("undo_earlier", what=changes.named(turn.language, changed[:1])))
            if (
                "ref" in meaning.slots
                and not named
                and len(verdict.orders) > 1
                and pointer_in(meaning.words("ref") or "").words
            ):
                turn.confirm(turn.say("undo_whole"))
            check(turn, meaning, "no", "reopen", "redo")
            if not turn.case.by_owner and steps and all(map(_changed_an_item, steps)):
                return _take_back_own(turn, fact_id)
            return reverse(turn, Undo(fact_id), "undone")
        if not steps and any(order.verb not in _REVERSING for order in verdict.orders):
            return turn.reply(turn.say("cannot_undo"))
    if named:
        instead(turn, meaning, "reopen", odds=RIVAL)
    return None if turn.hosted else turn.reply(turn.say("nothing_to_undo"))


def _changed_an_item(step: Change) -> bool:
    return step.kind == Item.KIND and step.before is not None


def _take_back_own(turn: Turn, fact_id: str) -> None:
    """A member's last turn. Whoever heard of that change hears that it is taken back."""
    writes = reversed_by(turn.job, [fact_id])
    turn.lines.append(turn.say("undone"))
    for item in [record for record in writes.records if isinstance(record, Item)]:
        turn.lines += changes.described(turn.language, turn.tx.stored(Item, item.id), item, turn.case.now)
        writes += tell(turn.job, item, "member_undid")
    turn.write(writes + Writes(orders=[Order(verb=Undo.verb, subject=fact_id)]))


@order("redo")
def redo(turn: Turn, meaning: Meaning) -> None:
    for fact_id in turn.earlier.facts:
        verdict = verdicts.get(turn.tx, fact_id)
        undone = [order.subject for order in verdict.orders if order.verb == Undo.verb] if verdict else []
        if verdict and any(order.verb == TakeBackAnswers.verb for order in verdict.orders):
            break  # she can give the answer again
        if undone and not _steps(turn, undone[0]):
            break  # it withdrew a card, which cannot come back, and an earlier undo is not what is meant
        if undone and any(step.undone for step in _steps(turn, undone[0])):
            check(turn, meaning)
            return reverse(turn, Redo(undone[0]), "redone")
    return turn.reply(turn.say("nothing_to_redo"))


def reverse(turn: Turn, command: Undo | Redo, line: str) -> None:
    start = len(turn.lines)
    writes = carry_out(turn, command, otherwise="as_before")
    turn.lines.insert(start, turn.say(line))
    turn.lines += _others(turn, writes)
    for action in turn.view.find(Action, source=command.id, status="sent", type=("nudge", "report", "relay")):
        turn.reply(turn.say("had_gone", who=action.to))


def _others(turn: Turn, writes: Writes) -> list[str]:
    lines = []
    for record in writes.records:
        if turn.sees(record) and not isinstance(record, Item | Action):
            gone = isinstance(record, Approval) and record.state != "waiting"
            gone |= isinstance(record, Schedule) and record.next_at is None
            shown = (
                record
                if record.label.strip(": ") and gone
                else turn.tx.stored(type(record), record.id) or record
            )
            lines.append(
                turn.say("is_withdrawn" if gone else "as_before", item=changes.quoted(turn.language, shown))
            )
    return lines
