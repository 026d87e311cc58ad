"""When the owner opens a new topic, the entries that bear on it are offered, to the owner alone."""

from datetime import timedelta

from zhongshu.language.text import clip, terms
from zhongshu.memory_store.knowledge import entries
from zhongshu.policy.memory.phrases import say
from zhongshu.policy.sending import messages
from zhongshu.services.env import Job
from zhongshu.services.memory import similar
from zhongshu.state.actions import Action
from zhongshu.state.base import short_hash
from zhongshu.state.cases import Case, Writes
from zhongshu.state.memory import Entry
from zhongshu.state.records import Link

NEW_TOPIC_AFTER = timedelta(hours=2)
FRESH_IN_MIND = timedelta(hours=2)
OFFERED_AGAIN_AFTER = timedelta(days=14)
CLOSELY_RELATED = 0.5
OFFERED = 3


def offer(job: Job, writes: Writes) -> Writes:
    case = job.case
    busy = any(r.type in ("direct_action", "escalate") for r in job.rulings) or any(
        outcome.type in ("propose_memory", "propose_decision") for outcome in writes.outcomes
    )
    if busy or not _opens_a_topic(case):
        return writes
    # Its id is the day's, so there can be only one a day.
    offer_id = f"{Action.PREFIX}_{short_hash('offer', case.now.date(), case.fact.live, length=9)}"
    if job.tx.get(Action, offer_id):
        return writes
    near = similar.nearby(job, case.fact.text, 2 * OFFERED, CLOSELY_RELATED)
    found = [entry for entry in near if _worth_offering(job, entry)][:OFFERED]
    if not found:
        return writes
    text = "\n".join([say(case.language, "offer"), *(f"· {clip(e.conclusion, 200)} ({e.id})" for e in found)])
    made = messages.message(
        case, "notice", case.owner, text, routine=False, id=offer_id, audience=(case.owner,)
    )
    links = [Link.between(made.records[0], "derived_from", entry) for entry in found]
    return writes + made + Writes(links=links)


def _opens_a_topic(case: Case) -> bool:
    fact, turns = case.fact, case.scene.turns
    if fact.kind != "message" or not case.by_owner or fact.reply_to or len(terms(fact.text)) < 4:
        return False
    return not turns or fact.at - turns[-1].at >= NEW_TOPIC_AFTER


def _worth_offering(job: Job, entry: Entry) -> bool:
    now = job.case.now
    standing = (
        entry.state == "active" and entry.trust == "confirmed" and similar.owner_sees(job, entry.audience)
    )
    if not standing or now - (entry.confirmed_at or entry.created_at) < FRESH_IN_MIND:
        return False
    sent = filter(
        None, (job.tx.get(Action, action) for action in entries.citing(job.tx, entry.id, Action.KIND))
    )
    return all(now - action.created_at >= OFFERED_AGAIN_AFTER for action in sent)
