"""Keeping entries and the cards about them in step, whichever part of the product changed either."""

from functools import partial

from zhongshu.memory_store.knowledge import entries
from zhongshu.nodes.memory import storing
from zhongshu.services.env import Job
from zhongshu.services.memory import similar
from zhongshu.services.staging import stage
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Effect, Writes
from zhongshu.state.memory import Entry


def reconcile(job: Job, writes: Writes) -> Writes:
    changed = {r.id: r for r in writes.records if isinstance(r, Entry)}
    for entry in changed.values():
        if entry.version > 1:
            _withdraw_stale(job, writes, entry, changed.get(entry.superseded_by or "", entry))
    cards = {r.id: r for r in writes.records if isinstance(r, Approval)}
    for entry_id in dict.fromkeys(side for card in cards.values() for side in _sides(card)):
        held = changed.get(entry_id) or job.tx.get(Entry, entry_id)
        about = {card.id: card for card in entries.cards_about(job.tx, entry_id)} | cards
        contested = any(card.state == "waiting" and entry_id in _sides(card) for card in about.values())
        # Even when it was contested before: the new version makes a racing edit rerun, and see the card.
        if held and (contested or held.contested):
            stage(job, writes, held, contested=contested)
            if entry_id not in changed:
                writes.effects.append(
                    Effect(
                        "drop_support",
                        partial(entries.unsupport, entry_id=entry_id, fact_id=job.case.fact.id),
                    )
                )
    return writes


def _sides(card: Approval) -> list[str]:
    """The entries that a card contests."""
    contests = card.verb in (similar.PROPOSAL, similar.DISPUTE)
    return [side for side in (card.subject, card.payload.get("newer")) if side and contests]


def _withdraw_stale(job: Job, writes: Writes, entry: Entry, present: Entry) -> None:
    before = job.tx.get(Entry, entry.id) or entry
    gone = entry.conclusion != before.conclusion or entry.state == "outdated"
    renewed = (entry.expires_at, entry.confirmed_at) != (before.expires_at, before.confirmed_at)
    planned = {record.id for record in writes.records}
    for card in entries.cards_about(job.tx, entry.id) if gone or renewed else ():
        if card.id not in planned and (gone or card.verb == similar.REVIEW):
            storing.overtake(job, writes, card, present)
