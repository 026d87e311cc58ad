"""What happens when an item's timer fires."""

from datetime import datetime, time
from typing import Any

from zhongshu.language.text import clip
from zhongshu.nodes.concern import groups
from zhongshu.nodes.concern.closing import close_item, will_hear
from zhongshu.nodes.concern.timers import chasing, roll_calls, unpromised
from zhongshu.policy import binding
from zhongshu.policy.audience import may_see
from zhongshu.policy.erasure.blanking import MARK
from zhongshu.policy.items import lifecycle
from zhongshu.policy.items.topics import topic
from zhongshu.policy.sending import messages, wording
from zhongshu.policy.sending.hours import working_days_later
from zhongshu.policy.sending.risk import risk_of
from zhongshu.services import cards, team
from zhongshu.services.env import Job
from zhongshu.state.actions import ActionType, Permission
from zhongshu.state.base import zone_named
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import FollowUp
from zhongshu.state.items import Item
from zhongshu.state.people import Leave, WorkState
from zhongshu.state.records import Link


@handles
def wake(job: Job, command: FollowUp) -> Writes:
    case, item = job.case, job.tx.need(Item, command.id)
    if ending := case.ending:
        item = lifecycle.ended_by(ending, item)
    if item.next_action == "heads_up":
        return _heads_up(job, item)
    if topic(item) != MARK and (special := unpromised.wake(job, item)):
        return special
    chases = item.next_action in ("nudge", "ask_date", "escalate")
    if (chases or item.next_action == "remind") and topic(item) == MARK:
        return _without_words(job, item)
    if chases and item.looks_over:
        return _hold(job, item)
    if chases and team.prerequisites(job.tx, item):
        # The other's close starts it again. Looking again later covers the other's being erased.
        later = working_days_later(case.tenant, item.zone, case.now, lifecycle.SILENT_DAYS)
        return Writes.of("advance_concern", case.revise(item, next_at=later), "it waits on another item")
    if chases and item.is_group:
        return _for_group(job, item)
    if item.who is None:
        return _without_debtor(job, item)
    item = item.model_copy(update={"who": (who := binding.member_called(case, item.who))})
    away = team.leave_of(job.tx, case.tenant, who, case.now, live=item.live)
    if away and item.next_action in ("nudge", "ask_date"):
        return _put_off(job, item, *away)
    after = lifecycle.climbed(case, item)
    match item.next_action:
        case "promote":
            return Writes.of(
                "create_concern", after, "the watch item's time has come with no news", item.opened_by
            )
        case "remind":
            sent = _send(job, item, "reminder", who, wording.follow_up(item), routine=not item.timed)
            return Writes.of("advance_concern", after, "the reminder is due") + sent
        case "ask_date":
            sent = _send(job, item, "question", who, wording.follow_up(item))
            return (
                Writes.of("advance_concern", after, "its date was only assumed: asking, not chasing") + sent
            )
        case "nudge":
            why = (
                "still no answer" if item.nudges else "the deadline passed" if item.due else "days of silence"
            )
            writes = Writes.of("advance_concern", after, f"{why}: nudging {who}")
            writes += cards.call_off(job, item, "a later nudge replaced it", only_actions=True)
            return writes + _send(job, item, "nudge", who, wording.nudge(item))
        case "escalate":
            return Writes.of("escalate", after, "two nudges fell due with no result") + _escalate(job, item)
    return _expire(job, item)


def _expire(job: Job, item: Item) -> Writes:
    writes = Writes.of(
        "close_concern", lifecycle.closed(job.case, item, "expired"), "it expired with no further news"
    )
    return writes + cards.call_off(job, item, f"{item.id} expired")


def _hold(job: Job, item: Item) -> Writes:
    """The daily batch asks the owner. If she was not in the conversation, whoever is waiting is told."""
    case = job.case
    writes = Writes.of(
        "advance_concern", lifecycle.held(case.revise(item)), "it may be over: asking, not chasing"
    )
    writes += cards.call_off(job, item, "it may be over", only_actions=True)
    if may_see(case.tenant, (case.owner,), item.audience) or not (waiting := item.asker or item.who):
        return writes
    return writes + _send(
        job, item, "report", waiting, wording.about(item, "maybe_over", text=clip(item.latest or ""))
    )


