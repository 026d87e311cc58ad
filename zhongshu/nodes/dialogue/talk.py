"""Turns that order nothing, fragments that lean on the last turn, and what is left to the message reader."""

from zhongshu.language.deadlines import find_deadline
from zhongshu.language.text import yes_or_no
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, SURE, instead, model_can_take_it
from zhongshu.policy.facts.refs import refs_in
from zhongshu.policy.sending import wording
from zhongshu.services.dialogue import Turn, on
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.reading import Label

_BAFFLED = 0.35
_MAY_BE_WORK = 0.3
_EXAMPLES: dict[Intent, str] = {
    "close": "close", "drop": "drop", "move": "move", "reassign": "reassign", "chase": "chase", "add": "add",
    "remind": "remind", "move_reminder": "remind", "stop_reminder": "remind", "remember": "remember",
    "rule": "remember", "q_status": "status", "q_open": "open", "q_overdue": "open",
}  # fmt: skip
"""The catalog's line `try_` and this shows how to say it."""


def is_baffling(turn: Turn, meaning: Meaning) -> bool:
    """Neither reader made anything of a whole turn, and it points at nothing."""
    unread = all(one.type in ("session_update", "direct_action") for one in turn.read)
    whole = turn.addressed and turn.talks and meaning.text.strip() == turn.words
    return whole and unread and meaning.confidence < _BAFFLED and not meaning.slots


def not_understood(turn: Turn, meaning: Meaning) -> None:
    """The chat model has it, or else the reply shows the nearest things that can be said."""
    if turn.hosted or not turn.talks:
        return None
    if model_can_take_it(turn):
        return turn.read_as("lookup", meaning.text)
    nearest = [*(_EXAMPLES[intent] for intent in meaning.odds if intent in _EXAMPLES), "open", "remind"]
    examples = [turn.say(f"try_{name}") for name in dict.fromkeys(nearest)][:3]
    return turn.reply(turn.say("not_understood", examples=wording.listed(turn.language, examples)))


def _keep_only(turn: Turn, *labels: Label) -> bool:
    """Let the message reader's rulings of these kinds stand. False if it has none."""
    bound = ((ruling, ruling.binding.signal) for ruling in turn.read if ruling.binding)
    kept = [
        one for one, signal in bound if signal.label in labels and signal.act not in ("remind", "delegate")
    ]
    turn.rulings += [one for one in kept if one.type != "session_update" and one not in turn.rulings]
    return bool(turn.rulings)


@on("hello", "thanks", "help")
def pleasantry(turn: Turn, meaning: Meaning) -> None:
    if meaning.odds_of("work", "close") >= RIVAL:
        turn.pass_on()
    elif turn.earlier.cards and meaning.intent == "thanks" and yes_or_no(turn.words):
        instead(turn, meaning, "yes", odds=meaning.odds_of("thanks", "yes"))  # 好的, straight after a card
    elif meaning.confidence < _BAFFLED and meaning.text.strip() == turn.words:
        not_understood(turn, meaning)
    elif meaning.intent == "help" or (turn.talks and meaning.text.strip() == turn.words):
        turn.reply(turn.say(meaning.intent))


@on("chat", "unrecorded")
def chat(turn: Turn, meaning: Meaning) -> None:
    """A negated order is chat, so it closes and moves nothing. A preference in it is kept."""
    if meaning.odds_of("work") >= _MAY_BE_WORK:
        turn.pass_on()
    elif meaning.text.strip() == turn.words and not _keep_only(turn, "person", "remember") and turn.talks:
        if turn.env.model() and turn.case.fact.live:
            turn.read_as("lookup", meaning.text)
        elif meaning.confidence < _BAFFLED:
            not_understood(turn, meaning)
        else:
            turn.reply(turn.say("chat"))


@on("other")
def other(turn: Turn, meaning: Meaning) -> None:
    if meaning.odds_of("work", "beyond", "watch", "plan") >= RIVAL:
        turn.pass_on()
    elif not turn.hosted:
        turn.read_as("lookup", meaning.text)


@on("wish")
def wish(turn: Turn, meaning: Meaning) -> None:
    if meaning.confidence < SURE:
        return turn.pass_on()
    return turn.read_as("pref", meaning.text)


@on("watch")
def watch(turn: Turn, meaning: Meaning) -> None:
    """The message reader follows it. If that saw no task, it is followed all the same."""
    if meaning.confidence < SURE or any(one.type.endswith(("concern", "watch")) for one in turn.read):
        return turn.pass_on()
    named = find_deadline(meaning.words("when") or meaning.text, turn.case.now)
    dated = {"due": named.at, "timed": named.timed, "assumed": named.assumed} if named else {}
    return turn.read_as(
        "delegate", meaning.text, title=meaning.words("text"), refs=refs_in(meaning.text), **dated
    )


@on("beyond")
def beyond(turn: Turn, meaning: Meaning) -> None:
    if meaning.confidence < SURE or any(ruling.type == "escalate" for ruling in turn.read):
        return turn.pass_on()
    return turn.read_as("escalate", meaning.text)
