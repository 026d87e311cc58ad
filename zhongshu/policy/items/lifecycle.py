"""An item's state machine, and the follow-up ladder that its timer climbs."""

from datetime import datetime, timedelta
from typing import Any

from zhongshu.language.deadlines import spans
from zhongshu.language.masking import masked_as_in
from zhongshu.language.text import is_addressed, without_vocative
from zhongshu.policy.adjudication import SURE_TO_OPEN, ending_of
from zhongshu.policy.audience import may_see
from zhongshu.policy.binding import is_party, only_claims
from zhongshu.policy.sending.hours import calendar_of, working_days_later
from zhongshu.state.cases import Binding, Case
from zhongshu.state.items import Item, ItemState, NextAction
from zhongshu.state.reading import Act, Turn
from zhongshu.state.signals import Signal

SILENT_DAYS = 3
WATCH_DAYS = 10
NUDGES = 2
MAX_GOAL = 500

_SETS_TERMS = ("accept", "detail", "chase", "handover")
_STATE_AFTER: dict[Act, ItemState] = {
    "accept": "underway",
    "progress": "underway",
    "redate": "underway",
    "block": "blocked",
    "handover": "requested",
}


def opened(case: Case, binding: Binding, key: object, *, watch: bool) -> Item:
    signal, fact = binding.signal, case.fact
    own = case.tenant.same_person(binding.who, fact.sender)
    delegated = signal.act in ("delegate", "remind")
    words = _excerpt(case, without_vocative(signal.text), signal.earlier)
    item = case.new(
        Item,
        key,
        state="watching" if watch else "underway" if own else "requested",
        goal=_excerpt(case, signal.title, signal.earlier) if signal.title else words,
        words=words if signal.title else None,
        facts=(*signal.earlier, fact.id) if signal.earlier else (),
        act=signal.act,
        who=binding.who,
        called=None if binding.who else signal.called,
        small=signal.small,
        asker=None if own else fact.sender,
        channel=fact.channel,
        refs=signal.refs,
        due=signal.due,
        assumed=signal.assumed,
        timed=signal.timed,
        scores=binding.scores,
        delegated_by=fact.sender if delegated else None,
        owner_asked=delegated and case.by_owner,
        touched_at=fact.at,
        created_at=fact.at,
    )
    item = restarted(case, item, fact.at)
    past_its_limit = fact.kind != "message" and item.due is not None and item.due <= fact.at
    return item.model_copy(update={"next_at": fact.at}) if past_its_limit else item


def _excerpt(case: Case, text: str, earlier: tuple[str, ...]) -> str:
    """Cut from its messages, a secret may lose the label by which a prompt would know to mask it."""
    said = [*(turn.text for turn in case.scene.turns if turn.id in earlier), case.fact.text]
    return masked_as_in(text, "\n".join(said))[:MAX_GOAL]


def advanced(
    case: Case, binding: Binding, item: Item, *, promote: bool, take_date: bool, reworded: bool = False
) -> Item:
    signal, fact = binding.signal, case.fact
    fields: dict[str, Any] = {"touched_at": max(fact.at, item.touched_at), "who": binding.who}
    # By chasing, an agent would become one who asked, and could then close it.
    claimed = only_claims(case, item)
    chased = signal.act == "chase" and not claimed
    # Words said in private stay off an item that others can see.
    if may_see(case.tenant, item.audience, fact.audience):
        fields |= _latest(case, signal)
        if signal.title and signal.act == "detail":
            title = _excerpt(case, signal.title, (*item.opened_by, *signal.earlier))
            fields |= {"goal": title, "words": item.said, "facts": (*item.opened_by, fact.id)}
        fields["refs"] = tuple(dict.fromkeys((*item.refs, *signal.refs)))[:20]
        if chased and not case.speaks_for(item.who):
            fields["asker"] = item.asker or fact.sender
    fields["covering_for"] = item.covering_for if binding.who == item.who else None
    fields["called"] = None if binding.who else item.called
    party = is_party(case, item)
    ordered = chased and is_addressed(fact)
    if ordered:
        fields["delegated_by"] = fact.sender if case.by_owner else item.delegated_by or fact.sender
    # The owner's permission to nudge one person does not pass to whoever someone else names.
    fields["owner_asked"] = (item.owner_asked and (binding.who == item.who or case.by_owner)) or (
        ordered and case.by_owner
    )
    may_date = take_date and not claimed and (party or item.due is None or case.speaks_for(binding.who))
    redated = may_date and (reworded or fact.at >= item.touched_at) and _moves_date(binding, item)
    if redated:
        fields |= {"due": signal.due, "assumed": signal.assumed, "timed": signal.timed}
        # To ask for more time never brings a deadline nearer.
        if item.due and signal.due and signal.due < item.due and (more := spans.extension_in(signal.text)):
            fields |= {
                "due": spans.moved(item.due, more, calendar_of(case.tenant, item.zone)),
                "timed": item.timed,
            }
    revived = ordered and party and item.next_at is None and item.state == "escalated"
    if (
        promote
        or revived
        or item.state not in ("watching", "reminded")
        or (redated and item.state == "reminded")
    ):
        fields["state"] = _STATE_AFTER.get(signal.act, "requested" if promote or revived else item.state)
    if promote or signal.act == "block":
        impact = max(item.scores.impact, binding.scores.impact)
        fields["scores"] = binding.scores.model_copy(update={"impact": impact})
    revised = case.revise(item, **fields)
    if redated or promote or binding.who != item.who or not item.is_open:
        return restarted(case, revised, fact.at)
    if item.next_action == "check" and not revised.looks_over:
        return resumed(case, revised) if signal.act == "chase" else restarted(case, revised, fact.at)
    if revived:
        return restarted(case, revised, fact.at).model_copy(update={"next_at": fact.at})
    # A chaser is no answer: only the debtor's own word buys time.
    buys_time = case.speaks_for(item.who) and item.state != "reminded" and item.next_action != "check"
    return _after_word(case, revised) if buys_time else revised


