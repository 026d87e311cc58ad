"""From words to a card: one card for all rewordings, and none for what is known, declined or only mused."""

from datetime import timedelta
from functools import partial
from typing import Any

from zhongshu.language.text import clip, is_addressed, without_vocative
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.knowledge import entries
from zhongshu.memory_store.records import Tx
from zhongshu.nodes.memory import captions, storing
from zhongshu.perception.references import fits
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.memory.phrases import say
from zhongshu.policy.sending import messages
from zhongshu.services.env import Job, RulingHandler
from zhongshu.services.memory import knowledge, similar
from zhongshu.state.actions import Approval
from zhongshu.state.base import Audience
from zhongshu.state.cases import Effect, Ruling, Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.memory import ProposeMemory
from zhongshu.state.errors import StaleWriteError
from zhongshu.state.ledger import Decision
from zhongshu.state.meanings import Relation
from zhongshu.state.memory import Entry
from zhongshu.state.reading import ASSISTANT_NAMES
from zhongshu.state.records import Link, Record
from zhongshu.state.signals import Signal

WINDS_DOWN = timedelta(minutes=30)
DECLINED_FOR = timedelta(days=90)


def from_ruling(job: Job, ruling: Ruling) -> Writes:
    case, signal = job.case, ruling.bound.signal
    addressed, text, sources = is_addressed(case.fact), without_vocative(signal.text), signal.earlier
    if not text:
        earlier = case.scene.quoted or next(reversed(case.scene.turns), None)
        if earlier is None or earlier.sender.casefold() in ASSISTANT_NAMES or not earlier.text.strip():
            return Writes(reasons=["but it points at nothing that a person said"])
        text, sources = without_vocative(earlier.text), (earlier.id,)
    at_once = signal.cue == "asked_to_keep" or addressed
    writes, held, line = _propose(job, text, ruling.key, at_once=at_once, signal=signal)
    writes.links += [Link.to_fact(held, "derived_from", source) for source in (*sources, case.fact.id)]
    if line != "declined":
        writes.outcomes.append(outcome_on("propose_memory", held))
    answered = signal.cue == "contradicts" and any(one.type == "direct_action" for one in job.rulings)
    if addressed and not answered:
        line = line if similar.owner_sees(job, case.fact.audience) else "unseen"
        shown = line == "will_propose" and may_see(case.tenant, case.viewers, held.audience)
        writes += messages.reply(
            case, "\n".join([say.answering(case, line), *([held.label] if shown else [])])
        )
    return writes


@handles
def from_agent(job: Job, command: ProposeMemory) -> Writes:
    """Always a card. For what is known already, it is one that needs no answer."""
    case, text = job.case, command.text
    writes, held, _ = _propose(job, text, "", at_once=False)
    if not isinstance(held, Approval):
        summary, note = (
            say(case.language, "propose", text=clip(text, storing.SHOWN)),
            f"it is known: {held.id}",
        )
        closed: dict[str, Any] = {"text": text, "subject": held.id, "state": "withdrawn", "note": note}
        card = messages.card(case, "", "memory", similar.PROPOSAL, summary, **closed)
        return writes + Writes.of("record_only", card) + Writes(links=[Link.between(card, "caused_by", held)])
    writes.links.append(Link.to_fact(held, "derived_from", case.fact.id))
    return writes + Writes(
        outcomes=[outcome_on("propose_memory" if held.state == "waiting" else "record_only", held)]
    )


def _propose(
    job: Job, text: str, key: object, *, at_once: bool, signal: Signal | None = None
) -> tuple[Writes, Record, str]:
    """The writes, the card or entry that holds these words, and the line that says so."""
    audience = job.case.fact.audience
    waiting = similar.cards_like(job, text, "waiting")
    if card := similar.twin(job, waiting, audience):
        return Writes(reasons=[f"{card.id} proposes it already"]), card, "will_propose"
    # An order to change an entry is no repeat of it, however few words differ.
    stored = [] if signal and signal.about else similar.entries_like(job, text)
    entry = similar.twin(job, stored, audience)
    # To say a dormant entry again, or to insist on a mere reference, is a reason to confirm it.
    if entry and entry.state == "active" and (entry.trust == "confirmed" or not at_once):
        return Writes(reasons=[f"{entry.id} holds it already"]), entry, "known"
    declined = similar.those(similar.cards_like(job, text, "rejected"), "same")
    if card := next((card for card in declined if _nothing_new(job, card)), None):
        return (
            Writes(reasons=[f"the owner rejected {card.id}, and there is no new evidence"]),
            card,
            "declined",
        )
    shown = _beside(job, text, signal)
    rival = None if shown.conflicts else next(iter(similar.those(waiting, "replaces")), None)
    rival = rival if rival and similar.owner_sees(job, audience) else None
    named = knowledge.held(job, signal.about) if signal and job.case.by_owner else None
    # The owner who changes a team rule in private changes it for the team, as its card says.
    card = _card(job, text, key, shown, rival, named.audience if named else audience, at_once=at_once)
    against = [*shown.conflicts, *filter(None, [rival])]
    links = [Link.between(card, "contradicts", other, asserted=False) for other in against]
    return (
        Writes(
            [card],
            links,
            effects=[Effect("first_proposal", partial(_still_first, job, card, {c.id for c, _ in waiting}))],
        ),
        card,
        "will_propose",
    )


