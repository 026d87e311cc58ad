"""Asking someone a question on another's behalf, and bringing back the answer."""

import re
from collections.abc import Sequence
from datetime import timedelta

from zhongshu.language.clauses import clauses
from zhongshu.language.deadlines import find_deadline
from zhongshu.language.names import mentions_in
from zhongshu.language.orders import is_plain_question
from zhongshu.language.text import clip
from zhongshu.nodes.dialogue.understanding import errands
from zhongshu.nodes.dialogue.understanding.arguments import debtor_in
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, SURE, show_cards
from zhongshu.perception.plans import answers, particulars
from zhongshu.perception.references import LIKELY, fits
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import attending, lifecycle
from zhongshu.policy.items.attending import say
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.state.actions import Action
from zhongshu.state.cases import Case, Writes
from zhongshu.state.items import Item
from zhongshu.state.meanings import Intent, Meaning

_LABEL = re.compile(r"(?:answer|回复|答复) ?[:：]\s*", re.I)
_PERSONAL: tuple[Intent, ...] = ("self", "standing", "method", "wish", "worry", "leave", "remember")
_STILL_ASKED = timedelta(hours=4)
_A_BARE_ANSWER = 36
"""Bytes."""


@on("find_out")
def find_out(turn: Turn, meaning: Meaning) -> None:
    case, language = turn.case, turn.language
    if not errands.is_taken(turn, meaning, "chase", "relay"):
        return turn.pass_on()
    named = mentions_in(meaning.text, case.scene.people, case.scene.aliases)
    others = (name for name, _ in named if not case.speaks_for(name))
    who = debtor_in(turn, meaning, "who", strangers=True) or next(others, None)
    if who is None and (turn.env.model() or turn.hosted):
        return turn.pass_on()  # with nobody to ask, it may be something to look up
    who = who or turn.ask_for("who", say(language, "ask_whom"))
    if case.speaks_for(who) or ", " in who:
        return turn.pass_on()
    question = _question(meaning, who) or turn.ask_for("text", say(language, "ask_what", who=who))
    item = attending.inquiry(case, who, question, find_deadline(meaning.words("when") or "", case.now))
    around = references.rest_of(
        meaning.model_copy(update={"text": turn.words.replace(question, " ").replace(who, " ")})
    )
    # A stranger's name that holds a member's is more likely a misreading.
    garbled = any(name != who and name in who for name, _ in named)
    if garbled or not (turn.answered or is_plain_question(question, around)):
        turn.confirm(say(language, "shall_ask", who=who, text=attending.question(item)))
    writes = Writes.of("create_concern", item, f"{who} is asked, and the answer is passed on")
    sent = messages.message(case, "question", who, attending.question(item), about=item)
    turn.write(writes + sent)
    action = sent.records[0]
    assert isinstance(action, Action)
    if action.status == "awaiting_approval":
        return show_cards(turn, sent)
    fields = {"who": who, "question": question, "at": wording.when(language, action.at)}
    said = say(language, "will_ask" if action.at > case.now else "asking", **fields)
    by = wording.when(language, item.next_at)
    return turn.reply(said + say(language, "will_tell", by=by), about=[item])


def _question(meaning: Meaning, who: str) -> str:
    """The tag may have caught the end of the name."""
    words = errands.stretch(meaning, "text")
    start, name_at = meaning.text.find(words), meaning.text.find(who)
    if words and 0 <= name_at <= start < name_at + len(who):
        words = words[name_at + len(who) - start :]
    after = meaning.text[meaning.text.find(words) + len(words) :].strip(" ,，。?？")
    ends_it = not after.isascii() and len(after) <= 2  # 没有 or 吗, which make it a question
    return (words + after if words and ends_it else words).strip(" ,，。?？")


def owed(case: Case) -> list[Item]:
    """The questions that the sender has been asked, the latest first."""
    asked = (item for item in case.items.values() if item.act == "inquiry" and item.is_open)
    return sorted((item for item in asked if case.speaks_for(item.who)), key=lambda i: i.created_at)[::-1]


