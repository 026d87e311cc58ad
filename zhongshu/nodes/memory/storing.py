"""Storing an entry, after its conflicts have been found."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from zhongshu.language.text import clip
from zhongshu.perception.memory import drafting
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.memory import precedence
from zhongshu.policy.memory.phrases import say
from zhongshu.policy.sending import messages
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.services.memory import knowledge, replacing, similar
from zhongshu.services.staging import stage
from zhongshu.state.actions import Approval
from zhongshu.state.base import Audience
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.ledger import Decision
from zhongshu.state.memory import Entry
from zhongshu.state.records import Language, Link

SHOWN = 400
RELATED = 5
DISPUTES = 3
"""The most conflicts that one entry raises cards for."""


def drafted(text: str, said_at: datetime) -> dict[str, Any]:
    fields = drafting.fields(text)
    if drafting.names_its_end(text):
        from zhongshu.language.deadlines import find_deadline

        end = find_deadline(text, said_at)
        # "Open until 6pm" and "until Friday" are more often opening hours than an expiry.
        if end and end.at - said_at > timedelta(days=7):
            fields["expires_at"] = end.at
    return fields


def store(job: Job, writes: Writes, entry: Entry, said_at: datetime, *, settled: Sequence[str] = ()) -> Entry:
    """`entry` is among the writes. `settled` names the rivals about which the owner has just decided."""
    tenant = job.case.tenant
    planned = {record.id for record in writes.records} | set(settled)
    found = [k for k in similar.entries_like(job, entry.conclusion) if k.record.id not in planned]
    # Two keys of a host's store may well differ in one value.
    found = [k for k in found if not (entry.address and k.record.address)]
    for held in similar.those(found, "replaces")[:DISPUTES]:
        match precedence.settle(held, entry, said_at):
            case "replace":
                replacing.replace(job, writes, held, entry)
            case "ask":
                _ask(job, writes, held, entry)
            case "keep":
                writes.links.append(Link.between(entry, "contradicts", held, asserted=False))
    if entry.trust == "confirmed" and not entry.filed_apart:
        for decision, relation, _ in knowledge.near(job, entry.conclusion, (Decision,)):
            open_to_it = decision.id not in planned and similar.owner_sees(job, decision.audience)
            if relation == "replaces" and decision.state != "proposed" and open_to_it:
                _ask(job, writes, decision, entry)
    _meet_proposals(job, writes, entry, said_at)
    near = (e for e, like in found if like != "unrelated" and may_see(tenant, entry.audience, e.audience))
    writes.outcomes.append(outcome_on("record_only", entry))
    return stage(job, writes, entry, related=entry.related or tuple(e.id for e in near)[:RELATED])


def _ask(job: Job, writes: Writes, held: knowledge.Held, entry: Entry) -> None:
    case = job.case
    summary = say(entry.language, "dispute", text=clip(entry.conclusion, 200), old=clip(held.label))
    audience = narrowest(case.tenant, (held.audience, entry.audience))
    about = {"subject": held.id, "payload": {"newer": entry.id}, "audience": audience}
    card = messages.card(case, held.id, "memory", similar.DISPUTE, summary, entry, **about)
    writes.records.append(card)
    writes.links += [Link.between(card, "caused_by", side) for side in (held, entry)]
    writes.reasons.append(f"it conflicts with {held.id}: both stand until {card.id} is answered")


def _meet_proposals(job: Job, writes: Writes, entry: Entry, said_at: datetime) -> None:
    """Withdraw cards that the entry repeats. A later card that contradicts it now asks to replace it."""
    planned = {record.id for record in writes.records}
    for card, relation in similar.cards_like(job, entry.conclusion, "waiting"):
        if card.id in planned or relation not in ("same", "replaces") or entry.trust != "confirmed":
            continue
        # A card that was already about this entry was shown with its old words, whatever the clock says.
        later = card.created_at >= said_at and entry.origin != "typed" and card.subject != entry.id
        if relation == "replaces" and later:
            _turn_against(job, writes, card, entry)
        elif may_see(job.case.tenant, card.audience, entry.audience):
            overtake(job, writes, card, entry)


def _turn_against(job: Job, writes: Writes, card: Approval, entry: Entry) -> None:
    if similar.owner_sees(job, card.audience):
        shown = knowledge.Beside([entry], [])
        summary = summary_of(card.language, card.text, shown, card.payload.get("audience"))
        audience = narrowest(job.case.tenant, (card.audience, entry.audience))
        payload = card.payload | shown.payload
        stage(job, writes, card, subject=entry.id, summary=summary, audience=audience, payload=payload)
        writes.links.append(Link.between(card, "contradicts", entry, asserted=False))


def summary_of(
    language: Language, text: str, shown: knowledge.Beside, audience: Audience, rival: Approval | None = None
) -> str:
    """A proposal's card. `rival` is a waiting card that it conflicts with."""
    head = say(
        language, "rival" if rival else "propose", text=clip(text, SHOWN), old=rival and clip(rival.text)
    )
    return "\n".join([head, *knowledge.footer(language, shown, Entry, audience)])


def overtake(job: Job, writes: Writes, card: Approval, entry: Entry) -> None:
    """Withdraw a card, so that an answer to it is refused with what memory holds now."""
    note = f"{entry.id} has changed"
    if entry.state == "outdated":
        note = f"{entry.id} is archived"
    elif may_see(job.case.tenant, card.audience, entry.audience):
        note = f"{entry.id} now reads: {clip(entry.conclusion, 200)}"
    writes.records += cards.withdraw(job, card, note).records
    writes.links.append(Link.between(card, "caused_by", entry, asserted=False))
