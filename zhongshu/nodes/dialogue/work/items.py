"""Orders about items."""

from datetime import timedelta

from zhongshu.language.deadlines import find_deadline, stated
from zhongshu.language.deadlines.text import normalise
from zhongshu.nodes.dialogue.knowledge import planning
from zhongshu.nodes.dialogue.understanding import candidates, errands
from zhongshu.nodes.dialogue.understanding.arguments import (
    date_for,
    debtor_in,
    items_meant,
    named_ahead,
    open_ones,
)
from zhongshu.nodes.dialogue.understanding.orders import carry_out, check, order, show_cards, takes_orders
from zhongshu.nodes.dialogue.work import news
from zhongshu.perception.references import is_possessive, is_pronoun
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import changes
from zhongshu.policy.items.focus import is_overdue
from zhongshu.policy.sending import wording
from zhongshu.policy.sending.hours import calendar_of
from zhongshu.services import dates, team
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.services.dialogue.references import Found
from zhongshu.state.actions import Action
from zhongshu.state.base import zone_name
from zhongshu.state.commands import items as one
from zhongshu.state.commands import team as several
from zhongshu.state.items import Item
from zhongshu.state.meanings import Meaning

_COMMAS = str.maketrans("，、;；\n", ",,,,,")


@order("add")
def add(turn: Turn, meaning: Meaning) -> None:
    titles = meaning.slots.get("text") or meaning.slots.get("ref")
    titles = titles or turn.ask_for("text", turn.say("what_to_add"))
    names, ahead = meaning.slots.get("who", ()), named_ahead(meaning)
    if ahead and ahead != names:
        titles = (
            errands.stretch(meaning.model_copy(update={"slots": {"text": (*titles, names[-1])}}), "text"),
        )
        meaning = meaning.model_copy(update={"slots": meaning.slots | {"who": ahead}})
    who = debtor_in(turn, meaning, "who", strangers=True)
    title = errands.text_of(meaning.model_copy(update={"slots": meaning.slots | {"text": titles}}))
    who = who or _opening_name(turn, title)
    check(turn, meaning, "remind", title=title)
    when = date_for(turn, meaning, [], "by_when") if "when" in meaning.slots else None
    named = None if when else find_deadline(meaning.text, turn.case.now)
    carry_out(
        turn, one.AddItem(title, who, when or (named.words if named else None), shown_to_debtor=bool(ahead))
    )
    if who and turn.case.fact.audience is not None and not turn.case.speaks_for(who):
        turn.lines.append(turn.say("seen_by_two" if ahead else "seen_by_you", who=who))


def _opening_name(turn: Turn, title: str) -> str | None:
    """Whoever is the subject of "Sam will rotate the keys"."""
    named = next(iter(references.without_names(turn, title)[0]), None)
    return named if named and title.startswith(named) and not is_possessive(named, title) else None


@order("close", "drop")
def close(turn: Turn, meaning: Meaning) -> None:
    if meaning.intent == "drop" and (planning.drops(turn, meaning) or news.frees(turn, meaning)):
        return
    told = references.rest_of(meaning, "when")
    day = dates.past_day(told, turn.case.now) if meaning.intent == "close" and turn.case.by_owner else None
    earlier = f"{day}" if day and day < turn.case.now.date() else None
    found = items_meant(turn, meaning) if earlier else open_ones(turn, meaning)
    named = references.people_in(turn, meaning) if any(item.is_group for item in found.records) else []
    what = changes.named(turn.language, found.records)
    if named and meaning.intent == "close":
        what = turn.say("part_of", who=wording.listed(turn.language, named), what=what)
    check(turn, meaning, found=found, what=what)
    for item in found.records:
        if item.is_group and named and meaning.intent == "close":
            for name in named:
                carry_out(turn, several.TickOff(item.id, name))
                turn.lines.append(turn.say("ticked_off", who=name))
        else:
            carry_out(
                turn, one.CloseItem(item.id, "done" if meaning.intent == "close" else "cancelled", earlier)
            )
    turn.focus = tuple(item.id for item in found.records)


@order("reopen")
def reopen(turn: Turn, meaning: Meaning) -> None:
    found = items_meant(turn, meaning)
    check(turn, meaning, "undo", found=found)
    for item in found.records:
        if item.is_open:
            turn.reply(
                turn.say("still_open", item=changes.line(turn.language, item, turn.case.now)), about=[item]
            )
        else:
            carry_out(turn, several.ReopenItem(item.id, meaning.words("when")))


