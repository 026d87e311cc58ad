"""Bringing back the cards and unsent messages that a reversed change had taken away."""

from collections.abc import Iterable

from zhongshu.policy.sending.messages import CARD_LIFE
from zhongshu.services.env import Job
from zhongshu.state.actions import UNSENT, Action, Approval
from zhongshu.state.records import Change


def revived(job: Job, changes: Iterable[Change]) -> list[Action | Approval]:
    case, tx = job.case, job.tx
    befores = [(change, change.before) for change in changes if change.before]
    actions: dict[str, Action] = {}
    for change, before in befores:
        action = tx.get(Action, change.record) if change.kind == Action.KIND else None
        if action and action.status == "cancelled" and before["status"] in UNSENT:
            actions[action.id] = case.revise(action, status=before["status"], result=None)
    cards = []
    for change, before in befores:
        card = tx.get(Approval, change.record) if change.kind == Approval.KIND else None
        if card is None or card.state == "waiting" or Approval.model_validate(before).state != "waiting":
            continue
        action = actions.get(card.subject or "")
        answered_since = card.version != change.version and card.state != "withdrawn"
        if not answered_since and (action or card.kind != "action"):
            version = action.version if action else card.subject_version
            fresh = {"lapses_at": case.now + CARD_LIFE, "subject_version": version}
            cards.append(case.revise(card, state="waiting", note=None, **fresh))
    return [*actions.values(), *cards]
