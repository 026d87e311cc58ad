"""Questions about the team's work. Each is answered from what the whole conversation may see."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from zhongshu.language.deadlines.periods import ahead_in, named_in
from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.arguments import debtor_in, items_meant
from zhongshu.nodes.dialogue.understanding.orders import excepting, instead, offer
from zhongshu.perception.references import LIKELY, SURE, fits, is_of_the_speaker, pointer_in
from zhongshu.policy.items import changes
from zhongshu.policy.items.focus import is_overdue
from zhongshu.policy.sending import wording
from zhongshu.policy.sending.hours import calendar_of
from zhongshu.policy.week import wording as week
from zhongshu.services import dates, team
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.state.commands.team import ReadRollCall
from zhongshu.state.commands.week import FindItems, ReadBrief, ReadOneOnOne, ReadReport
from zhongshu.state.items import Item
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.people import WorkState
from zhongshu.state.week import Standing

Days = tuple[date, date]
"""The first and the last."""
SHOWN = 20
_STANDING: dict[Intent, Standing] = {
    "q_open": "open", "q_waiting": "open", "q_overdue": "overdue", "q_blocked": "blocked", "q_done": "done",
}  # fmt: skip


def days_ahead(turn: Turn, meaning: Meaning) -> Days | None:
    tenant, words = (
        turn.case.tenant,
        meaning.words("when") or meaning.words("due") or references.rest_of(meaning),
    )
    found = ahead_in(words, turn.case.now, calendar_of(tenant, tenant.zone))
    return (found[0], found[1] - timedelta(1)) if found else None


def _days_past(turn: Turn, meaning: Meaning) -> Days | None:
    today = turn.case.now.date()
    words = meaning.words("when") or references.rest_of(meaning)
    if found := named_in(words, today, [today.year]):
        return found[0][0], found[-1][1] - timedelta(1)
    day = dates.last_weekday(words, today)
    return (day, today if "since" in words.casefold() or "以来" in words else day) if day else None


def _people(turn: Turn, meaning: Meaning) -> list[str]:
    debtor_in(turn, meaning, "who")  # it asks which of several is meant
    if "who" in meaning.slots:
        return references.people_in(turn, meaning)
    # A name may have been tagged as the subject, or not at all.
    words = references.rest_of(meaning, "ref")
    named = [one for one in references.without_names(turn, words)[0] if not turn.case.speaks_for(one)]
    own = meaning.intent in ("q_open", "q_overdue", "q_done") and is_of_the_speaker(words)
    return named or ([turn.case.fact.sender] if own else [])


@on(*_STANDING)
def items(turn: Turn, meaning: Meaning) -> None:
    case, intent = turn.case, meaning.intent
    people = [
        name for name in _people(turn, meaning) if not (intent == "q_waiting" and case.speaks_for(name))
    ]
    days = days_ahead(turn, meaning) if _STANDING[intent] == "open" else None
    query = FindItems(state=_STANDING[intent])
    if intent == "q_done":
        days = _days_past(turn, meaning) or (case.now.date() - timedelta(7), case.now.date())
        query = query.replacing(closed_from=str(days[0]), closed_until=str(days[1]))
    elif days:
        query = query.replacing(due_from=str(days[0]) if days[0] > date.min else None, due_until=str(days[1]))
    stored: dict[str, Item] = {
        one.id: one for who in people or [""] for one in turn.ask(query.replacing(who=who))
    }
    # The same turn may have changed some of them.
    changed = {one.id: one for one in turn.tx.planned.records if isinstance(one, Item) and turn.sees(one)}
    if intent == "q_open" and not (days or people):
        stored |= changed
    now = (changed.get(key, one) for key, one in stored.items())
    found = [one for one in now if one.is_open != (intent == "q_done") and not candidates.is_reminder(one)]
    if intent == "q_waiting":
        found = [item for item in found if _is_owed_to_speaker(turn, item)]
    subject = pointer_in(references.without_names(turn, meaning.words("ref") or "")[1]).words
    if subject:
        scores = fits(subject, [(item.goal, item.said, item.channel) for item in found], turn.env.encoder)
        least = SURE if max(scores, default=0) >= SURE else LIKELY
        fitting = [item for item, score in zip(found, scores, strict=True) if score >= least]
        # The words may be an idiom, as "on the hook" is, and the person's items are the answer.
        found, subject = (fitting, subject) if fitting or not people else (found, "")
    found = excepting(turn, meaning, found) if found else []
    scope = [
        *people,
        *([turn.say("quoted", text=meaning.words("ref"))] if subject else []),
        *_span(turn, days),
        *([turn.say("but", words=meaning.words("but"))] if "but" in meaning.slots else []),
    ]
    if turn.hosted and subject and not found:
        return  # it is more likely a question for the host's agent
    _list(turn, intent, found, scope)
    if intent == "q_open" and not (found or scope) and (held := candidates.own_reminders(turn)):
        turn.reply(turn.say("only_reminders", reminders=changes.named(turn.language, held[:SHOWN])))


def _span(turn: Turn, days: Days | None) -> list[str]:
    if days and days[0] == date.min:
        return [turn.say("up_to", day=wording.days(turn.language, days[1], days[1]))]
    return [wording.days(turn.language, *days)] if days else []


def _is_owed_to_speaker(turn: Turn, item: Item) -> bool:
    """A promise that nobody asked for is owed to the owner."""
    case = turn.case
    asked = any(map(case.speaks_for, (item.asker, item.delegated_by))) or (case.by_owner and not item.asker)
    return asked and not case.speaks_for(item.who)


def _list(turn: Turn, intent: Intent, found: Sequence[Item], scope: list[str]) -> None:
    narrowed = turn.say("scope", scope=wording.listed(turn.language, scope)) if scope else ""
    lines = [turn.say(intent if found else f"{intent}_none", scope=narrowed, count=len(found))]
    lines += changes.numbered([_status(turn, item, latest=intent == "q_blocked") for item in found[:SHOWN]])
    lines += [turn.say("more", count=len(found) - SHOWN)] if len(found) > SHOWN else []
    turn.reply("\n".join(lines), listing=found[:SHOWN])


def _status(turn: Turn, item: Item, *, latest: bool) -> str:
    line = changes.line(turn.language, item, turn.case.now)
    return line + turn.say("latest", text=item.latest) if latest and item.latest and item.is_open else line


@on("q_status", "q_rollcall")
def status(turn: Turn, meaning: Meaning) -> None:
    groups = [item for item in candidates.followed(turn) if item.is_group]
    if "ref" not in meaning.slots and meaning.intent == "q_rollcall" and groups:
        if len(groups) > 1:
            offer(turn, "ref", turn.say("which"), groups)
        found = groups
    else:
        if (
            "who" in meaning.slots
            and not pointer_in(meaning.words("ref") or references.rest_of(meaning)).words
        ):
            theirs = references.find(turn, meaning, [candidates.followed(turn)])
            if len(theirs.records) != 1:
                instead(turn, meaning, "q_open")
        # Several answers do no harm, so nothing is asked back.
        among_open = references.find(turn, meaning, [candidates.followed(turn)])
        several = among_open.rivals
        named = several and among_open.sure and len(several) <= 3 and "ref" in meaning.slots
        meant = None if named else items_meant(turn, meaning)
        found = meant.records if meant else several
        if meant and not meant.sure:
            turn.reply(turn.say("closest"))
    for item in found:
        if item.act == "inquiry" and item.state == "done" and item.latest:
            turn.reply(
                turn.say("was_answered", who=item.who, question=item.goal, text=item.latest), about=found
            )
            continue
        line = "status_open" if item.is_open else "status_done" if item.state == "done" else "status_dropped"
        turn.reply(turn.say(line, item=_status(turn, item, latest=True)), about=found)
        if item.is_group and item.is_open:
            roll = turn.ask(ReadRollCall(item.id))
            names = {
                k: wording.listed(turn.language, v) or "—"
                for k, v in (("done", roll.done), ("pending", roll.pending))
            }
            turn.reply(turn.say("roll_call", **names))
        if awaited := [one for one in team.prerequisites(turn.tx, item) if turn.sees(one)]:
            turn.reply(turn.say("waits_on", other=changes.named(turn.language, awaited)))


@on("q_load")
def load(turn: Turn, meaning: Meaning) -> None:
    followed = [item for item in candidates.followed(turn) if item.who]
    late = Counter(item.who for item in followed if is_overdue(item, turn.case.now))
    lines = [
        turn.say("load_late" if late[who] else "load", who=who, count=count, late=late[who])
        for who, count in Counter(item.who for item in followed).most_common(SHOWN)
    ]
    turn.reply("\n".join(lines) or turn.say("q_open_none", scope=""))


@on("q_today")
def today(turn: Turn, meaning: Meaning) -> None:
    brief = turn.ask(ReadBrief(most=week.IN_A_MESSAGE))
    without_cards = brief.model_copy(update={"waiting": (), "totals": brief.totals | {"waiting": 0}})
    listing = [item for _, section in brief.sections() for item in section]
    turn.reply(week.of_brief(turn.language, without_cards), listing=listing)
    if brief.totals["waiting"]:
        turn.reply(turn.say("cards_wait", count=brief.totals["waiting"]))


@on("q_report")
def report(turn: Turn, meaning: Meaning) -> None:
    days, who = _days_past(turn, meaning), next(iter(_people(turn, meaning)), None)
    since = datetime.combine(days[0], time(), turn.case.now.tzinfo) if days else None
    turn.reply(week.of_report(turn.language, turn.ask(ReadReport(since, who, most=SHOWN))))


@on("q_person")
def person(turn: Turn, meaning: Meaning) -> None:
    for who in _people(turn, meaning) or turn.ask_for("who", turn.say("about_whom")):
        notes = turn.ask(ReadOneOnOne(who, most=week.IN_A_MESSAGE))
        listing = [item for _, section in notes.sections() for item in section]
        turn.reply(week.of_one_on_one(turn.language, notes), listing=listing)


@on("q_away")
def away(turn: Turn, meaning: Meaning) -> None:
    people, same = _people(turn, meaning), turn.case.tenant.same_person
    first, last = days_ahead(turn, meaning) or (turn.case.now.date(), date.max)
    lines = [
        turn.say("away_covered" if leave.cover else "away", who=state.person, cover=leave.cover, days=days)
        for state in turn.view.find(WorkState)
        if not people or any(same(state.person, name) for name in people)
        for leave in state.booked
        if leave.first <= last and leave.last >= max(first, turn.case.now.date())
        if (days := wording.days(turn.language, leave.first, leave.last))
    ]
    turn.reply("\n".join(lines) or turn.say("nobody_away"))