@on("move", overheard="anyone")
def move(turn: Turn, meaning: Meaning) -> None:
    if not turn.addressed:
        return _overhear_move(turn, meaning)
    if not takes_orders(turn):
        return turn.pass_on()
    found = open_ones(turn, meaning)
    when = _in_the_week_meant(turn, found.records[0], date_for(turn, meaning, found.records, "to_when"))
    check(turn, meaning, "move_reminder", "change", found=found, when=when)
    for item in found.records:
        carry_out(turn, one.RescheduleItem(item.id, when))
    turn.focus = tuple(item.id for item in found.records)
    return None


def _overhear_move(turn: Turn, meaning: Meaning) -> None:
    """Where the message reader doubtfully saw a new task, a sure "move" of an item is its new date."""
    whole = errands.is_heard(turn, meaning) and meaning.text.strip() == turn.words and "ref" in meaning.slots
    if not (whole and all(one.type == "agenda_watch" and not one.bound.item for one in turn.read)):
        return
    found = references.find(turn, meaning, [[item for item in turn.case.items.values() if item.is_open]])
    named = find_deadline(
        meaning.text, turn.case.now, calendar_of(turn.case.tenant, zone_name(turn.case.now))
    )
    if named and found.sure and len(found.records) == 1:
        turn.overrule("agenda_watch")
        dated = {"due": named.at, "timed": named.timed, "assumed": named.assumed}
        turn.read_as("redate", meaning.text, item=found.records[0].id, confidence=meaning.confidence, **dated)


def _in_the_week_meant(turn: Turn, item: Item, when: str) -> str:
    """A bare weekday keeps the week of a date that was just set. Today's weekday is next week's."""
    bare, today = when.removeprefix("to ").removeprefix("until "), turn.case.now.date()
    days = [one for one in stated.weekdays(normalise(bare), lists=False) if one[1] - one[0] == len(bare)]
    if not (days and item.due and len(bare.split()) == 1 and bare[0] not in "下这本"):
        return when
    weekday = days[0][2][0]
    if item.id in turn.earlier.just_changed:
        day = item.due.date() + timedelta(weekday - item.due.weekday())
        return f"{day}" if day > today else when
    return f"{today + timedelta(7)}" if weekday == today.weekday() else when


@order("snooze")
def snooze(turn: Turn, meaning: Meaning) -> None:
    found = open_ones(turn, meaning, every="ref" not in meaning.slots and "who" in meaning.slots)
    when = date_for(turn, meaning, found.records, "until_when")
    check(turn, meaning, found=found, when=when)
    carry_out(turn, several.EditItems(_ids(found), snooze=when), otherwise="is_snoozed")


def _with_taker(turn: Turn, meaning: Meaning) -> Meaning:
    """Who owes the item now tells the two names apart, whichever way they were tagged."""
    names = (*meaning.slots.get("who", ()), *meaning.slots.get("to", ()))
    if not names or len(meaning.slots.get("to", ())) == 1 or turn.answered:
        return meaning
    rest = {slot: words for slot, words in meaning.slots.items() if slot not in ("who", "to")}
    unnamed = meaning.model_copy(update={"slots": rest, "text": references.rest_of(meaning)})
    found = references.find(turn, unnamed, [candidates.followed(turn)])
    if not found.records or found.sweeping:
        return meaning

    def has_it(name: str) -> bool:
        named = debtor_in(turn, meaning.model_copy(update={"slots": {"who": (name,)}}), "who")
        return any(item.who == named for item in found.records)

    # Beside a pronoun, "Sam's" says which item. Beside a title, it says whose that now is.
    others = tuple(name for name in names if not has_it(name))
    takers = tuple(name for name in others if not is_possessive(name, meaning.text))
    if not takers and references.has_content(meaning.words("ref") or ""):
        takers = others
    return meaning.model_copy(update={"slots": rest | {"to": takers}}) if takers else meaning


@order("reassign")
def reassign(turn: Turn, meaning: Meaning) -> None:
    meaning = turn.meaning = _with_taker(turn, meaning)
    found = open_ones(turn, meaning)
    what = changes.named(turn.language, found.records)
    to = debtor_in(turn, meaning, "to") or turn.ask_for("to", turn.say("to_whom", what=what))
    due = date_for(turn, meaning, found.records, "to_when") if "when" in meaning.slots else None
    check(turn, meaning, found=found, to=to)
    writes = carry_out(turn, several.EditItems(_ids(found), who=to, due=due))
    moved = (record for record in writes.records if isinstance(record, Item) and record.who)
    if hidden := [item for item in moved if not may_see(turn.case.tenant, (item.who or "",), item.audience)]:
        turn.lines.append(turn.say("hidden_from", who=to, what=changes.named(turn.language, hidden)))


