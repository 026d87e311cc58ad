"""A renamed item's new title, on the cards that wait and in the messages behind them."""

from zhongshu.policy.items.topics import topic
from zhongshu.policy.sending import wording
from zhongshu.services.env import Job
from zhongshu.services.staging import present, stage
from zhongshu.state.actions import Action, Approval
from zhongshu.state.cases import Writes
from zhongshu.state.items import Item


def follow(job: Job, writes: Writes) -> Writes:
    """Each card gets a new version, so an answer to the old words is refused."""
    changed = [one for one in writes.records if isinstance(one, Item) and one.version > 1 and one.is_open]
    for item in changed if job.case.fact.kind != "timer" else ():
        before = job.case.items.get(item.id) or job.tx.get(Item, item.id)
        if before and topic(before) != topic(item):
            _retitle(job, writes, item, wording.title(before), wording.title(item))
    return writes


def _retitle(job: Job, writes: Writes, item: Item, old: str, new: str) -> None:
    for card in (present(writes, card) for card in job.tx.find(Approval, state="waiting")):
        if card.state == "waiting" and (card.item == item.id or item.id in str(card.payload)):
            action = job.tx.get(Action, card.subject or "")
            sent = action and stage(job, writes, action, text=action.text.replace(old, new, 1))
            words = {name: getattr(card, name).replace(old, new, 1) for name in ("summary", "text")}
            stage(job, writes, card, **words, **({"subject_version": sent.version} if sent else {}))
