"""What a Fact may touch, given when it was said and how it arrived."""

from dataclasses import replace

from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.provenance import journal
from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.sending import rooms
from zhongshu.policy.facts import editing
from zhongshu.services.env import Job
from zhongshu.state.actions import Action, Approval, Schedule
from zhongshu.state.cases import Case, Writes
from zhongshu.state.facts import CHAT, StoredFact
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.people import Evidence, Person
from zhongshu.state.records import Record


def is_history(fact: StoredFact) -> bool:
    return fact.replayed and not fact.live


def may_be_news_of(case: Case, item: Item) -> bool:
    """An edit is no news of the items that its earlier words opened: it rewords them."""
    fact = case.fact
    reworded = editing.is_wording_of(editing.original_of(fact), item.source)
    out_of_reach = (
        item.live and is_history(fact) and not (item.id in case.adopted and item.touched_at <= fact.at)
    )
    return item.created_at <= fact.at and not (out_of_reach or reworded)


def as_edited(tx: Tx, fact: StoredFact) -> StoredFact:
    """A file, or a host's chat, may bring a message's new words under its old id."""
    in_chat = fact.id.startswith(CHAT)
    held = facts.get(tx, fact.id) if fact.replayed or in_chat else None
    if held is None:
        return fact
    if in_chat and (held.principal, held.sender) == (fact.principal, fact.sender):
        # A turn may be edited back to what it once said, so only its latest wording is a repeat.
        return editing.as_edit(fact, [max(_wordings(tx, fact), key=lambda each: (len(each.id), each.id))])
    reworded = held.text != fact.text and editing.rewords(fact, held)
    return editing.as_edit(fact, _wordings(tx, fact)) if reworded and fact.replayed else fact


def _wordings(tx: Tx, fact: StoredFact) -> list[StoredFact]:
    return [each for fact_id in rooms.wordings(tx, fact.id) if (each := facts.get(tx, fact_id))]


def before(tx: Tx, case: Case, replaces: str | None) -> tuple[Case, list[Item]]:
    """For judging a Fact again, or another in its place: its case and items without what it did itself."""
    fact, scene = case.fact, case.scene
    own = {fact.id, *filter(None, [replaces])}
    own |= {turn.id for turn in scene.turns if (turn.at, turn.sender) == (fact.at, fact.sender)}
    rewound: dict[str, Record | None] = {}
    for cls in (Item, Schedule):
        changes = (change for fact_id in own for change in journal.find(tx, fact=fact_id, kind=cls.KIND))
        for change in sorted(changes, key=lambda change: -change.version):
            rewound[change.record] = None if change.before is None else cls.model_validate(change.before)
    items = [one for one in rewound.values() if isinstance(one, Item)]
    items += [item for item in case.items.values() if item.id not in rewound]
    turns = tuple(turn for turn in scene.turns if turn.id not in own)
    earlier = {"scene": scene.model_copy(update={"turns": turns}), "rewound": rewound}
    return case.model_copy(update=earlier), items


def keep_local(job: Job, writes: Writes) -> Writes:
    """What history causes reaches no real channel and steers nothing live, even if it is about that."""
    if not is_history(job.case.fact):
        return writes
    return replace(writes, records=[_local(job.tx, record) for record in writes.records])


def _local(tx: Tx, record: Record) -> Record:
    if isinstance(record, Action | Approval | Evidence) and record.version == 1:
        return record.model_copy(update={"live": False})
    if isinstance(record, Person) and record.aliases:
        # A new alias that a live item is owed under would give that item to this person.
        held = tx.get(Person, record.id)
        owing = {item.who.casefold() for item in tx.find(Item, state=OPEN_STATES, live=True) if item.who}
        kept = (a for a in record.aliases if a.casefold() not in owing or (held and a in held.aliases))
        return record.model_copy(update={"aliases": tuple(kept)})
    return record
