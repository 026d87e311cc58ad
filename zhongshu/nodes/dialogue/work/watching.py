"""What is worth watching though nobody promised it: expected work, worries, and the owner's priorities."""

from datetime import timedelta

from zhongshu.language.clauses import is_reported
from zhongshu.language.deadlines import find_deadline
from zhongshu.language.text import without_vocative
from zhongshu.nodes.concern import subjects
from zhongshu.nodes.concern.closing import close_item
from zhongshu.nodes.dialogue.understanding import candidates, errands
from zhongshu.nodes.dialogue.understanding.orders import SURE, takes_orders
from zhongshu.nodes.dialogue.work import items
from zhongshu.perception import references
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import attending, changes
from zhongshu.policy.items.attending import say
from zhongshu.services.dialogue import Turn, on
from zhongshu.services.search import recall
from zhongshu.state.cases import Writes
from zhongshu.state.commands.team import EditItems
from zhongshu.state.items import SUBJECTS, Item
from zhongshu.state.meanings import Meaning

ADD_UP_WITHIN = timedelta(days=14)
_SEARCHED, _LISTED = 12, 20
_BEYOND_DOUBT = 0.995


def _subject(meaning: Meaning) -> str:
    """Empty when it is only "this" or "it"."""
    words = errands.stretch(meaning, "ref")
    return words if references.pointer_in(words).words else ""


def _watched(turn: Turn, subject: str, *acts: str) -> Item | None:
    held = [item for item in candidates.watched(turn) if item.act in acts]
    broader = (item for item in held if references.fits(item.goal, [(subject,)], None)[0] >= references.SURE)
    return next(iter(subjects.about(turn.job, subject, held)), None) or next(broader, None)


def _watch(turn: Turn, item: Item, reason: str, line: str) -> None:
    turn.overrule("agenda_watch", "session_update")
    turn.write(Writes.of("agenda_watch", item, reason, item.facts))
    if turn.addressed:
        due = changes.due(turn.language, item, turn.case.now)
        turn.reply(say.answering(turn.case, line, title=item.goal, due=due), about=[item])


@on("expect", overheard="anyone")
def expect(turn: Turn, meaning: Meaning) -> None:
    case = turn.case
    day = find_deadline(meaning.text, case.fact.at)
    bound = [one.bound.item for one in turn.read if one.binding and one.bound.item]
    held = next((item for item in bound if item.act == "expectation" and item.state == "watching"), None)
    followed = any(one.type.endswith("concern") or one.type.startswith("propose") for one in turn.read)
    # What somebody else promised, or will plainly do, is no debt of whoever reports it.
    reported = (
        is_reported(meaning.text) or meaning.confidence >= _BEYOND_DOUBT
    ) and not references.is_of_the_speaker(meaning.text)
    if reported and errands.is_heard(turn, meaning) and meaning.text.strip() == turn.words and not bound:
        turn.overrule("create_concern")
        followed = False
    if not (errands.is_heard(turn, meaning) and day and day.at > case.fact.at) or (
        not held and (bound or followed)
    ):
        return turn.pass_on()
    title = errands.stretch(meaning, "text") or meaning.text.strip()
    item = attending.expectation(case, title, meaning.text.strip(), day)
    if held := held or _watched(turn, title.replace(day.words, " "), "expectation"):
        if not may_see(case.tenant, held.audience, case.fact.audience):
            return turn.pass_on()
        moved = item.model_dump(include={"due", "timed", "assumed", "next_at", "next_action", "touched_at"})
        item = case.revise(
            held, goal=item.goal, words=item.words, facts=(*held.opened_by, case.fact.id), **moved
        )
    return _watch(turn, item, "it is expected on a day, and nobody has promised it", "expecting")


