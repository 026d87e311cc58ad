"""Orders about people, and about when the assistant speaks."""

from datetime import time

from zhongshu.language.clauses import clause_starts, clauses
from zhongshu.language.deadlines import find_last_day
from zhongshu.language.deadlines.cues import runs_until
from zhongshu.language.deadlines.spans import spans_in
from zhongshu.language.deadlines.text import normalise
from zhongshu.language.masking import masked
from zhongshu.nodes.action import requests
from zhongshu.nodes.dialogue.understanding import candidates, errands
from zhongshu.nodes.dialogue.understanding.arguments import debtor_in, open_ones, time_in
from zhongshu.nodes.dialogue.understanding.orders import carry_out, check, order
from zhongshu.nodes.dialogue.work.reminders import give
from zhongshu.perception.references import is_for_oneself, is_of_another, pointer_in
from zhongshu.perception.statements.negation import is_negated
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import changes
from zhongshu.policy.sending import wording
from zhongshu.services import reminders
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.services.dialogue.references import Found
from zhongshu.state.base import zone_name
from zhongshu.state.cases import Writes
from zhongshu.state.commands.inbox import SetPermission
from zhongshu.state.commands.people import AddAlias
from zhongshu.state.commands.reminders import SetReminder
from zhongshu.state.commands.team import EndLeave, GoOnLeave, SetHeadsUp, SetHeadsUpForAll
from zhongshu.state.commands.week import SetBrief
from zhongshu.state.errors import UnknownNameError
from zhongshu.state.meanings import Meaning
from zhongshu.state.people import WorkState
from zhongshu.state.verdicts import Outcome

_HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "workday": 24, "week": 5 * 24}
"""A heads-up counts whole days as working days."""


def _person(turn: Turn, meaning: Meaning) -> str:
    return debtor_in(turn, meaning, "who") or turn.ask_for("who", turn.say("about_whom"))


@order("leave")
def leave(turn: Turn, meaning: Meaning) -> None:
    names, last = meaning.slots.get("who", ()), clause_starts(meaning.text)[-1]
    if len(names) > 1 and "to" not in meaning.slots and 0 < last <= meaning.span_of(names[-1])[0]:
        # A name in a clause of its own is who covers.
        meaning = meaning.model_copy(update={"slots": meaning.slots | {"who": names[:-1], "to": names[-1:]}})
    who, cover = debtor_in(turn, meaning, "who"), debtor_in(turn, meaning, "to")
    if who is None and is_of_another(meaning.text):
        who = _last_away(turn) or _person(turn, meaning)
    # "Back on Monday" ends a leave on Sunday, and the word that says so is outside the tag.
    words = meaning.words("when") if turn.answered == "when" else references.rest_of(meaning, "when")
    days = next(
        (one for one in (words, meaning.words("when")) if one and find_last_day(one, turn.case.now)), None
    )
    days = days or turn.ask_for("when", turn.say("which_days"))
    check(turn, meaning, who=who or turn.say("you"), when=meaning.words("when") or days)
    tagged = next(one for one in (meaning.words("when"), days) if one and find_last_day(one, turn.case.now))
    tenant = turn.case.tenant
    for name in who.split(", ") if who else [None]:
        booked = turn.run(
            GoOnLeave(days, name, start=None if runs_until(tagged, days) else tagged, cover=cover)
        )
        turn.reply(wording.leave(turn.language, booked))
        if handed := [item for item in booked.items if turn.sees(item)]:
            turn.reply(changes.named(turn.language, handed), about=handed)
        theirs = (item for item in candidates.followed(turn) if tenant.same_person(item.who, booked.who))
        if cover and (hidden := [item for item in theirs if not may_see(tenant, (cover,), item.audience)]):
            turn.reply(turn.say("stays_hidden", what=changes.named(turn.language, hidden), cover=cover))


def _last_away(turn: Turn) -> str | None:
    states = turn.view.find(WorkState, id=turn.earlier.just_changed)
    return states[0].person if len(states) == 1 else None


@order("back")
def back(turn: Turn, meaning: Meaning) -> None:
    who = debtor_in(turn, meaning, "who") or turn.case.fact.sender
    states = turn.view.find(WorkState, id=WorkState.id_of(who))
    if not any(one.last >= turn.case.now.date() for state in states for one in state.booked):
        return turn.reply(turn.say("not_away", who=who))
    check(turn, meaning, who=who)
    carry_out(turn, EndLeave(who))
    return turn.reply(turn.say("is_back", who=who))


@order("allow", "disallow")
def allow(turn: Turn, meaning: Meaning) -> None:
    names = references.people_in(turn, meaning) or turn.ask_for("who", turn.say("about_whom"))
    who = wording.listed(turn.language, names)
    check(turn, meaning, who=who)
    for name in names:
        turn.plan(SetPermission("person", name, meaning.intent == "allow"))
        turn.reply(turn.say(f"{meaning.intent}ed", who=name))