def _without_words(job: Job, item: Item) -> Writes:
    """Nobody could tell what a nudge was about. The owner is told, if she was in the conversation."""
    case = job.case
    after = case.revise(item, state="escalated", next_action=None, next_at=None)
    writes = Writes.of("advance_concern", after, "it is due, and its words were erased")
    writes += cards.call_off(job, item, "it went to the owner instead", only_actions=True)
    if not may_see(case.tenant, (case.owner,), item.audience):
        return writes
    text = wording.about(item, "wordless", id=item.id)
    return writes + _send(job, item, "report", case.owner_in(item.language), text)


def _without_debtor(job: Job, item: Item) -> Writes:
    if item.next_action == "expire":
        return _expire(job, item)
    after = job.case.revise(item, state="escalated", next_action=None, next_at=None)
    writes = Writes.of("advance_concern", after, "it is due, and there is no one person to nudge")
    return writes + _send(job, item, "report", item.asker or job.case.owner, wording.about(item, "unclaimed"))


def _for_group(job: Job, item: Item) -> Writes:
    """Only those who have not done their part are nudged. One card asks about all who need approval."""
    case = job.case
    if not (pending := groups.pending(job, item)):
        return close_item(job, item, "done") if item.finished else _without_debtor(job, item)
    after = lifecycle.climbed(case, item)
    if item.next_action == "escalate":
        stuck = item.model_copy(update={"members": pending})
        return Writes.of("escalate", after, "two nudges fell due with no result") + _escalate(job, stuck)
    writes = Writes.of("advance_concern", after, "a group task is due")
    writes += cards.call_off(job, item, "a later nudge replaced it")
    others, permissions = roll_calls.needing_approval(job, item), job.tx.find(Permission)
    allowed = [name for name in chasing.reachable(job, item, "") if name not in others]
    line = "ask_date" if item.next_action == "ask_date" else None
    writes += chasing.nudges(job, item, allowed, line, ordered=False)
    waiting = item.asker or case.owner
    if not item.nudges and risk_of(case, "report", waiting, item, permissions) == "low":
        writes += _send(job, item, "report", waiting, roll_calls.in_words(job, item))
    if others:
        asked, payload = roll_calls.question(job, item, others)
        about: dict[str, Any] = {"item": item.id, "payload": payload}
        card = messages.card(case, "chase", "question", "item.answer", asked, item, **about)
        writes += Writes([card], [Link.between(card, "caused_by", item)])
    return writes


def _heads_up(job: Job, item: Item) -> Writes:
    """The owner's setting is her approval. One that is late, or for someone who cannot act, is left out."""
    case = job.case
    in_time = item.due is not None and case.now < item.due and not item.looks_over
    names = chasing.reachable(job, item, "") if in_time else []
    writes = Writes.of("advance_concern", lifecycle.climbed(case, item), "the deadline is near")
    return writes + chasing.nudges(job, item, names, "heads_up", ordered=True, kind="reminder")


def _put_off(job: Job, item: Item, state: WorkState, leave: Leave) -> Writes:
    """Tell whoever waits that the debtor is away past the deadline, unless that was said in private."""
    case = job.case
    last = datetime.combine(leave.last, time(10), zone_named(item.zone))
    back = working_days_later(case.tenant, item.zone, last, 1)
    writes = Writes.of("advance_concern", case.revise(item, next_at=back), f"{item.who} is away")
    waiting = item.asker or case.owner_in(item.language)
    known = all(may_see(case.tenant, (waiting,), audience) for audience in (item.audience, state.audience))
    if item.due is None or not known or case.tenant.same_person(waiting, item.who):
        return writes
    text = wording.about(item, "away", back=wording.when(item.language, back, timed=False))
    return writes + _send(job, item, "report", waiting, text)


def _send(job: Job, item: Item, kind: ActionType, to: str, text: str, *, routine: bool = True) -> Writes:
    return messages.message(
        job.case,
        kind,
        to,
        text,
        about=item,
        permissions=job.tx.find(Permission),
        routine=routine,
        meant_for=item.next_at,
    )


def _escalate(job: Job, item: Item) -> Writes:
    case = job.case
    owner, text = case.owner_in(item.language), wording.about(item, "stuck")
    writes = cards.call_off(job, item, "it went to the owner instead", only_actions=True)
    if not may_see(case.tenant, (owner,), item.audience):
        # The owner was not in that conversation, so it goes to whoever was waiting.
        return writes + _send(job, item, "report", item.asker or item.who or owner, text)
    told, names = will_hear(job, item)
    text += told
    card = messages.card(
        case, "stuck", "review", "review.answer", text, item, item=item.id, payload={"to": names}
    )
    writes += Writes([card], [Link.between(card, "caused_by", item)])
    return writes + _send(job, item, "escalation", owner, text)
