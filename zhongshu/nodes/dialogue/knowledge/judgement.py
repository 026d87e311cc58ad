"""How someone decides, what they are about to do, how things turned out, and looking back on them."""

from datetime import timedelta

from zhongshu.language.deadlines import periods
from zhongshu.language.text import clip, folded
from zhongshu.memory_store.knowledge import ledger
from zhongshu.nodes.dialogue.understanding import candidates, errands
from zhongshu.nodes.dialogue.understanding.orders import SURE, SURE_UNSEEN
from zhongshu.nodes.ledger import grounds, reviews
from zhongshu.nodes.person import guesses
from zhongshu.perception import references
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import changes
from zhongshu.policy.ledger.reviews import latest, say
from zhongshu.services.dialogue import Turn, on
from zhongshu.services.search import indexing
from zhongshu.state.commands.ledger import RunReview
from zhongshu.state.ledger import Decision
from zhongshu.state.ledger.reflection import Review
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.memory import Entry
from zhongshu.state.people import Hypothesis, Leaning
from zhongshu.state.records import Record

SHOWN = 12
_OF_ONESELF: tuple[Intent, ...] = ("method", "self")
_NEAREST = 8
_WEEK, _WITH_A_SUBJECT = 7, 365


@on("intend")
def intend(turn: Turn, meaning: Meaning) -> None:
    """It asks nothing. Any objection is raised in `review`, as it is for words that were only overheard."""
    if meaning.confidence >= SURE:
        turn.overrule("direct_action", "escalate", "person_update", "agenda_watch")
    turn.pass_on()


@on("method", overheard="anyone")
def method(turn: Turn, meaning: Meaning) -> None:
    case, text = turn.case, meaning.text.strip()
    heard = errands.is_heard(
        turn, meaning.model_copy(update={"odds": {"method": meaning.odds_of(*_OF_ONESELF)}})
    )
    if not (heard and case.speaks_for(case.fact.sender)):
        return turn.pass_on()
    person, comparer = guesses.filed_as(turn.job, case.fact.sender), turn.env.comparer()
    held = turn.tx.find(Hypothesis, person=person, topic="method", state="guess")
    related = [
        (comparer.relation(one.text, text), one.value) for one in held if turn.sees(one) or turn.addressed
    ]
    same = next((value for relation, value in related if relation == "same"), clip(folded(text), 200))
    leanings = [Leaning(topic="method", value=same)]
    leanings += [
        Leaning(topic="method", value=old, against=True) for how, old in related if how == "replaces"
    ]
    turn.overrule("person_update", "propose_memory", "session_update")
    turn.write(guesses.observe(turn.job, person, "stated", leanings, text, ("method", text)))
    turn.lines += [say(turn.language, "method_noted", text=clip(text, 200))] if turn.addressed else []
    return None


@on("went_well", "went_badly", overheard="anyone")
def outcome(turn: Turn, meaning: Meaning) -> None:
    subject = _subject(turn, meaning) if errands.is_heard(turn, meaning) else None
    if subject is None or turn.env.principal.role == "agent":
        return turn.pass_on()
    well = meaning.intent == "went_well"
    turn.overrule("agenda_watch", "propose_memory", "propose_decision")
    turn.write(reviews.reported(turn.job, subject, meaning.text.strip(), well=well))
    line = "well_noted" if well else "badly_noted"
    turn.lines += [say(turn.language, line, title=clip(subject.label, 100))] if turn.addressed else []
    return None


def _subject(turn: Turn, meaning: Meaning) -> Record | None:
    """The one decision, rule or finished item that the words clearly point at."""
    words = references.pointer_in(errands.stretch(meaning, "ref")).words
    if not words:
        return None
    near = (
        indexing.nearest(turn.env, turn.tx, kind, words, _NEAREST) for kind in (Decision.KIND, Entry.KIND)
    )
    known = (turn.tx.any_record(match.id) for matches in near for match in matches)
    held = [
        one
        for one in (*known, *candidates.closed(turn))
        if one and turn.sees(one) and (reviews.is_reviewable(one) or grounds.stands(one))
    ]
    scores = references.fits(words, [(one.label,) for one in held], turn.env.encoder)
    *_, (second, _), (best, place) = sorted(
        [(0.0, -1), (0.0, -1), *zip(scores, range(len(held)), strict=True)]
    )
    clear = best >= references.SURE or (best >= references.LIKELY + 0.1 and best - second >= 0.2)
    return held[place] if clear and best > second else None


@on("review")
def review(turn: Turn, meaning: Meaning) -> None:
    case, language = turn.case, turn.language
    if meaning.confidence < (SURE_UNSEEN if turn.hosted else SURE):
        return turn.pass_on()
    today, words = case.now.date(), references.pointer_in(meaning.words("ref") or "").words
    named = periods.named_in(meaning.words("when") or "", today, [today.year])
    days = _WITH_A_SUBJECT if words else _WEEK
    first, end = named[0] if named else (today - timedelta(days), today + timedelta(1))
    span = max((today - first).days + 1, 1)
    made = [one for one in turn.plan(RunReview(days=span)).records if isinstance(one, Review)]
    stored = ledger.since(turn.tx, Review, "settled_at", case.now - timedelta(span))
    seen = latest(one for one in (*stored, *made) if may_see(case.tenant, case.viewers, one.audience))
    found = [one for one in seen if first <= one.settled_at.astimezone(case.now.tzinfo).date() < end]
    if words:
        scores = references.fits(words, [(one.title,) for one in found], turn.env.encoder)
        found = [one for one, score in zip(found, scores, strict=True) if score >= references.LIKELY] or found
    found.sort(key=lambda one: (one.finding.result != "poor", one.finding.process != "weak"))
    lines = [say(language, "looked_back" if found else "nothing_to_review", count=len(found))]
    lines += changes.numbered([_line(turn, one) for one in found[:SHOWN]])
    lines += [turn.say("more", count=len(found) - SHOWN)] if len(found) > SHOWN else []
    return turn.reply("\n".join(lines))


def _line(turn: Turn, review: Review) -> str:
    finding = review.finding
    verdicts = {part: say(turn.language, f"is_{getattr(finding, part)}") for part in ("process", "result")}
    notes = {"process_note": finding.process_note, "result_note": finding.result_note}
    line = say(turn.language, "finding", title=review.title, **verdicts | notes)
    return f"{line} {finding.reminder or ''}".strip()