@order("rename")
def rename(turn: Turn, meaning: Meaning) -> None:
    found = open_ones(turn, meaning)
    title = errands.text_of(meaning) or turn.ask_for("text", turn.say("which_title"))
    check(turn, meaning, found=found, title=title)
    carry_out(turn, one.RenameItem(found.records[0].id, title.strip("\"'“”「」")))


def pin(turn: Turn, meaning: Meaning) -> None:
    found = open_ones(turn, meaning)
    check(turn, meaning, found=found)
    carry_out(turn, several.EditItems(_ids(found), pinned=meaning.intent == "pin"))


@order("merge", "depend")
def relate(turn: Turn, meaning: Meaning) -> None:
    found = open_ones(turn, meaning)
    if "on" in meaning.slots or len(found.records) == 1:
        if "on" not in meaning.slots:
            turn.ask_for("on", turn.say("which_other"))
        others = items_meant(turn, meaning, "on")
        kept, found.sure = others.records[0], found.sure and others.sure
    else:
        kept = found.records.pop()
    check(turn, meaning, found=found, other=changes.named(turn.language, [kept]))
    merging = meaning.intent == "merge"
    for item in found.records:
        turn.plan(several.MergeItems(kept.id, (item.id,)) if merging else several.DependOn(item.id, kept.id))
        names = {"item": changes.named(turn.language, [item]), "other": changes.named(turn.language, [kept])}
        turn.reply(turn.say("merged" if merging else "depends", **names), about=[kept if merging else item])


@order("split")
def split(turn: Turn, meaning: Meaning) -> None:
    found, titles = open_ones(turn, meaning), meaning.slots.get("text", ())
    if len(titles) == 1:
        titles = tuple(part.strip() for part in titles[0].translate(_COMMAS).split(",") if part.strip())
    if len(titles) < 2:
        turn.ask_for("text", turn.say("which_parts"))
    check(turn, meaning, found=found)
    carry_out(turn, several.SplitItem(found.records[0].id, titles))


@order("blocked")
def block(turn: Turn, meaning: Meaning) -> None:
    found = open_ones(turn, meaning)
    check(turn, meaning, "depend", found=found)
    for item in found.records:
        carry_out(turn, several.BlockItem(item.id, meaning.words("text") or meaning.text[:500]))


@order("chase")
def chase(turn: Turn, meaning: Meaning) -> None:
    """With only a name, it is what each is late with, or else all that they owe."""
    case, who = turn.case, meaning.words("who")
    unnamed = "ref" not in meaning.slots and who is not None and not is_pronoun(who)
    found = open_ones(turn, meaning, every=unnamed)
    if unnamed:
        late = {item.who for item in found.records if is_overdue(item, case.now)}
        found.records = [item for item in found.records if item.who not in late or is_overdue(item, case.now)]
    later = find_deadline(references.rest_of(meaning, "when"), case.now)
    if later and later.at.date() > case.now.date():  # a nudge cannot be taken back
        turn.confirm(turn.say("chase_now", what=changes.named(turn.language, found.records)))
    check(turn, meaning, "remind", "relay", "find_out", found=found)
    grouped = any(item.is_group for item in found.records)
    chase_all(
        turn, several.ChaseItems(_ids(found), tuple(references.people_in(turn, meaning) if grouped else ()))
    )


def chase_all(turn: Turn, command: several.ChaseItems) -> None:
    """The nudges leave after the commit, so the reply says no more than that they are queued."""
    case, language, writes = turn.case, turn.language, turn.plan(command)
    items = turn.view.find(Item, id=command.ids)
    for item in items:
        title = changes.quoted(language, item)
        for nudge in turn.tx.find(Action, item=item.id, source=case.fact.id, status="queued"):
            line = "nudge_later" if nudge.at > case.now else "nudge_queued"
            line = "nudge_paused" if case.tenant.preferences.paused else line
            turn.reply(turn.say(line, who=nudge.to, title=title, at=wording.when(language, nudge.at)))
        names = team.debtors(turn.tx, case.tenant, item)
        spared = {
            name: team.spared(turn.tx, case.tenant, item, name, case.fact.sender, case.now) for name in names
        }
        for name, cause in (spared or {"": "nobody"}).items():
            if cause:
                turn.reply(
                    changes.with_note(language, title, wording.say(language, f"chased_{cause}", who=name))
                )
    turn.focus = tuple(item.id for item in items)
    show_cards(turn, writes)


def _ids(found: Found[Item]) -> tuple[str, ...]:
    return tuple(item.id for item in found.records)
