"""The scan of recent talk for deeds that go against a confirmed rule, and for expiry conditions met."""

from calendar import day_name
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice, takewhile

from zhongshu.language.text import clip, is_addressed
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.knowledge import entries
from zhongshu.nodes.memory import dormancy
from zhongshu.perception.references import SURE, fits
from zhongshu.perception.statements.values import lift
from zhongshu.policy.audience import narrowest
from zhongshu.services import routines
from zhongshu.services.env import Job
from zhongshu.services.memory import similar
from zhongshu.state.actions import Approval, Routine
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.memory import ScanForDepartures
from zhongshu.state.facts import StoredFact
from zhongshu.state.memory import Entry
from zhongshu.state.records import Link

SCAN = ScanForDepartures.verb
AFTER = timedelta(hours=6)
SCANNED = 2000
ASKED_AGAIN_AFTER = timedelta(days=30)
CARDS = 3
_LAG = timedelta(hours=1)


def set_scan(job: Job, writes: Writes) -> Writes:
    """Schedule the scan after any talk, if an entry exists that it could break."""
    fact = job.case.fact
    if not _deed(fact):
        return writes
    scan = routines.ensure(job, SCAN, job.case.now + AFTER, live=fact.live)
    return writes + scan if scan.records and entries.any_to_watch(job.tx) else writes


@handles
def scan(job: Job, command: ScanForDepartures) -> Writes:
    routine, writes = routines.fired(job, command)
    conditional, asked = entries.conditional(job.tx), set[str]()
    for fact, deed in _recent_deeds(job, routine):
        for entry, cause in _touched(job, fact, deed, conditional):
            since = fact.at > (entry.confirmed_at or entry.created_at)
            if since and entry.id not in asked and len(asked) < CARDS and _may_ask(job, entry, fact):
                asked.add(entry.id)
                writes += _ask(job, entry, cause, fact, deed)
    return writes + Writes(reasons=[f"entries that recent talk puts in doubt: {len(asked)}"])


def _deed(fact: StoredFact) -> str | None:
    """The words of a message or event between people, or of a decision typed in."""
    if order := fact.order:
        return str(order.args.get("text") or "") if order.verb == "decision.propose" else None
    asks = is_addressed(fact) or fact.text.rstrip().endswith(("?", "？"))
    return None if asks or fact.by_assistant else fact.text


def _recent_deeds(job: Job, routine: Routine) -> Iterator[tuple[StoredFact, str]]:
    latest = islice(facts.scan(job.tx, newest_first=True), SCANNED)
    ours = (fact for fact in latest if fact.live == routine.live and _deed(fact))
    # The routine was set by the first deed since the last scan.
    for fact in takewhile(lambda fact: fact.at >= routine.updated_at - _LAG, ours):
        yield fact, _deed(fact) or ""


def _touched(job: Job, fact: StoredFact, deed: str, conditional: list[Entry]) -> Iterator[tuple[Entry, str]]:
    for entry in conditional:
        if fits(entry.expiry_condition, [(deed,)], None)[0] >= SURE:
            yield entry, "condition"
    comparer = job.env.comparer()
    for entry in similar.nearby(job, deed, limit=3):
        binding = entry.type in ("rule", "procedure") and entry.trust == "confirmed"
        if binding and comparer.relation(entry.conclusion, _dated(deed, fact, entry)) == "breaks":
            yield entry, "departure"


def _dated(deed: str, fact: StoredFact, rule: Entry) -> str:
    """A rule about weekdays can be held only against a deed that has one: by default, its message's."""
    if "day" not in {value.kind for value in lift(rule.conclusion)[1]} - {v.kind for v in lift(deed)[1]}:
        return deed
    weekday = fact.at.weekday()
    return f"{deed}, on {day_name[weekday]}" if deed.isascii() else f"周{'一二三四五六日'[weekday]}{deed}"


def _may_ask(job: Job, entry: Entry, fact: StoredFact) -> bool:
    cards = filter(
        None, (job.tx.get(Approval, card) for card in entries.citing(job.tx, entry.id, Approval.KIND))
    )
    lately = any(
        card.verb == similar.REVIEW and job.case.now - card.created_at < ASKED_AGAIN_AFTER for card in cards
    )
    seen = similar.owner_sees(job, entry.audience) and similar.owner_sees(job, fact.audience)
    return seen and not lately and not entry.contested


def _ask(job: Job, entry: Entry, cause: str, fact: StoredFact, deed: str) -> Writes:
    writes = dormancy.review(
        job,
        entry,
        cause,
        {"audience": narrowest(job.case.tenant, (entry.audience, fact.audience)), "live": fact.live},
        sender=fact.sender,
        said=clip(deed, 200),
        condition=entry.expiry_condition,
        day=f"{entry.confirmed_at or entry.created_at:%Y-%m-%d}",
    )
    return writes + Writes(links=[Link.to_fact(card, "derived_from", fact.id) for card in writes.records])