@on("worry", overheard="anyone")
def worry(turn: Turn, meaning: Meaning) -> None:
    """One worry in the team's chat is only talk. A second about the same subject is watched."""
    case, subject = turn.case, _subject(meaning)
    if not (subject and errands.is_heard(turn, meaning)) or any(
        one.type.endswith("concern") for one in turn.read
    ):
        return turn.pass_on()
    held = _watched(turn, subject, *SUBJECTS, "risk")
    if held and may_see(case.tenant, held.audience, case.fact.audience):
        return _watch(turn, attending.worried_again(case, held), "more evidence for a watch item", "worried")
    earlier = _earlier_worries(turn, subject)
    if held or not (earlier or (turn.addressed and not turn.hosted)):
        return turn.pass_on()
    item = attending.worry(case, subject, (*earlier, case.fact.id))
    return _watch(turn, item, "worries about one subject add up", "worried")


def _earlier_worries(turn: Turn, subject: str) -> list[str]:
    now = turn.case.fact

    def worries(text: str) -> bool:
        read = turn.env.turns().read(without_vocative(text))
        texts = [(one.text,) for one in read if one.odds_of("worry") >= SURE]
        return max(references.fits(subject, texts, turn.env.encoder), default=0) >= references.SURE

    found = recall.past_facts(turn.env, turn.tx, turn.case.viewers, subject, _SEARCHED)
    lately = (one for one in found if one.id != now.id and timedelta() <= now.at - one.at <= ADD_UP_WITHIN)
    return [one.id for one in sorted(lately, key=lambda one: one.at) if worries(one.text)]


@on("pin", "unpin", overheard="owner")
def pin(turn: Turn, meaning: Meaning) -> None:
    """Words that fit no one item name a subject."""
    in_words = meaning.span_of(next(iter(meaning.slots.get("ref", ())), ""))[1] > 0  # else it is an item's id
    subject = _subject(meaning) if in_words and turn.case.by_owner and errands.is_heard(turn, meaning) else ""
    held = _watched(turn, subject, *SUBJECTS) if subject else None
    others = [
        one for one in (*candidates.followed(turn), *candidates.watched(turn)) if one.act not in SUBJECTS
    ]
    about = subjects.about(turn.job, subject, others) if subject else []
    one_item = "who" in meaning.slots or turn.answered or len(meaning.slots.get("ref", ())) > 1
    one_item = one_item or (turn.addressed and takes_orders(turn) and len(about) == 1 and not held)
    if not subject or one_item or (meaning.intent == "unpin" and not held):
        return items.pin(turn, meaning) if turn.addressed and takes_orders(turn) else turn.pass_on()
    first = meaning.intent == "pin"
    turn.overrule("create_concern", "agenda_watch", "person_update", "propose_memory", "session_update")
    if moved := tuple(item.id for item in about if item.pinned != first):
        turn.plan(EditItems(moved, pinned=first))
    if first:
        item = attending.favoured(turn.case, subject, held)
        _watch(turn, item, "the owner put this subject first", "put_first")
    elif held:
        kept = Writes.of("agenda_watch", turn.case.revise(held, pinned=False))
        turn.write(kept if held.act == "worry" else close_item(turn.job, held, "dismissed"))
        turn.lines += [say(turn.language, "no_longer_first", title=held.goal)] if turn.addressed else []
    if about and turn.addressed:
        turn.reply(say(turn.language, "covers", items=changes.named(turn.language, about[:8])), about=about)
    return None


@on("q_watch")
def listed(turn: Turn, meaning: Meaning) -> None:
    """What was put first, then what is worried about or expected."""
    held = [item for item in candidates.watched(turn) if item.act in (*SUBJECTS, "risk", "expectation")]
    held += [item for item in candidates.followed(turn) if item.pinned]
    shown = sorted(held, key=lambda item: not item.pinned)[:_LISTED]
    lines = changes.numbered([changes.line(turn.language, item, turn.case.now) for item in shown])
    turn.reply(
        "\n".join([turn.say("q_watch" if held else "q_watch_none", count=len(held)), *lines]), listing=shown
    )
