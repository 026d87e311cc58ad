"""Setting, moving, stopping and listing reminders."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta

from zhongshu.language.catalogs.translation import translated
from zhongshu.language.deadlines import find_deadline, find_recurrence, stated
from zhongshu.language.deadlines.text import normalise
from zhongshu.language.names import mentions_in
from zhongshu.language.orders import is_for_the_speaker, ordered
from zhongshu.nodes.dialogue.understanding import candidates, errands
from zhongshu.nodes.dialogue.understanding.arguments import debtor_in, named_ahead, time_in
from zhongshu.nodes.dialogue.understanding.orders import (
    RIVAL,
    SURE_UNSEEN,
    check,
    instead,
    order,
    resolved,
    takes_orders,
)
from zhongshu.nodes.dialogue.work import questions
from zhongshu.perception.references import pointer_in
from zhongshu.policy.facts.editing import original_of
from zhongshu.policy.items import changes
from zhongshu.policy.sending import wording
from zhongshu.policy.week.wording import day
from zhongshu.services import reminders
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.services.dialogue.references import Found
from zhongshu.services.dialogue.turn import AskingBack
from zhongshu.services.reminders import Held
from zhongshu.state.actions import Schedule
from zhongshu.state.commands.reminders import ChangeReminder, SetReminder, StopReminder
from zhongshu.state.errors import InputError
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.reminders import MissingTimeError, PastTimeError, Reminder, UnreadTimeError

_UNTIL = re.compile("[到至]")
_OF_AN_ITEM: dict[Intent, Intent] = {"move_reminder": "move", "stop_reminder": "drop"}


@on("remind", overheard="owner")
def remind(turn: Turn, meaning: Meaning) -> None:
    fact = turn.case.fact
    if not (turn.addressed or turn.answered or turn.confirmed or _is_for_the_assistant(turn, meaning)):
        return
    if original_of(fact) or turn.env.principal.role == "agent":
        turn.pass_on()
    elif takes_orders(turn):
        _set(turn, meaning)
    else:
        try:
            _set(turn, meaning)
        except (AskingBack, InputError):  # history cannot answer
            turn.pass_on()


def _is_for_the_assistant(turn: Turn, meaning: Meaning) -> bool:
    """The owner's "remind me at 4pm" in a channel, unless a colleague is named before the task."""
    scene, opening = turn.case.scene, references.rest_of(meaning, "who")
    before = turn.case.fact.text.partition(meaning.text)[0]
    named = "@" in turn.case.fact.text or "你" in opening or mentions_in(before + opening, scene.people, {})
    return meaning.confidence >= SURE_UNSEEN and not named and {"when", "text"} <= meaning.slots.keys()


def _set(turn: Turn, meaning: Meaning) -> None:
    meaning = turn.meaning = _with_its_text(turn, meaning)
    who = debtor_in(turn, meaning, "who", strangers=True)
    for_another = who is not None and not turn.case.speaks_for(who)
    text, when = _text_in(turn, meaning), _when_in(turn, meaning)
    if text and not when and "lead" in meaning.slots and (event := find_deadline(text, turn.case.now)):
        when = (event.words,)  # "the meeting is at 2pm, warn me 30 minutes before"
    if for_another and not when and turn.case.fact.live:
        about = meaning.model_copy(update={"slots": meaning.slots | ({"ref": (text,)} if text else {})})
        if (owed := references.find(turn, about, [candidates.followed(turn)])).sure and owed.records:
            instead(turn, meaning, "chase", odds=None, ref=tuple(item.id for item in owed.records))
    text = text or turn.ask_for("text", turn.say("remind_of_what"))
    turn.kept["text"] = text
    if not when:
        turn.ask_for("when", turn.say("remind_when", text=text))
    check(turn, meaning, "add", "heads_up", "watch", text=text, when=" ".join(when))
    with _asking_again(turn):
        for name in who.split(", ") if who else [None]:
            lead = meaning.words("lead") or ""
            give(turn, SetReminder(" ".join(when), text, lead, name, stranger=True))
    turn.overrule("create_concern", "agenda_watch")


