"""The five dimensions, each from 0 to 1 and each with its reason."""

from datetime import datetime

from zhongshu.state.cases import Binding, Case
from zhongshu.state.verdicts import Scores

Scored = tuple[float, str]


def score(case: Case, binding: Binding) -> Binding:
    signal, item = binding.signal, binding.item
    dimensions = {
        "impact": _impact(case, binding),
        "urgency": urgency(signal.due or (item.due if item else None), case.fact.at),
        "continuity": _continuity(binding),
        "confidence": (signal.confidence, "the reader's own estimate"),
        "scope": _scope(case, binding),
    }
    return binding.model_copy(
        update={
            "scores": Scores(**{name: round(value, 2) for name, (value, _) in dimensions.items()}),
            "score_reasons": {name: reason for name, (_, reason) in dimensions.items()},
        }
    )


def urgency(due: datetime | None, now: datetime) -> Scored:
    if due is None:
        return 0.2, "no date was named"
    days = (due - now).total_seconds() / 86_400
    if days <= 0:
        return 1.0, "the date has passed"
    return 0.2 + 0.8 / (1 + days / 2), "due within a day" if days < 1 else f"due in {days:.0f} d"


def _impact(case: Case, binding: Binding) -> Scored:
    signal, item = binding.signal, binding.item
    if signal.act == "escalate":
        return 1.0, "money, access, deletion or an outside commitment"
    if signal.label in ("chat", "person"):
        return 0.1, "nobody depends on it"
    if signal.act == "block":
        return 0.8, "work is blocked"
    if case.by_owner or (item and case.tenant.is_owner(item.asker)):
        return 0.8, "it comes from the owner"
    return 0.5, "ordinary work"


def _continuity(binding: Binding) -> Scored:
    signal = binding.signal
    if signal.act == "risk":
        return 0.5, "it needs a later look, but nobody is waiting"
    if signal.label in ("open", "advance"):
        return (0.9, "it has a date to come back on") if signal.due else (0.7, "someone waits for it")
    if signal.label == "remember":
        return 0.6, "it binds later work"
    return 0.1, "nothing to come back to"


def _scope(case: Case, binding: Binding) -> Scored:
    item = binding.item
    if item and item.channel != case.fact.channel:
        return 0.8, "it crosses channels"
    if binding.signal.label == "remember" or not case.tenant.same_person(binding.who, case.fact.sender):
        return 0.6, "it involves several people"
    return (0.4, "said to the team") if case.fact.audience is None else (0.2, "said in private")
