"""Each new card either interrupts the owner, while the day's budget lasts, or waits for the digest."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from zhongshu.memory_store.knowledge import entries
from zhongshu.memory_store.sending import attention as queue
from zhongshu.nodes.action import digest
from zhongshu.nodes.memory.proposals import WINDS_DOWN
from zhongshu.policy.audience import may_see
from zhongshu.policy.sending import attention, messages
from zhongshu.services.env import Job
from zhongshu.state.actions import Action, Approval
from zhongshu.state.actions.digest import Mention
from zhongshu.state.cases import Effect, Writes
from zhongshu.state.memory import Entry
from zhongshu.state.records import Link

HELD_BACK_AT_MOST = timedelta(hours=4)


def wait_for_a_lull(job: Job, writes: Writes) -> Writes:
    """A card for something overheard is shown once its channel has stopped talking."""
    now, fact = job.case.now, job.case.fact
    if not fact.is_said_by_a_person:
        return writes
    since, until = now - HELD_BACK_AT_MOST, now + WINDS_DOWN
    return writes + Writes(
        effects=[Effect("hold_cards", lambda tx: entries.hold_back(tx, fact.channel, now, since, until))]
    )


def ration(job: Job, writes: Writes) -> Writes:
    latest = {record.id: record for record in writes.records if isinstance(record, Approval | Entry)}
    if not latest:
        return writes
    rationer, tenant = _Rationer(job, writes), job.case.tenant
    for record in latest.values():
        if not may_see(tenant, tenant.owners[:1], record.audience):
            rationer.drop(record.id)
        elif isinstance(record, Entry):
            rationer.entry(record)
        else:
            rationer.card(record)
    return (
        rationer.writes + digest.requeue(job, rationer.dropped, rationer.added)
        if rationer.dropped or rationer.added
        else rationer.writes
    )


class _Rationer:
    """Sorts one Fact's cards and entries."""

    def __init__(self, job: Job, writes: Writes) -> None:
        self.job, self.writes = job, writes
        self.dropped: list[str] = []
        self.added: list[Mention] = []
        self._soon = job.case.now + attention.INSTANT
        self._spent: Counter[date] = Counter()

    def drop(self, subject: str) -> None:
        if queue.is_queued(self.job.tx, subject):
            self.dropped.append(subject)

    def entry(self, entry: Entry) -> None:
        before = self.job.tx.get(Entry, entry.id)
        live = entry.live or self.job.case.fact.kind == "answer"
        if before is None and entry.state == "active":
            self.added.append(Mention(entry.id, "added", live, self._soon))
        elif before and before.state != entry.state == "dormant":
            self.added.append(Mention(entry.id, "dormant", live, self._soon))
        elif before and before.state != entry.state:
            self.drop(entry.id)

    def card(self, card: Approval) -> None:
        if card.state != "waiting":
            self.drop(card.id)
            return self._recall_notice(card)
        before = self.job.tx.get(Approval, card.id)
        before = before if before and before.state == "waiting" else None
        if (before is None or card.urgent > before.urgent) and self._told_now(card):
            self.drop(card.id)
        elif before is None or (before.show_at != card.show_at and queue.is_queued(self.job.tx, card.id)):
            self.added.append(
                Mention(card.id, "card", card.live, max(self._soon, card.show_at or self._soon))
            )
        return None

    def _told_now(self, card: Approval) -> bool:
        case = self.job.case
        to_owner = [
            action
            for action in self.writes.records
            if isinstance(action, Action) and action.status == "queued" and case.tenant.is_owner(action.to)
        ]
        own = next((action for action in to_owner if card.summary in action.text), None)
        if own and (own.type == "reply" or not card.urgent):
            return True
        present = case.by_owner and (case.fact.order or any(action.type == "reply" for action in to_owner))
        if not card.urgent or (card.show_at or case.now) > case.now or (present and not own):
            return False
        if own is None:
            text = attention.say(card.language, "notice", summary=card.summary, id=card.id)
            notice = messages.message(case, "notice", case.owner_in(card.language), text, about=card)
            return self._interrupt(card, next(r for r in notice.records if isinstance(r, Action)), notice)
        if self._interrupt(card, own, Writes(links=[Link.between(own, "caused_by", card)])):
            return True
        held = own.model_copy(update={"status": "digested", "result": "the day's interruptions are used up"})
        self.writes = replace(self.writes, records=[held if r is own else r for r in self.writes.records])
        return False

    def _interrupt(self, card: Approval, action: Action, more: Writes) -> bool:
        """It counts on the day that it reaches the owner, which for the night's cards is the next."""
        job, tenant = self.job, self.job.case.tenant
        day = action.at.astimezone(job.env.zone_for(tenant)).date()
        used = queue.interruptions_on(job.tx, day, live=card.live) + self._spent[day]
        if used >= attention.interruptions_for(tenant, card):
            return False
        self._spent[day] += 1
        noted = partial(queue.note_interruption, card=card.id, action=action.id, day=day, live=card.live)
        self.writes += more + Writes(effects=[Effect("count_interruption", noted)])
        return True

    def _recall_notice(self, card: Approval) -> None:
        """A card that is settled overnight must not wake the owner in the morning."""
        action = (
            self.job.tx.get(Action, queue.interrupted_by(self.job.tx, card.id) or "") if card.urgent else None
        )
        if action and action.status == "queued" and all(r.id != action.id for r in self.writes.records):
            self.writes += Writes(
                [self.job.case.revise(action, status="cancelled", result=f"{card.id} is settled")]
            )