def _with_its_text(turn: Turn, meaning: Meaning) -> Meaning:
    """A name in "remind me to tell Omar…" belongs to the text, and so do words in the time that name none."""
    slots = dict(meaning.slots)
    if ahead := named_ahead(meaning):
        slots["who"] = ahead
    named = " ".join(slots.get("who", ())) or None
    if named and "text" not in slots and is_for_the_speaker(meaning.text, named):
        task = ordered(references.rest_of(meaning, "who"), "")
        slots = {slot: words for slot, words in slots.items() if slot != "who"}
        slots |= {"text": (task.strip(),)} if task else {}
    elif named and is_for_the_speaker(meaning.text, named):
        spans = [meaning.span_of(words) for words in (*slots["text"], *slots.pop("who"))]
        text = meaning.text[min(spans)[0] : max(spans)[1]]
        if not any(when in text for when in slots.get("when", ())) and min(spans) == min(
            spans[: len(slots["text"])]
        ):
            slots["text"] = (text,)
    elif not (turn.answered or slots.keys() & {"text", "ref"}) and (when := meaning.words("when")):
        time = None if find_recurrence(when, turn.case.now) else find_deadline(when, turn.case.now)
        if time and references.has_content(left := when.replace(time.words, " ").strip(" ,，")):
            slots |= {"text": (left,), "when": (time.words,)}
    return meaning.model_copy(update={"slots": slots})


def _text_in(turn: Turn, meaning: Meaning) -> str | None:
    """A mere "it" is the item that was last spoken of."""
    text: str | None = turn.kept.get("text") or errands.text_of(meaning) or meaning.words("ref")
    pointer = pointer_in(text or "")
    if pointer.words or not (pointer.back or pointer.places):
        return text
    about = meaning.model_copy(update={"slots": {"ref": (text,)}})
    found = references.find(turn, about, [candidates.followed(turn)])
    return references.title_of(found.records[0]) if found.sure and len(found.records) == 1 else None


def _when_in(turn: Turn, meaning: Meaning) -> tuple[str, ...]:
    """With the words of a time that the tags missed, so that no qualifier is dropped."""
    rest, now = references.rest_of(meaning), turn.case.now
    missed = None if turn.answered == "when" else find_recurrence(rest, now) or find_deadline(rest, now)
    return (*([missed.words] if missed else []), *meaning.slots.get("when", ()))


@contextmanager
def _asking_again(turn: Turn) -> Iterator[None]:
    try:
        yield
    except (MissingTimeError, PastTimeError, UnreadTimeError) as error:
        text = turn.say("time_again", cause=translated(str(error), turn.language).rstrip("。."))
        raise AskingBack(text, "when", unsure=isinstance(error, UnreadTimeError)) from error


def _shown(turn: Turn, reminder_id: str) -> Reminder:
    held = turn.tx.any_record(reminder_id)
    assert isinstance(held, Held)
    return reminders.shown(turn.tx, held, turn.case.tenant, turn.case.now, turn.language)


def give(turn: Turn, command: SetReminder | ChangeReminder | StopReminder) -> None:
    """Carry it out, and say the rule in words with its next firings."""
    held = (
        None
        if isinstance(command, SetReminder)
        else reminders.need(turn.tx, command.id, turn.case.tenant, turn.case.fact.sender)
    )
    old = _shown(turn, held.id).when if held else ""
    made, language = _shown(turn, turn.run(command).id), turn.language
    line = "reminder_moved" if old and old != made.when else "reminder_set"
    line = "reminder_stopped" if isinstance(command, StopReminder) else line
    whom = turn.say("you") if turn.case.speaks_for(made.who) else made.who
    said = turn.say(line, who=whom, text=made.text, when=made.when, old=old)
    if made.repeats and made.next:
        times = (day(language, at, turn.case.now, timed=True) for at in made.next)
        said += turn.say("next_firings", times=wording.listed(language, times))
    if made.needs_approval and made.next:
        said += wording.say.answering(turn.case, "needs_approval", who=made.who)
    turn.reply(said)
    cause = turn.env.held_back(turn.case.tenant) if made.next and not turn.hosted else None
    if cause and not (turn.case.speaks_for(made.who) or turn.case.tenant.is_owner(made.who)):
        turn.reply(turn.say(cause, who=made.who))
    turn.focus = (made.id,)


def _meant(turn: Turn, meaning: Meaning) -> Found[Held]:
    def an_item(turn: Turn, meaning: Meaning, words: str) -> None:
        if words and meaning.intent in _OF_AN_ITEM and not turn.answered:
            found, intent = (
                references.find(turn, meaning, [candidates.followed(turn)]),
                _OF_AN_ITEM[meaning.intent],
            )
            if found.records and found.sure:
                instead(turn, meaning, intent, odds=max(meaning.odds_of(intent), 0.01))

    unowned = meaning.model_copy(update={"slots": {k: v for k, v in meaning.slots.items() if k != "who"}})
    return resolved(turn, unowned, [candidates.own_reminders(turn)], noun="reminder", otherwise=an_item)


