"""From scored bindings to outcomes."""

from collections.abc import Sequence
from typing import Literal

from zhongshu.policy.audience import may_see
from zhongshu.policy.binding import has_a_part, is_party, only_claims
from zhongshu.policy.conflicts import Claim, settle
from zhongshu.state.cases import Binding, Case, Ruling
from zhongshu.state.items import Item
from zhongshu.state.reading import Act
from zhongshu.state.signals import Cue

SURE_TO_OPEN = 0.6
SURE_TO_CLOSE = 0.8
SURE_WHEN_THANKED = 0.45
SURE_TO_PROMOTE = 0.7
WORTH_ASKING = 0.55
"""A close that is less sure than this is asked about only when its item would otherwise be chased."""
WORTH_REPORTING = 0.35
"""A close that is less sure than this holds back the chasing, and is no outcome."""
WORTH_OFFERING = 0.35
"""A watch item that is less sure than this is not put to the owner."""
SURE_TO_PROPOSE = 0.5
WAITED_ON = 0.6
PRESSING = 0.7
_CUES: dict[Cue, str] = {
    "asked_to_keep": "it asks to be remembered",
    "declared": "it declares a decision",
    "stated": "it states a rule or a lesson",
    "settled": "it settles what was discussed",
    "amends": "it adds to what stands",
    "contradicts": "it contradicts a confirmed entry",
    "taught": "read as the owner corrected one like it",
}


def adjudicate(case: Case, bindings: Sequence[Binding]) -> list[Ruling]:
    rulings = [_explained(_rule(case, b), b, n) for n, b in enumerate(bindings)]
    weighty = [ruling for ruling in rulings if ruling.type != "session_update"]
    if any(ruling.type == "escalate" for ruling in weighty):
        # Half of a request that is beyond the assistant's authority is not carried out.
        return [ruling for ruling in weighty if ruling.type != "direct_action"]
    if weighty:
        return weighty
    if case.fact.kind != "message":
        return [Ruling(type="record_only", reason="an event that concerns no tracked item")]
    return rulings[:1] or [Ruling(type="session_update", reason="ordinary talk")]


def _explained(ruling: Ruling, binding: Binding, key: int) -> Ruling:
    cue = binding.signal.cue
    reason = f"{_CUES[cue]}: {ruling.reason}" if cue else ruling.reason
    return ruling.model_copy(update={"reason": reason, "binding": binding, "key": key})


def _rule(case: Case, binding: Binding) -> Ruling:
    signal = binding.signal
    if binding.item:
        return _news(case, binding, binding.item)
    match signal.label:
        case "open":
            return _opening(case, binding)
        case "person":
            return Ruling(type="person_update", reason=f"{binding.who} told of their own {signal.type}")
        case "act":
            return Ruling(type="direct_action", reason="one reply settles it")
        case "escalate":
            return Ruling(type="escalate", reason="beyond the assistant's authority")
        case "remember" if binding.scores.confidence >= SURE_TO_PROPOSE:
            if signal.act == "decide":
                return Ruling(type="propose_decision", reason="a choice that binds later work")
            return Ruling(type="propose_memory", reason="a settled conclusion that later work can use")
    return Ruling(type="session_update", reason="ordinary talk")


def _opening(case: Case, binding: Binding) -> Ruling:
    signal, scores = binding.signal, binding.scores
    # What the assistant was told to follow is acknowledged, so a misreading is seen and can be mended.
    if scores.confidence < SURE_TO_OPEN and signal.act not in ("delegate", "remind"):
        return Ruling(type="agenda_watch", reason=f"perhaps a {signal.type}, but the evidence is weak")
    if signal.repeats and case.by_owner:
        return Ruling(type="direct_action", reason="the owner set a schedule")
    if binding.who is None and not (signal.act == "everyone" and signal.due):
        return Ruling(type="agenda_watch", reason="nobody has taken it on yet")
    if signal.small and signal.due is None and signal.act in ("promise", "ask"):
        return Ruling(type="agenda_watch", reason="a small favour with no date, which is not chased")
    if scores.continuity >= WAITED_ON:
        return Ruling(type="create_concern", reason=f"a {signal.type}: {binding.who or 'everyone'} owes it")
    if min(scores.impact, scores.urgency) >= PRESSING:
        return Ruling(type="create_concern", reason="a risk too pressing merely to watch")
    return Ruling(type="agenda_watch", reason="it matters, but nobody is waiting yet")


