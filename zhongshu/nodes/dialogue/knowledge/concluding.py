"""Turns that add to the team's knowledge or change it. Each ends in a card, which the owner answers."""

from collections.abc import Sequence

from zhongshu.language.deadlines import find_deadline
from zhongshu.language.text import clip, yes_or_no
from zhongshu.nodes.dialogue.knowledge import knowing
from zhongshu.nodes.dialogue.understanding import candidates, errands
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, SURE, instead, offer, order, takes_orders
from zhongshu.nodes.ledger import reasons
from zhongshu.nodes.memory import captions
from zhongshu.perception.memory import conclusions, drafting
from zhongshu.perception.references import LIKELY, fits, pointer_in
from zhongshu.policy.items import changes
from zhongshu.policy.memory import phrases
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.services.erasure.scope import Scope
from zhongshu.services.memory import discussion, knowledge
from zhongshu.services.memory.knowledge import Held
from zhongshu.state.actions import Approval
from zhongshu.state.commands.facts import Forget
from zhongshu.state.commands.inbox import AnswerInWords, ListCards
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.ledger import Decision
from zhongshu.state.meanings import Meaning
from zhongshu.state.memory import Entry
from zhongshu.state.records import Record
from zhongshu.state.signals import Cue, Signal

SURE_OVERHEARD = 0.8


def _keep_conclusions(turn: Turn, meaning: Meaning) -> bool:
    """`perceive` has already made signals of what is plainly stated. False if it made none of these words."""
    kept = [
        ruling
        for ruling in turn.read
        if ruling.type.startswith("propose") and conclusions.overlap(ruling.bound.signal.text, meaning.text)
    ]
    turn.rulings += [ruling for ruling in kept if ruling not in turn.rulings]
    return bool(kept)


def _propose(turn: Turn, signal: Signal) -> None:
    """In place of whatever card the bare words would have got."""
    turn.overrule("propose_memory", "propose_decision")
    turn.read_as(signal.act, signal.text, **signal.model_dump(include={"why", "earlier", "about", "cue"}))


def _is_meant(turn: Turn, meaning: Meaning) -> bool:
    return meaning.confidence >= (conclusions.SURE if turn.addressed else SURE_OVERHEARD)


@on("remember", "rule", "insight", "decide")
def state(turn: Turn, meaning: Meaning) -> None:
    signal = conclusions.signal_of(meaning)
    if turn.answered:
        return _propose(turn, signal.model_copy(update={"text": meaning.words("text")}))
    if not signal.text and turn.talks and not (turn.case.scene.quoted or turn.case.scene.turns):
        turn.ask_for("text", knowing.say(turn, "remember_what"))
    return None if _keep_conclusions(turn, meaning) else turn.pass_on()


@on("propose")
def propose(turn: Turn, meaning: Meaning) -> None:
    """A suggestion is not kept. It is found again if somebody settles it."""
    if meaning.confidence < SURE or not turn.talks or meaning.odds_of("work") >= RIVAL:
        turn.pass_on()
    elif turn.env.model():
        turn.read_as("lookup", meaning.text)
    else:
        turn.reply(knowing.say(turn, "only_proposed"))


@on("settle", overheard="anyone")
def settle(turn: Turn, meaning: Meaning) -> None:
    if turn.answered:
        return _propose(turn, discussion.Plan(meaning.words("text") or "", "", ()).as_signal())
    if not _is_meant(turn, meaning):
        return turn.pass_on()
    if turn.addressed and takes_orders(turn) and len(cards := turn.earlier.cards) == 1:
        instead(turn, meaning, "approve", ref=(cards[0].id,), who=())
    try:
        people = references.people_in(turn, meaning)
    except InputError:
        people = list(meaning.slots["who"])
    if plan := discussion.plan_meant(turn.job, meaning, people):
        statement = captions.stated(turn.job, plan.statement)
        return _propose(turn, plan._replace(statement=statement).as_signal())
    # With no plan to be found, the words are a decision only if they name what was chosen.
    names_it = knowing.subject_of(meaning) and not pointer_in(meaning.words("ref") or "").back
    if names_it and any(ruling.type.startswith("propose") for ruling in turn.read):
        return turn.pass_on()
    turn.overrule("propose_memory", "propose_decision")
    if turn.addressed and turn.talks:
        turn.ask_for("text", knowing.say(turn, "settle_what"))
    return None