@order("alias")
def alias(turn: Turn, meaning: Meaning) -> None:
    other, written = (
        meaning.words("text") or turn.ask_for("text", turn.say("which_alias")),
        meaning.words("who"),
    )
    if written and other.casefold() in turn.case.aliases and written.casefold() not in turn.case.aliases:
        who, other = turn.case.aliases[other.casefold()], written
    else:
        who = _person(turn, meaning)
    check(turn, meaning, who=who, alias=other)
    turn.plan(AddAlias(who, other))
    turn.reply(turn.say("aliased", who=who, alias=other))


@order("heads_up")
def heads_up(turn: Turn, meaning: Meaning) -> None:
    spans = [span for _, span in spans_in(normalise(meaning.words("lead") or references.rest_of(meaning)))]
    hours = max(round(sum(span.count * _HOURS.get(span.unit, 0) for span in spans)), 1) if spans else 24
    lead = turn.say("hours", count=hours) if hours % 24 else turn.say("working_days", count=hours // 24)
    pointer = pointer_in(meaning.words("ref") or "")
    for_me = is_for_oneself(meaning.text) and not (pointer.every or pointer_in(meaning.text).every)
    if not (
        for_me or "who" in meaning.slots or pointer.words or pointer.back or pointer.places or pointer.mine
    ):
        check(turn, meaning, "remind", what=turn.say("every_deadline"), lead=lead)
        turn.plan(SetHeadsUpForAll(hours))
        return turn.reply(turn.say("heads_up_all", lead=lead))
    found = open_ones(turn, meaning)
    check(turn, meaning, "remind", found=found, lead=lead)
    for item in found.records:
        if for_me and item.due and not turn.case.speaks_for(item.who):
            # A heads-up goes to whoever owes the item, and she asked to be told herself.
            due = f"{item.due.astimezone(turn.case.now.tzinfo):%Y-%m-%d %H:%M}"
            before = meaning.words("lead") or f"{hours} hours before"
            give(turn, SetReminder(due, item.goal, before))
        else:
            carry_out(turn, SetHeadsUp(item.id, hours), otherwise="has_heads_up")
    return None


@order("brief_at", "brief_off")
def brief(turn: Turn, meaning: Meaning) -> None:
    case, wanted, at = turn.case, meaning.intent == "brief_at", None
    if wanted and (when := time_in(turn, meaning)):
        timing = reminders.read(when, "", case.now, case.tenant, zone_name(case.now))
        hour, minute = (timing.at.hour, timing.at.minute) if timing.at else divmod(timing.minutes[0], 60)
        # Said at ten, "at 8" would be this evening, but this is the morning brief.
        at = time(
            hour % 12 if hour >= 18 and not any(c.isalpha() for c in when[-2:].strip("点半")) else hour % 24,
            minute,
        )
    shown = f"{at or case.tenant.preferences.digest_at:%H:%M}"
    check(turn, meaning, at=shown)
    turn.plan(SetBrief(wanted, at))
    turn.reply(turn.say("brief_set", at=shown) if wanted else turn.say("brief_stopped"))


@order("relay")
def relay(turn: Turn, meaning: Meaning) -> None:
    try:
        names = references.people_in(turn, meaning)
    except UnknownNameError:
        names = [debtor_in(turn, meaning, "who", strangers=True) or ""]
    if not names or any(map(turn.case.speaks_for, names)):
        return turn.pass_on()
    text = errands.stretch(meaning, "text") or turn.ask_for("text", turn.say("what_to_say"))
    around = references.rest_of(meaning.model_copy(update={"text": meaning.text.replace(text, " ")}))
    if is_negated(around):  # "don't tell Dana"
        return turn.reply(turn.say("not_passed_on"))
    if masked(text) != text:
        return turn.reply(turn.say("secret_not_passed_on"))
    if turn.hosted or any(map(turn.case.tenant.is_owner, names)):  # any other is a draft, and waits for a yes
        whole = meaning.text.strip() == turn.words and len(clauses(around)) <= 1
        check(turn, meaning, found=Found(sure=whole), who=wording.listed(turn.language, names), text=text)
    for name in names:
        writes = requests.relay(turn.job, name, text)
        turn.write(
            writes + Writes(outcomes=[Outcome(type="direct_action")], reasons=["one reply settles it"])
        )
        line = "relay_sent" if turn.case.tenant.is_owner(name) else "relay_waits"
        turn.reply(wording.say.answering(turn.case, line, who=name) + requests.drafts_in(turn.case, writes))
    return None


@on("export")
def export(turn: Turn, meaning: Meaning) -> None:
    turn.reply(turn.say("export"))
