"""Reminders, once or repeating."""

from fastapi import Response

from zhongshu.interfaces.console.visits import PAGE, Field, Looking, Offset, Posting, Visit, pages
from zhongshu.state.browsing import Window
from zhongshu.state.commands.reminders import ChangeReminder, ListReminders, SetReminder, StopReminder
from zhongshu.state.reminders import Reminder

router = pages()


def _listed(visit: Visit) -> list[Reminder]:
    return visit.zs.run(ListReminders(visit.t.language))


def _in_words(visit: Visit, reminder: Reminder) -> str:
    """As the list words it, which is in the reader's language."""
    shown = next((one for one in _listed(visit) if one.id == reminder.id), reminder)
    return visit.t("reminder_terms", text=visit.t.quoted(shown.text), when=shown.when)


@router.get("/reminders")
def reminders(visit: Looking, offset: Offset = 0) -> Response:
    found = _listed(visit)
    return visit.page(
        "reminders", reminders=Window(found[offset : offset + PAGE], len(found), offset), team=visit.team()
    )


@router.get("/reminders/due")
def due(visit: Looking) -> Response:
    return visit.part("due")


@router.post("/reminders")
def add(visit: Posting, text: Field, when: Field, who: Field = "") -> Response:
    made = visit.zs.run(SetReminder(when, text, who=who.strip() or None))
    if not visit.zs.tenant.is_owner(made.who) and (cause := visit.zs.screens.held_back()):
        return visit.done(f"reminder_{cause}", tone="bad", who=made.who, terms=_in_words(visit, made))
    line = "reminder_waits" if made.needs_approval else "reminder_set"
    return visit.done(line, who=made.who, terms=_in_words(visit, made))


@router.post("/reminders/seen")
def put_away(visit: Posting, id: Field) -> Response:
    visit.session.seen.add(id)
    return visit.done(None)


@router.post("/reminders/{reminder}/change")
def change(visit: Posting, reminder: str, text: Field, when: Field = "") -> Response:
    before = next((_in_words(visit, one) for one in _listed(visit) if one.id == reminder), "")
    after = _in_words(visit, visit.zs.run(ChangeReminder(reminder, when, text)))
    return visit.done("changed", changes=visit.t("from_to", old=before, new=after))


@router.post("/reminders/{reminder}/stop")
def stop(visit: Posting, reminder: str) -> Response:
    stopped = visit.zs.run(StopReminder(reminder))
    visit.session.once["undoable"] = stopped.id
    return visit.done("reminder_stopped", text=visit.t.quoted(stopped.text))