def doubted(case: Case, signal: Signal, item: Item) -> Item:
    """The item after words that could be its end, though they probably are not. Its timer stands."""
    if item.looks_over or not may_see(case.tenant, item.audience, case.fact.audience):
        return item
    return case.revise(item, **_latest(case, signal))


def _latest(case: Case, signal: Signal) -> dict[str, Any]:
    return {
        "latest": _excerpt(case, signal.text, signal.earlier),
        "latest_act": signal.act,
        "latest_fact": case.fact.id,
    }


def ended_by(turn: Turn, item: Item) -> Item:
    """The item with an earlier message, which now looks like its end, as its latest news."""
    return item.model_copy(
        update={"latest": turn.text[:MAX_GOAL], "latest_act": turn.act, "latest_fact": turn.id}
    )


def held(item: Item) -> Item:
    """Off the ladder until the owner, or later news, says whether it is over."""
    return item.model_copy(update={"next_action": "check", "next_at": None})


def resumed(case: Case, item: Item) -> Item:
    """Back on the ladder, since it is not over. One whose date has passed is chased at once."""
    again = restarted(case, item.model_copy(update={"latest_act": "progress"}), case.now)
    overdue = item.due is not None and item.due <= case.now and not item.assumed
    return again.model_copy(update={"next_at": case.now}) if overdue else again


def _after_word(case: Case, item: Item) -> Item:
    """Word with no new date puts an overdue item's next rung off, but does not take it back down."""
    again = restarted(case, item, case.fact.at)
    if item.due and item.nudges and item.next_action:
        return item.model_copy(update={"next_at": again.next_at})
    return again


def _moves_date(binding: Binding, item: Item) -> bool:
    """A date in passing ("testing it this afternoon") must not pull a deadline forward."""
    signal = binding.signal
    if signal.due is None or signal.label == "close":
        return False
    if signal.act == "redate":
        return True
    if item.due is None or item.assumed:
        return signal.act in _SETS_TERMS or not signal.assumed
    # A later day is the new date when it comes with the reason for a slip, or answers a nudge.
    slips = item.due.date() < signal.due.date() and (signal.act == "block" or item.nudges > 0)
    return not signal.assumed and (signal.act in _SETS_TERMS or slips)


def closed(case: Case, item: Item, state: ItemState) -> Item:
    """What the owner only confirms was over when its last word was said."""
    confirmed = (item.next_action == "check" or item.looks_over) and case.fact.kind in ("answer", "command")
    at = item.touched_at if confirmed and state == ending_of(item.latest_act) else case.fact.at
    return case.revise(item, state=state, next_action=None, next_at=None, touched_at=at)


def restarted(case: Case, item: Item, since: datetime) -> Item:
    """The item on the ladder's first rung."""
    ahead = item.due if item.due and item.due > since else None
    at = ahead or working_days_later(case.tenant, item.zone, since, SILENT_DAYS)
    action: NextAction = "ask_date" if ahead and item.assumed else "nudge"
    if item.state == "watching":
        action = "promote"
        if item.scores.confidence < SURE_TO_OPEN or item.act not in ("risk", "expectation"):
            action, at = "expire", working_days_later(case.tenant, item.zone, ahead or since, WATCH_DAYS)
    elif item.act == "remind":
        action = "remind"
    elif action == "nudge" and (early := _heads_up_at(case, item)) and early > since:
        action, at = "heads_up", early
    return item.model_copy(update={"nudges": 0, "next_action": action, "next_at": at})


def _heads_up_at(case: Case, item: Item) -> datetime | None:
    hours = case.tenant.preferences.heads_up_hours if item.heads_up is None else item.heads_up
    if not (hours and item.due):
        return None
    return working_days_later(case.tenant, item.zone, item.due, -(hours // 24)) - timedelta(hours=hours % 24)


def climbed(case: Case, item: Item) -> Item:
    """The item after its timer fired. Rungs count from now, so downtime never fires two at once."""

    def then(state: ItemState, action: NextAction, days: int, nudges: int = 0) -> Item:
        at = working_days_later(case.tenant, item.zone, case.now, days) if days else case.now
        return case.revise(item, state=state, next_action=action, next_at=at, nudges=nudges)

    match item.next_action:
        case "promote":
            return then("requested", "ask_date" if item.assumed else "nudge", 0)
        case "remind":
            return then("reminded", "expire", SILENT_DAYS)
        case "heads_up":
            return case.revise(item, next_action="nudge", next_at=max(item.due or case.now, case.now))
        case "ask_date":
            return then(item.state, "nudge", SILENT_DAYS)
        case "nudge":
            sent = item.nudges + 1
            return then("chased", "nudge" if sent < NUDGES else "escalate", 1, sent)
        case "escalate":
            return case.revise(item, state="escalated", next_action=None, next_at=None)
    return closed(case, item, "expired")