@on("amend", overheard="anyone")
def amend(turn: Turn, meaning: Meaning) -> None:
    if not (_is_meant(turn, meaning) and (found := knowing.meant(turn, meaning, or_latest=True))):
        if turn.addressed and _is_meant(turn, meaning) and not _keep_conclusions(turn, meaning):
            return _propose(turn, conclusions.signal_of(meaning))
        return None if turn.rulings else turn.pass_on()
    target = _one_of(turn, found)
    # An amendment is always read with its decision. An entry stands alone, so it keeps all the words.
    alone = not (isinstance(target, Decision) and target.binds)
    text = meaning.text.strip() if alone else conclusions.without_lead_in(meaning) or meaning.text
    return _propose(turn, _about(target, text, "amends"))


def _move_instead(turn: Turn, meaning: Meaning, when: str) -> None:
    """A new time may be for a reminder, or for what was just set."""
    if "ref" not in meaning.slots:
        if not {"add", "remind", "move", "move_reminder"}.isdisjoint(turn.earlier.intents):
            instead(turn, meaning, "fragment", when=(when,), text=())
    elif references.find(turn, meaning, [candidates.own_reminders(turn)]).records:
        odds = RIVAL if knowing.meant(turn, meaning) else None
        instead(turn, meaning, "move_reminder", odds=odds, when=(when,), text=())


@on("change")
def change(turn: Turn, meaning: Meaning) -> None:
    if time := find_deadline(meaning.text, turn.case.now):
        _move_instead(turn, meaning, time.words)
    if not (found := knowing.meant(turn, meaning)):
        if _keep_conclusions(turn, meaning):
            return None
        if not (turn.talks and _is_meant(turn, meaning)):
            return turn.pass_on()
        return turn.reply(knowing.say(turn, "nothing_to_change"))
    target = _one_of(turn, found)
    words = meaning.words("when") or meaning.words("to") or errands.stretch(meaning, "text")
    if not words:
        turn.kept["target"] = target.id
        turn.ask_for("text", knowing.say(turn, "change_to_what", text=clip(target.label, 200)))
    text = drafting.with_new_value(target.label, words)
    if text is None and not turn.answered and knowledge.is_partial(target, words):
        subject = meaning.words("ref")
        if not (subject and knowing.subject_of(meaning)):
            turn.kept["target"] = target.id
            turn.ask_for("text", knowing.say(turn, "change_to_what", text=clip(target.label, 200)))
        text = knowing.say(turn, "now_is", subject=subject, value=words)
    return _propose(turn, _about(target, text or words, "contradicts"))


def _about(target: Held, text: str, cue: Cue) -> Signal:
    act = "decide" if isinstance(target, Decision) else "note"
    return Signal.model_validate(
        {"type": "decision", "act": act, "text": text, "about": target.id, "cue": cue}
    )


def _one_of(turn: Turn, found: Sequence[Held]) -> Held:
    """Overheard, nobody is asked: the card names the likeliest, and the owner checks it."""
    if len(found) > 1 and turn.addressed and turn.talks:
        offer(turn, "ref", turn.say("which"), found)
    return found[0]


@on("withdraw", overheard="anyone")
def withdraw(turn: Turn, meaning: Meaning) -> None:
    writes, flagged = reasons.withdraw(turn.job, meaning.text.strip())
    if not flagged or meaning.confidence < 2 * RIVAL:
        if not turn.addressed or not turn.talks:
            turn.pass_on()
        elif not _keep_conclusions(turn, meaning):
            turn.reply(knowing.say(turn, "nothing_rests_on_it"))
        return
    turn.write(writes)
    turn.overrule("propose_decision", "session_update")
    if _keep_conclusions(turn, meaning):  # an entry may hold the finding too
        turn.rulings = [ruling for ruling in turn.rulings if ruling.type != "propose_decision"]
    if turn.addressed:
        for decision in filter(turn.sees, flagged):
            turn.reply(
                knowing.say(turn, "under_review", text=clip(decision.statement, 200)), about=[decision]
            )


