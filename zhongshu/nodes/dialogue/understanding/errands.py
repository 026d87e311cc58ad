"""How sure a reading must be for a job to be taken on, or for a remark to be heeded."""

import re

from zhongshu.nodes.dialogue.understanding.orders import SURE, SURE_UNSEEN
from zhongshu.policy.facts.editing import original_of
from zhongshu.services.dialogue import Turn
from zhongshu.state.meanings import Intent, Meaning, Slot

_STATEMENTS: tuple[Intent, ...] = (
    "fragment", "yes", "no", "thanks", "hello", "chat", "work", "self", "standing", "method", "rule",
    "expect", "intend", "propose", "decide", "worry", "went_well", "went_badly", "blocked", "unrecorded",
)  # fmt: skip
_SURE_ORDER = 0.8
_WORD = re.compile(r"[A-Za-z]+")


def is_taken(turn: Turn, meaning: Meaning, *kin: Intent) -> bool:
    """A member's job waits for the owner, so it must have been given where she can see it."""
    case = turn.case
    allowed = case.by_owner or (turn.env.principal.role == "member" and case.fact.audience is None)
    sure = meaning.odds_of(meaning.intent, *kin) >= (SURE_UNSEEN if turn.hosted else SURE)
    return allowed and sure and not original_of(case.fact)


def is_heard(turn: Turn, meaning: Meaning) -> bool:
    """Nobody sees a misreading of overheard talk, so that takes higher odds."""
    sure = meaning.confidence >= (SURE if turn.addressed and not turn.hosted else SURE_UNSEEN)
    return sure and not (original_of(turn.case.fact) or meaning.text.rstrip().endswith(("?", "？")))


def is_order(meaning: Meaning, *but: Intent) -> bool:
    """An answer can be read as nearly anything, though seldom as one order with high odds."""
    asking = sum(odds for intent, odds in meaning.odds.items() if intent.startswith("q_"))
    return meaning.intent not in (*_STATEMENTS, *but) and max(meaning.confidence, asking) >= _SURE_ORDER


def stretch(meaning: Meaning, slot: Slot) -> str:
    """From the slot's first word to its last, with whatever stands between."""
    if not (tagged := meaning.slots.get(slot)):
        return ""
    text = meaning.text
    start, last = text.find(tagged[0]), text.rfind(tagged[-1])
    if not 0 <= start <= last:
        return " ".join(tagged)
    end = last + len(tagged[-1])
    for word in _WORD.finditer(text):  # a tag may start or end inside a word
        start = word.start() if word.start() < start < word.end() else start
        end = word.end() if word.start() < end < word.end() else end
    return text[start:end]


def text_of(meaning: Meaning) -> str:
    """Words between two stretches of text may be a "not", so they stay unless they are another argument."""
    whole = stretch(meaning, "text")
    others = (words for slot in ("when", "lead") for words in meaning.slots.get(slot, ()))
    return meaning.words("text") or "" if any(words in whole for words in others) else whole
