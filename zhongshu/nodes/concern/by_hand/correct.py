"""The owner's correction of a reading: it mends the state, and leaves a lesson for the reader."""

from dataclasses import replace

from zhongshu.language.clauses import sentences
from zhongshu.language.deadlines import find_deadline
from zhongshu.language.names import mention
from zhongshu.language.text import folded, without_vocative
from zhongshu.memory_store.judging import facts
from zhongshu.nodes import ledger, memory, person
from zhongshu.nodes.concern import tracking
from zhongshu.nodes.concern.by_hand.undo import reverse
from zhongshu.perception import signals
from zhongshu.policy import binding
from zhongshu.policy.sending.hours import calendar_of
from zhongshu.services import intake, judging, viewing
from zhongshu.services.env import Job
from zhongshu.state.base import zone_name
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import AddMissed, Correct
from zhongshu.state.corrections import Correction
from zhongshu.state.errors import RefusedError
from zhongshu.state.facts import StoredFact
from zhongshu.state.items import Item
from zhongshu.state.people import WorkState
from zhongshu.state.reading import LABEL_OF, Part, Reading
from zhongshu.state.records import Link


@handles
def correct(job: Job, command: Correct) -> Writes:
    """This reading replaces the message's own and any earlier correction's, or `only` one item's words."""
    fact = _message(job, command)
    one = job.tx.need(Item, command.only) if command.only else None
    if one and one.source != fact.id:
        raise RefusedError(f"{fact.id} did not open {one.id}")
    text = one.said if one else fact.text
    part = Part(text=text, confidence=1.0, act=command.act or "progress", item=command.item, who=command.who)
    earlier = () if one else (lesson.source for lesson in job.tx.find(Correction, fact=fact.id))
    writes = reverse(job, [fact.id, *earlier], command.only)
    item = None
    if LABEL_OF[part.act] in ("advance", "close"):
        restored = {record.id: record for record in writes.records if isinstance(record, Item)}
        item = restored.get(part.item or "") or job.tx.need(Item, part.item or "")
        viewing.check_in_sight(job, item.id)
        if not item.is_open:
            raise RefusedError(f"{item.id} is {item.state}, so the message cannot be news of it")
    return _taught(job, fact, part, item, writes)


@handles
def add_missed(job: Job, command: AddMissed) -> Writes:
    """One more item from the message. All else that it did stands."""
    fact, who = _message(job, command), command.who
    opened = [item for item in job.tx.find(Item, source=fact.id) if item.state != "dismissed"]
    followed = [item for item in opened if item.state != "watching"]
    text = command.text or _unfollowed(job, fact, followed, who)
    who = who or next((name for name in job.case.aliases.values() if f"@{name}" in text), None)
    owes, words = binding.resolve(job.case, who or fact.sender), folded(without_vocative(text))
    for item in followed:
        if folded(item.said) in words and job.case.tenant.same_person(item.who, owes):
            raise RefusedError(f"{item.id} follows that already; give the words or the person that it missed")
    doubted = [i for i in opened if i.state == "watching" and folded(i.said) in words]
    writes = Writes.joined(reverse(job, [fact.id], item.id) for item in doubted)
    return _taught(
        job, fact, Part(act="ask" if who else "promise", text=text, confidence=1, who=who), None, writes
    )


def _message(job: Job, command: Correct | AddMissed) -> StoredFact:
    fact = facts.get(job.tx, command.id)
    if fact is None or fact.kind != "message":
        raise RefusedError(f"{command.id} is no message, so it has no reading to correct")
    viewing.check_in_sight(job, fact.id)
    return fact


def _unfollowed(job: Job, fact: StoredFact, followed: list[Item], who: str | None) -> str:
    """The sentence that no item holds. One that names whoever owes it comes first, then one with a date."""
    goals = [folded(item.said) for item in followed]
    left = [
        s
        for s in sentences(fact.text)
        if folded(s) and not any(g in folded(s) or folded(s) in g for g in goals)
    ]
    if not (followed and left):
        return fact.text

    def likelihood(sentence: str) -> tuple[bool, bool, int]:
        named = bool(who and mention(who, sentence))
        return named, find_deadline(sentence, fact.at) is not None, len(sentence)

    return max(left, key=likelihood)


def _taught(job: Job, fact: StoredFact, part: Part, item: Item | None, reversal: Writes) -> Writes:
    """Its reversals are journalled as changes like any other, so that `undo` takes back the whole of it."""
    lesson = job.case.new(Correction, fact=fact.id, text=part.text, act=part.act, about=item and item.said)
    reread = _reread(job, fact, part, item)
    # A person has one work state, so the new reading's stands in for the one that was reversed.
    reported = {record.id for record in reread.records if isinstance(record, WorkState)}
    kept = [record for record in reversal.records if record.id not in reported]
    withdrawn = {record.id for record in kept if not isinstance(record, Item)}
    reread.records = [record for record in reread.records if record.id not in withdrawn]
    cited = [Link.to_fact(r, "derived_from", fact.id) for r in (lesson, *reread.records) if r.version == 1]
    writes = replace(reversal, records=kept, undoes=[]) + reread
    reasons = [f"the owner read {fact.id} as {part.act}", f"`undo {job.case.fact.id}` takes that back"]
    outcomes = [] if writes.outcomes else [outcome_on("record_only", lesson)]
    return writes + Writes([lesson], cited, outcomes, reasons)


def _reread(job: Job, fact: StoredFact, part: Part, item: Item | None) -> Writes:
    """What the message would have done had it been read this way, as of the time it was said."""
    # The owner names the item, so it counts even where the message alone could not have touched it.
    given = {"now": job.case.now, "items": {item.id: item} if item else {}}
    case = intake.case_of(job.env, job.tx, fact).model_copy(update=given)
    calendar = calendar_of(case.tenant, zone_name(fact.at))
    seen = signals.from_reading(
        fact, Reading(parts=(part,)), find_deadline(fact.text, fact.at, calendar), calendar
    )
    rulings = judging.rulings_on(job.env, case, judging.as_taught(seen))
    handlers = tracking.RULINGS | memory.HANDLERS.rulings | ledger.HANDLERS.rulings | person.HANDLERS.rulings
    again = replace(job, case=case)
    keyed = (ruling.model_copy(update={"key": job.case.fact.id}) for ruling in rulings)
    return Writes.joined(handlers[ruling.type](again, ruling) for ruling in keyed if ruling.type in handlers)