@order("forget")
def forget(turn: Turn, meaning: Meaning) -> None:
    """Erasure cannot be undone, so it always asks first."""
    if turn.hosted:
        return turn.pass_on()
    named, rest = references.without_names(turn, meaning.words("ref") or "")
    if named and pointer_in(rest).every and not turn.case.speaks_for(named[0]):
        return turn.reply(knowing.say(turn, "forget_person", who=named[0]))
    found = knowing.meant(turn, meaning)
    card = None if found else _proposal_meant(turn, meaning)
    if not (found or card):
        if meaning.odds_of("drop") >= RIVAL / 3 and meaning.odds_of("drop") < 1:
            instead(turn, meaning, "drop", odds=meaning.odds_of("drop"))
        return turn.reply(knowing.say(turn, "nothing_to_forget"))
    if len(found) == 1 and isinstance(found[0], Decision) and _calls_off(turn):
        ended = knowing.say(turn, "called_off", text=clip(found[0].statement, 200))
        return _propose(turn, _about(found[0], ended, "contradicts"))
    if not turn.case.by_owner:
        return turn.reply(knowing.say(turn, "only_owner_forgets"))
    # The order names what is to go, and our questions quote it, so those turns go too.
    asking = tuple(turn.kept.get("asking", ()))
    turn.kept["asking"] = [*asking, turn.case.fact.id]
    target = card or _one_of(turn, found)
    turn.kept["target"] = target.id
    question = knowing.say(turn, "erase_it", text=clip(card.text if card else target.label, 200))
    turn.confirm(question + _going_with(turn, target))
    turn.plan(Forget(target.id, batch=asking))
    return turn.reply(knowing.say(turn, "erased"))


def _calls_off(turn: Turn) -> bool:
    """A decision that is scrapped keeps its history, unlike one that is to be forgotten."""
    return not turn.confirmed and turn.env.turns().read(turn.words)[0].odds_of("drop") >= RIVAL


def _going_with(turn: Turn, target: Record) -> str:
    """What else stands on the messages that are erased."""
    scope = Scope(turn.tx)
    scope.take_with_sources(target)
    lost = (one for one in scope.records.values() if one.id != target.id and turn.sees(one))
    standing = [one for one in lost if isinstance(one, Entry) and one.state != "outdated"]
    return turn.say("erased_with_it", what=changes.named(turn.language, standing)) if standing else ""


def _proposal_meant(turn: Turn, meaning: Meaning) -> Approval | None:
    """What waits to be remembered may be forgotten too."""
    cards = [card for card in turn.view.find(Approval, state="waiting", kind="memory") if card.text]
    if "target" in turn.kept:
        return next((card for card in cards if card.id == turn.kept["target"]), None)
    if not (subject := knowing.subject_of(meaning)):
        return next((card for card in turn.earlier.cards if card in cards), None)
    scores = fits(subject, [(card.text,) for card in cards], None)
    return cards[scores.index(max(scores))] if scores and max(scores) >= LIKELY else None


def hear(turn: Turn, meanings: Sequence[Meaning]) -> Sequence[Meaning]:
    """Take "replace" or "keep both", which a card offers by name, as its answer."""
    named = phrases.choice(turn.words) in ("both", "no") and yes_or_no(turn.words) is None
    chooses = named or phrases.place_to_replace(turn.words) is not None
    if (
        not (chooses and turn.addressed and takes_orders(turn) and turn.case.by_owner)
        or turn.earlier.question
    ):
        return meanings
    cards = [card for card in turn.ask(ListCards()) if card.standing]
    shown = {*(card.id for card in turn.earlier.cards), *turn.earlier.just_listed}
    cards = [card for card in cards if card.id in shown] or cards
    if len(cards) == 1:
        _answer(turn, cards[0])
    elif cards:
        turn.reply(knowing.say(turn, "which_card"))
    return () if cards else meanings


def _answer(turn: Turn, card: Approval) -> None:
    try:
        writes = turn.plan(AnswerInWords(card.id, turn.words, version=card.version))
    except RefusedError:
        turn.reply(knowing.say(turn, "not_on_the_card"))
        return
    turn.lines += knowing.answered(turn, card, writes, kept=phrases.choice(turn.words) != "no")