def hear(turn: Turn, meanings: Sequence[Meaning]) -> Sequence[Meaning]:
    """Pass on an answer. The result is what else the turn does."""
    case, said = (
        turn.case,
        [one for one in meanings if not errands.is_order(one, "close", "change", "q_status")],
    )
    heard = [
        item
        for item in owed(case)
        if turn.addressed or may_see(case.tenant, (item.asker or "",), case.viewers)
    ]
    labelled = _LABEL.match(turn.words) if heard and turn.addressed else None
    said = list(meanings) if labelled else said
    if not (said and heard):
        return meanings
    if not (item := heard[0] if labelled else _answered(turn, heard, said)):
        if turn.addressed and turn.talks and not turn.earlier.question:
            turn.reply(say(turn.language, "still_asked", asker=heard[0].asker, question=heard[0].goal))
            return [one for one in meanings if one.intent != "fragment"]  # it corrects nothing earlier
        return meanings
    text = turn.words if len(said) == len(meanings) else " ".join(one.text.strip() for one in said)
    text = text[labelled.end() :] if labelled else text
    turn.overrule("direct_action")
    if all(one.odds_of("fragment") >= SURE for one in _read(turn)):  # it is news of nothing else
        turn.overrule("advance_concern", "agenda_watch", "create_concern")
    withheld = {
        answers.withholds(part, turn.env.encoder()) for part in (text, *clauses(text)[: answers.CLAUSES])
    }
    if "later" in withheld and (
        "unknown" in withheld or None not in withheld or answers.withholds(text, turn.env.encoder())
    ):
        # Her time for an answer stands, whatever date these words name.
        turn.write(Writes.of("advance_concern", case.revise(item), "the answer is still to come"))
        line = "will_wait"
    else:
        _relay(turn, item, text, is_final=not (text.endswith(("?", "？")) or "unknown" in withheld))
        line = "passed_on"
    if turn.addressed:
        turn.reply(say(turn.language, line, asker=item.asker))
    return [one for one in meanings if one not in said]


def _answered(turn: Turn, asked: list[Item], said: Sequence[Meaning]) -> Item | None:
    fact, text = turn.case.fact, turn.words
    quoted = turn.tx.get(Action, fact.reply_to or "")
    if replied := next((item for item in asked if quoted and quoted.item == item.id), None):
        return replied
    if turn.addressed and any(one.odds_of(*_PERSONAL) >= RIVAL for one in said):
        return None
    bound = {one.bound.item.id for one in turn.read if one.binding and one.bound.item}
    scores = fits(text, [(item.goal,) for item in asked], None, loose=True)
    for score, item in sorted(zip(scores, asked, strict=True), key=lambda pair: -pair[0]):
        on_topic = score >= SURE and fits(item.goal, [(text,)], None)[0] >= LIKELY
        if (item.id in bound and not turn.addressed) or (
            on_topic and (turn.addressed or _could_answer(turn, item, text))
        ):
            return item
    sent = [item for item in asked if turn.tx.find(Action, item=item.id, to=item.who, status="sent")]
    if not sent or turn.earlier.question or said[0].odds_of("hello") >= SURE:
        return None
    bare = all(one.odds_of("fragment") >= SURE for one in (said if turn.addressed else _read(turn)))
    if bound - {item.id for item in asked} and not bare:
        return None
    if turn.addressed:
        # What is said in private goes on only if it can be nothing but the answer.
        short = len(text.encode()) <= _A_BARE_ANSWER
        dated = _asks_when(turn, sent[0]) and find_deadline(text, turn.case.now) is not None
        plain = dated or all(one.odds_of("fragment", "yes", "no") >= SURE for one in said)
        return sent[0] if short and (plain or answers.withholds(text, turn.env.encoder())) else None
    return (
        sent[0]
        if bare and (fact.channel == sent[0].channel or _is_last_word_to_them(turn, sent[0]))
        else None
    )


def _read(turn: Turn) -> Sequence[Meaning]:
    return turn.env.turns().read(turn.words)


def _is_last_word_to_them(turn: Turn, item: Item) -> bool:
    """Nobody else has spoken here since the question, so a bare answer can be to nothing else."""
    case = turn.case
    since = (one for one in case.scene.turns if one.at >= item.created_at)
    return case.now - item.created_at < _STILL_ASKED and all(case.speaks_for(one.sender) for one in since)


def _could_answer(turn: Turn, item: Item, text: str) -> bool:
    """Talk about the subject is no answer to "when" unless it names a time."""
    return not _asks_when(turn, item) or find_deadline(text, turn.case.now) is not None


def _asks_when(turn: Turn, item: Item) -> bool:
    return particulars.kind_of(item.goal, turn.env.encoder()) == "date"


def _relay(turn: Turn, item: Item, text: str, *, is_final: bool) -> None:
    """A question back, or "I don't know", is passed on too, and leaves it open."""
    case = turn.case
    if not is_final:
        writes = Writes.of("advance_concern", case.revise(item), "the answer is still to come")
    else:
        if may_see(
            case.tenant, item.audience, case.fact.audience and (*case.fact.audience, item.asker or case.owner)
        ):
            item = item.model_copy(update={"latest": clip(text, 600), "latest_fact": case.fact.id})
        writes = Writes.of("close_concern", lifecycle.closed(case, item, "done"), "delivered")
        writes += cards.call_off(turn.job, item, "it is no longer needed")
    told = say(item.language, "answered", who=item.who, question=item.goal, text=clip(text, 600))
    turn.write(writes + messages.message(case, "report", item.asker or case.owner, told, about=item))
