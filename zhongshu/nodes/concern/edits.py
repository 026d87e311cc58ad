"""An edited message: the items that its earlier words opened follow the new ones."""

from zhongshu.language.text import clip, terms
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.provenance import journal
from zhongshu.memory_store.sending import rooms
from zhongshu.policy.audience import narrowest
from zhongshu.policy.facts.editing import original_of
from zhongshu.policy.items import lifecycle
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.services.history import is_history
from zhongshu.state.cases import Binding, Ruling, Writes
from zhongshu.state.items import Item
from zhongshu.state.records import Link
from zhongshu.state.verdicts import OutcomeType

_TERMS = (("who", "asker"), ("due", "assumed", "timed"))


def _wordings(job: Job) -> list[str]:
    """Anyone can choose an id, so only whoever brought the message, or the owner, can bring its edit."""
    fact = job.case.fact
    first = facts.get(job.tx, original) if (original := original_of(fact)) else None
    if first is None or first.sender != fact.sender:
        return []
    trusted = fact.principal == first.principal or fact.principal.startswith("owner:")
    return rooms.wordings(job.tx, first.id) if trusted else []


def _opened(job: Job) -> list[Item]:
    found = job.tx.find(Item, source=tuple(earlier)) if (earlier := _wordings(job)) else []
    return [item for item in found if item.state != "dismissed"]


def earlier_item(job: Job, ruling: Ruling) -> Item | None:
    """The item that this opening rewords. The most alike are paired first."""
    left = _opened(job)
    openings = {
        r.key: r.binding for r in job.rulings if r.binding and r.binding.signal.label == "open" and left
    }
    pairs = [(key, item) for key in openings for item in left]
    pairs.sort(key=lambda pair: _likeness(openings[pair[0]], pair[1]), reverse=True)
    for key, item in pairs:
        if key in openings and item in left:
            if key == ruling.key:
                return item
            del openings[key]
            left.remove(item)
    return None


def rewords_its_date(job: Job, item: Item) -> bool:
    """Whether this edits the message that last set the item's date. Later talk does not outdate it."""
    changes = journal.find(job.tx, record=item.id) if (wordings := _wordings(job)) else []
    dating = [one for one in changes if not one.undone and "due" in journal.fields_changed(job.tx, one)]
    return bool(dating) and dating[-1].fact in wordings


def _likeness(opening: Binding, item: Item) -> tuple[bool, int]:
    return opening.who == item.who, len(set(terms(opening.signal.text)) & set(terms(item.said)))


def follow(job: Job, item: Item, fresh: Item) -> Writes:
    """`fresh` is what the new words would have opened. Terms that later news has moved stay as they are."""
    case, wordings = job.case, _wordings(job)
    if is_history(case.fact) and item.live:
        return Writes(reasons=[f"history does not change {item.id}, which is live"])
    news = [c for c in journal.find(job.tx, record=item.id) if c.fact not in wordings and not c.undone]
    moved = {name for change in news for name in journal.fields_changed(job.tx, change)}
    names = [name for term in _TERMS if item.is_open and term[0] not in moved for name in term]
    refs = tuple(dict.fromkeys((*fresh.refs, *(ref for ref in item.refs if "refs" in moved))))
    audience = narrowest(case.tenant, (item.audience, fresh.audience))
    terms_now = {name: getattr(fresh, name) for name in names}
    after = case.revise(item, goal=fresh.goal, words=fresh.words, refs=refs, audience=audience, **terms_now)
    if not item.is_open:
        return Writes.of("record_only", after, "the message that opened it was edited")
    promoted = item.state == "watching" and fresh.state != "watching"
    writes = Writes()
    if promoted or (after.who, after.due) != (item.who, item.due):
        anew = {"state": fresh.state, "scores": fresh.scores} if promoted or item.nudges else {}
        after = lifecycle.restarted(case, after.model_copy(update=anew), case.fact.at)
        writes = cards.call_off(job, item, "its message was edited")
    outcome: OutcomeType = "create_concern" if promoted else "advance_concern"
    return Writes.of(outcome, after, "the message that opened it was edited") + writes


def ask_about_the_rest(job: Job, writes: Writes) -> Writes:
    """An item that the new words no longer hold may be gone or merely misread, so the owner is asked."""
    case, written = job.case, {record.id for record in writes.records}
    for item in _opened(job):
        out_of_reach = item.live and is_history(case.fact)
        if item.is_open and item.state != "watching" and item.id not in written and not out_of_reach:
            summary = wording.about(
                item, "card_cancelled", sender=case.fact.sender, text=clip(case.fact.text)
            )
            audience = narrowest(case.tenant, (item.audience, case.fact.audience))
            about = {"item": item.id, "audience": audience, "payload": {"doubt": "cancelled"}}
            card = messages.card(case, item.id, "question", "item.answer", summary, item, **about)
            doubted = case.revise(item, latest_act="cancel")  # so nobody is nudged meanwhile
            writes += Writes.of(
                "advance_concern", doubted, "its message was edited, and may no longer ask for it"
            )
            writes += Writes([card], [Link.between(card, "caused_by", item)])
    return writes