def _nothing_new(job: Job, rejected: Approval) -> bool:
    """A rejected card is proposed again only if someone else says it, or 90 days have passed."""
    case = job.case
    said = filter(None, (facts.get(job.tx, source) for source in entries.source_ids(job.tx, rejected.id)))
    voices = (fact.sender for fact in said if fact.kind != "answer")
    heard = any(case.tenant.same_person(voice, case.fact.sender) for voice in voices)
    recent = case.now - rejected.updated_at < DECLINED_FOR
    return heard and recent and may_see(case.tenant, case.fact.audience, rejected.audience)


def _beside(job: Job, text: str, signal: Signal | None) -> knowledge.Beside:
    """Only the owner can settle a conflict, so one is raised only between what she may see."""
    audience, found = job.case.fact.audience, knowledge.near(job, text)
    if signal and (named := knowledge.held(job, signal.about)):
        relation: Relation = "refines" if signal.cue == "amends" else "replaces"
        found = [knowledge.Near(named, relation, 1), *(one for one in found if one.record.id != named.id)]
    conflicts = [
        one.record
        for one in found
        if one.relation == "replaces"
        and all(similar.owner_sees(job, side) for side in (audience, one.record.audience))
    ]
    # What stands was confirmed side by side, so a statement replaces only the closest, unless she says more.
    binding = [one for one in conflicts if not (isinstance(one, Decision) and not one.binds)]
    nearest = max(binding[: 1 if signal and signal.about else None], key=partial(_shares, text), default=None)
    conflicts = [one for one in conflicts if one is nearest or one not in binding]
    return knowledge.beside(job, found, audience, conflicts[: knowledge.SHOWN])


def _shares(text: str, held: knowledge.Held) -> float:
    return fits(held.label, [(text,)], None)[0]


def _card(
    job: Job,
    text: str,
    key: object,
    shown: knowledge.Beside,
    rival: Approval | None,
    kept_for: Audience,
    *,
    at_once: bool,
) -> Approval:
    case, chat = job.case, job.case.fact.kind == "message"
    background = captions.background(job, "said" if chat else "proposed")
    caption = captions.worded(job, text, background)
    fields = {"background": background, "origin": "extracted" if chat else "inferred", **caption}
    summary = storing.summary_of(case.language, text, shown, kept_for, rival)
    quoted = [other.audience for other in (*shown.conflicts, *filter(None, [rival]))]
    return messages.card(
        case,
        key,
        "memory",
        similar.PROPOSAL,
        f"[{caption['title']}] {summary}" if "title" in caption else summary,
        text=text,
        subject=next((old.id for old in shown.conflicts if isinstance(old, Entry)), None),
        # The summary quotes the rival, but the entry to come rests on these words alone.
        audience=narrowest(case.tenant, (case.fact.audience, *quoted)),
        payload={**fields, **shown.payload, "audience": kept_for},
        urgent=at_once,
        show_at=case.now + WINDS_DOWN if chat and not at_once else None,
    )


def _still_first(job: Job, card: Approval, weighed: set[str], tx: Tx) -> None:
    """Another process may have proposed the same since we looked. If so, the rerun merges with its card."""
    for other in entries.newest_cards(tx, similar.PROPOSAL, "waiting", similar.NEAREST // 2):
        unseen = other.id not in weighed and other.source != card.source
        shared = may_see(job.case.tenant, job.case.fact.audience, other.audience)
        if unseen and shared and similar.relation_of(job, other.text, card.text) == "same":
            raise StaleWriteError(f"{other.id} was proposed first")


RULINGS: dict[str, RulingHandler] = {"propose_memory": from_ruling}