def _news(case: Case, binding: Binding, item: Item) -> Ruling:
    signal, sender = binding.signal, case.fact.sender
    if _confided(case, item):
        return Ruling(type="session_update", reason="said in private, away from whoever is waiting")
    claimed = only_claims(case, item)
    if claimed and signal.act == "handover":
        return Ruling(type="session_update", reason="an agent cannot hand over someone else's item")
    if signal.label == "close":
        return _ending(case, binding, item)
    if (item.due or claimed) and signal.due and signal.due != item.due and signal.act == "redate":
        heard = Claim("party" if is_party(case, item) else "hearsay", case.fact.at)
        if settle("item", Claim("party", item.touched_at), heard) == "unsettled":
            reason = f"{sender} gives another date, but neither owes it nor asked for it"
            return Ruling(type="advance_concern", reason=reason, doubt="date")
    if item.state != "watching":
        return Ruling(type="advance_concern", reason=f"news from {sender}: {signal.act}")
    if _promotes(case, binding, item):
        return Ruling(type="create_concern", reason="sure news promotes the watch item")
    return Ruling(type="agenda_watch", reason="more evidence for a watch item")


def _ending(case: Case, binding: Binding, item: Item) -> Ruling:
    act, sender, confidence = binding.signal.act, case.fact.sender, binding.scores.confidence
    ending = ending_of(act)
    for_all = case.by_owner or case.speaks_for(item.asker)
    if item.is_group and act == "done" and confidence >= WORTH_ASKING and has_a_part(case, item):
        return Ruling(type="advance_concern", reason=f"{sender} has done their part")
    if (item.act == "everyone" and not for_all) or (act == "refuse" and not case.speaks_for(item.who)):
        return Ruling(type="session_update", reason=f"{sender} speaks for nobody else who was asked")
    if confidence < WORTH_REPORTING:
        reason = f"it could be the end of {item.id}, so that is not chased unasked"
        return Ruling(type="advance_concern", reason=reason, doubt=ending, quiet=True)
    # What looked like the delivery and someone's thanks for it bear each other out.
    borne_out = act == "thanks" and item.latest_act == "done" and not case.speaks_for(item.who)
    if only_claims(case, item) or confidence < (SURE_WHEN_THANKED if borne_out else SURE_TO_CLOSE):
        return Ruling(type="advance_concern", reason=f"it may be {ending}: asking first", doubt=ending)
    if act == "refuse" and item.state in ("watching", "requested") and item.delegated_by is None:
        return Ruling(type="close_concern", reason=f"{sender} declined, so nothing is owed")
    if ending == "cancelled" and not _may_cancel(case, item):
        reason = f"{sender} would drop it, but did not ask for it"
        return Ruling(type="advance_concern", reason=reason, doubt=ending)
    return Ruling(type="close_concern", reason="delivered" if ending == "done" else "called off")


def ending_of(act: Act | None) -> Literal["done", "cancelled"]:
    return "done" if act in ("done", "thanks") else "cancelled"


def _promotes(case: Case, binding: Binding, item: Item) -> bool:
    """Only sure word does, so that no number of weak readings adds up to a chase."""
    signal = binding.signal
    if binding.scores.confidence < SURE_TO_PROMOTE or binding.who is None:
        return False
    if item.act == "risk":
        return signal.act not in ("progress", "detail")
    if item.small and not (signal.due or item.due):
        return signal.act == "chase"
    # The asker's own next line shows nothing new, unless it completes the request.
    return signal.act != "detail" or signal.due is not None or binding.who != item.who


def _confided(case: Case, item: Item) -> bool:
    """Acting on it would show others what was said only to a bystander."""
    fact, tenant = case.fact, case.tenant
    if fact.kind != "message" or may_see(tenant, item.audience, fact.audience):
        return False
    waiting = (name for name in (item.asker, item.delegated_by, case.owner) if name)
    told = any(may_see(tenant, (name,), fact.audience) for name in waiting)
    return not (told or (fact.direct and case.speaks_for(item.who)))


def _may_cancel(case: Case, item: Item) -> bool:
    if case.by_owner or case.speaks_for(item.asker) or case.fact.kind != "message":
        return True
    return item.asker is None and case.fact.authority == "member"