@order("move_reminder")
def move(turn: Turn, meaning: Meaning) -> None:
    found, lead = _meant(turn, meaning), meaning.words("lead") or ""
    when, text = time_in(turn, meaning) or "", None if "when" in meaning.slots else meaning.words("text")
    if not (when or lead or text):
        turn.ask_for("when", turn.say("to_when", what=changes.named(turn.language, found.records)))
    found.sure &= text is None  # new words may be a remembered fact's, and would overwrite the reminder's
    check(turn, meaning, "move", "snooze", found=found, when=when or lead or text)
    with _asking_again(turn):
        for held in found.records:
            if isinstance(held, Schedule) and (once := _one_firing(turn, meaning, held)):
                _move_once(turn, held, once, when)
            else:
                give(turn, ChangeReminder(held.id, when, text, lead))


def _one_firing(turn: Turn, meaning: Meaning, held: Schedule) -> datetime | None:
    """The firing that "tomorrow's" or 这周的 picks out. A bare weekday means every one."""
    old = meaning.words("old") or ""
    bare = [end - start for start, end, _ in stated.weekdays(normalise(old), lists=False)] == [len(old)]
    if not old or (bare and old[0] not in "下这本") or find_recurrence(old, turn.case.now):
        return None
    days = questions.days_ahead(turn, meaning.model_copy(update={"slots": {"when": (old,)}}))
    return next((at for at in _shown(turn, held.id).next if days and days[0] <= at.date() <= days[1]), None)


def _move_once(turn: Turn, held: Schedule, firing: datetime, when: str) -> None:
    """The rule skips that day, and a reminder of its own takes the firing's place."""
    rule = _shown(turn, held.id).when
    with turn.tx.all_or_nothing():
        once = turn.run(SetReminder(f"{firing:%Y-%m-%d %H:%M}", held.text, who=held.to))
        give(turn, ChangeReminder(once.id, when))
        turn.run(ChangeReminder(held.id, f"except {firing.date()}"))
    turn.reply(turn.say("only_once", when=rule))


@order("skip_reminder")
def skip(turn: Turn, meaning: Meaning) -> None:
    found = _meant(turn, meaning)
    days, today = questions.days_ahead(turn, meaning), turn.case.now.date()
    if days and (days[0] == date.min or _UNTIL.match(meaning.words("when") or "")):
        days = today, max(days[1] - timedelta(1), today)  # it comes again on the day named
    if "when" in meaning.slots and not days:
        turn.ask_for("when", turn.say("no_such_time", words=meaning.words("when")))
    check(turn, meaning, "snooze", found=found, when=wording.days(turn.language, *days) if days else "")
    for held in found.records:
        if isinstance(held, Schedule) and held.next_at:
            first, last = days or (held.next_at.date(),) * 2
            give(turn, ChangeReminder(held.id, f"except {max(first, today)} to {last}"))
        else:
            instead(turn, meaning, "stop_reminder", odds=RIVAL, ref=(held.id,))


@order("stop_reminder")
def stop(turn: Turn, meaning: Meaning) -> None:
    found = _meant(turn, meaning)
    found.sweeping = False  # "stop all my reminders" is clear, and names what it stopped
    # With a time, only that part of a rule may be meant.
    repeats = any(isinstance(one, Schedule) for one in found.records)
    day = find_deadline(meaning.words("ref") or "", turn.case.now) if repeats else None
    if day and not (day.timed or stated.weekdays(normalise(day.words), lists=False) or turn.confirmed):
        named = tuple(one.id for one in found.records)  # "cancel tomorrow's" is for one day
        instead(turn, meaning, "skip_reminder", odds=RIVAL, ref=named, when=(day.words,))
    found.sure &= "when" not in meaning.slots or not repeats
    check(turn, meaning, "drop", "close", found=found)
    for held in found.records:
        give(turn, StopReminder(held.id))


@on("q_reminders")
def listed(turn: Turn, meaning: Meaning) -> None:
    held = [one for one in candidates.own_reminders(turn) if reminders.is_ahead(one)]
    if "ref" in meaning.slots:
        found = references.find(turn, meaning, [held])
        held = found.records or found.rivals or held
    shown = [(one, _shown(turn, one.id)) for one in held]
    if days := questions.days_ahead(turn, meaning):
        shown = [
            (one, seen) for one, seen in shown if any(days[0] <= at.date() <= days[1] for at in seen.next)
        ]

    def line(seen: Reminder) -> str:
        text = (
            seen.text if turn.case.speaks_for(seen.who) else turn.say("whose", title=seen.text, who=seen.who)
        )
        return changes.with_note(turn.language, text, seen.when)

    heading = turn.say("reminders" if shown else "no_reminders", count=len(shown))
    lines = [heading, *changes.numbered([line(seen) for _, seen in shown])]
    lines += [] if turn.case.fact.direct else [turn.say("more_in_private")]
    turn.reply("\n".join(lines), listing=[one for one, _ in shown])
