"""Objecting, rarely, and answering when pressed. An objection blocks nothing and is no outcome."""

from datetime import timedelta

from zhongshu.language.text import clip, is_addressed, without_vocative
from zhongshu.memory_store.knowledge import ledger
from zhongshu.memory_store.provenance import links
from zhongshu.nodes.ledger import grounds
from zhongshu.nodes.person import guesses
from zhongshu.perception.ledger import objections, prohibitions
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.ledger import dissent
from zhongshu.policy.ledger.dissent import say
from zhongshu.policy.sending import messages
from zhongshu.services.env import Job
from zhongshu.services.staging import stage
from zhongshu.state.actions import Action, Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.ledger import AnswerDissent
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item
from zhongshu.state.ledger import Decision
from zhongshu.state.ledger.reflection import UNSETTLED, Dissent, Objection, Stance
from zhongshu.state.people import SPOKEN, Evidence, Hypothesis, Trait
from zhongshu.state.plans import Objective
from zhongshu.state.records import Link

ANOTHER_DEED = 0.6


def speak_up(job: Job, writes: Writes) -> Writes:
    """Object to a new commitment or an intention, or answer someone who pushes back on an objection."""
    fact = job.case.fact
    meant = _intention(job)
    # Another deed is no answer to the last objection, however its words sound.
    if is_addressed(fact) and (meant or 0) < ANOTHER_DEED and (heard := _hear(job, writes)):
        return heard
    new = (r for r in writes.records if r.version == 1 and isinstance(r, Item | Decision))
    made: list[Item | Decision | None] = [record for record in new if _is_commitment(job, record)]
    for one in made or ([] if meant is None else [None]):
        if (objection := _objection(job, one, meant or 0)) and _is_rare(job, objection):
            return _voice(job, writes, one, objection)
    return writes


def _is_commitment(job: Job, record: Item | Decision) -> bool:
    if isinstance(record, Item):
        said = job.case.fact.kind == "message" and not Objective.id_behind(record)
        return said and record.act not in ("risk", "inquiry") and record.state != "watching"
    return record.state == "proposed" and record.rule is None


def _intention(job: Job) -> float | None:
    fact = job.case.fact
    if not fact.is_said_by_a_person or not fact.text.strip():
        return None
    return objections.intention_in(job.env.turns().read(without_vocative(fact.text)))


def _objection(job: Job, made: Item | Decision | None, meant: float) -> Objection | None:
    language, fact = job.case.language, job.case.fact
    text = made.label if made and fact.kind != "message" else without_vocative(fact.text)
    told = (made.amends, made.supersedes, *made.conflicts) if isinstance(made, Decision) else ()
    if objection := grounds.against(job, text, meant, told=told):
        return objection
    if not isinstance(made, Decision):
        return _against_profile(job, made, text) if made else None
    if not made.basis and (words := objections.hearsay(text)):
        from zhongshu.services.search import recall  # it loads numpy, which commands that only read must not

        found = recall.entries(job.env, job.tx, made.audience, text, 2, count_use=False)
        listed = "; ".join(clip(entry.conclusion, 120) for entry in found)
        fetched = say(language, "found" if found else "none_found", entries=listed)
        said = say(language, "evidence", words=clip(words), found=fetched)
        return Objection(kind="fact", cause="evidence", text=said, evidence=tuple(e.id for e in found))
    return grounds.from_reviews(job, made)


def _against_profile(job: Job, item: Item, text: str) -> Objection | None:
    """A request that goes against what its debtor has said of themselves. A promise is not objected to."""
    if item.who is None or job.case.speaks_for(item.who):
        return None
    person = guesses.filed_as(job, item.who)
    spoken = job.tx.find(Evidence, person=person, kind=SPOKEN)
    # Quote their own words, never a hypothesis, and only while a hypothesis still rests on them.
    standing = {
        one for guess in job.tx.find(Hypothesis, person=person, state="guess") for one in guess.support
    }
    traits = job.tx.find(Trait, person=person, active=True)
    for said in (*traits, *(evidence for evidence in spoken if evidence.id in standing)):
        if may_see(job.case.tenant, item.audience, said.audience) and prohibitions.forbids(said.text, text):
            words = say(job.case.language, "profile", person=item.who, words=clip(said.text, 120))
            return Objection(kind="preference", cause="profile", text=words, against=said.id)
    return None


def _is_rare(job: Job, objection: Objection) -> bool:
    now, sender = job.case.now, job.case.fact.sender
    lately = ledger.since(job.tx, Dissent, "updated_at", now - dissent.NOT_AGAIN_WITHIN)
    today = sum(now - earlier.created_at < timedelta(days=1) for earlier in lately)
    return today < dissent.MOST_A_DAY and not any(
        (d.person, d.text) == (sender, objection.text) for d in lately
    )


def _voice(job: Job, writes: Writes, made: Item | Decision | None, objection: Objection) -> Writes:
    """To whoever spoke to the assistant; else on the card that the owner will read, or in a note to them."""
    case, fact = job.case, job.case.fact
    audience = narrowest(case.tenant, ((made or fact).audience, objection.audience))
    who = {"about": made and made.id, "person": fact.sender, "channel": fact.channel, "audience": audience}
    fields = objection.model_dump(exclude={"evidence"}) | who
    card = next(
        (r for r in writes.records if isinstance(r, Approval) and made and r.subject == made.id), None
    )
    card = card if card and may_see(case.tenant, card.audience, audience) else None
    replies = is_addressed(fact) and may_see(case.tenant, case.viewers, audience)
    if not (card or replies or may_see(case.tenant, (case.owner,), audience)):
        return writes
    raised = case.new(Dissent, "dissent", like=made, **fields)
    cited = [_cites(job, raised, one) for one in (objection.against, *objection.evidence) if one]
    cited += [Link.between(raised, "caused_by", made)] if made else []
    writes += Writes([raised], cited)
    writes.reasons += [objection.text] if may_see(case.tenant, fact.audience, audience) else []
    if card:
        stage(job, writes, card, summary=f"{card.summary} {objection.text}")
        writes.links.append(Link.between(card, "caused_by", raised))
    if replies:
        return writes + _reply(job, raised, objection.text)
    if card:
        return writes
    line = "overheard_you" if case.by_owner else "overheard"
    note = say(case.language, line, person=fact.sender, text=clip(fact.text), objection=objection.text)
    return writes + messages.message(case, "notice", case.owner, note, about=raised)


def _reply(job: Job, about: Dissent, text: str) -> Writes:
    writes = messages.reply(job.case, text)
    return writes + Writes(links=[Link.between(writes.records[0], "caused_by", about)])


def _cites(job: Job, raised: Dissent, any_id: str) -> Link:
    kind = links.ground(job.tx, any_id)[0]
    return Link(
        source=raised.id, source_kind=raised.KIND, relation="caused_by", target=any_id, target_kind=kind
    )


def _hear(job: Job, writes: Writes) -> Writes | None:
    case, fact = job.case, job.case.fact
    lately = ledger.since(job.tx, Dissent, "updated_at", case.now - dissent.STILL_THE_TOPIC)
    theirs = (
        d
        for d in reversed(lately)
        if d.channel == fact.channel and (case.speaks_for(d.person) or case.by_owner)
    )
    held = next(
        (d for d in theirs if d.stance in UNSETTLED and may_see(case.tenant, fact.audience, d.audience)), None
    )
    # Once they have spoken of something else, the talk has moved on.
    if held is None or any(
        one.at > held.updated_at and one.sender == fact.sender for one in case.scene.turns
    ):
        return None
    if (stance := _stance(job, held, fact.text, cited=False)) is None:
        return None
    # Other replies are dropped, since they might agree with what this one objects to.
    others = {r.id for r in writes.records if isinstance(r, Action) and r.type == "reply"}
    if all(outcome.type == "direct_action" for outcome in writes.outcomes):
        writes.records = [record for record in writes.records if record.id not in others]
    moved = _moved(job, held, stance)
    return writes + Writes([moved]) + _reply(job, moved, moved.response or "")


@handles
def respond(job: Job, command: AnswerDissent) -> Writes:
    held, evidence = job.tx.need(Dissent, command.id), command.evidence
    if not (job.case.by_owner or job.case.speaks_for(held.person)):
        raise RefusedError(f"only the owner or {held.person} may answer {held.id}")
    if held.stance not in UNSETTLED:
        raise RefusedError(f"{held.id} is already settled: {held.stance.replace('_', ' ')}")
    # What was objected to is no evidence for itself.
    new = [any_id for any_id in evidence if any_id not in (held.id, held.source, held.about, held.against)]
    stance = _stance(job, held, command.text, cited=bool(new))
    moved = _moved(job, held, stance or ("both_stand" if held.kind == "preference" else "held"))
    return Writes.of("record_only", moved, moved.response) + Writes(
        links=[_cites(job, moved, one) for one in new]
    )


def _stance(job: Job, held: Dissent, text: str, *, cited: bool) -> Stance | None:
    against = job.tx.any_record(held.against or "")
    binds = against.binds if isinstance(against, Decision) else grounds.stands(against)
    response = objections.response_in(without_vocative(text), job.env.encoder(), cited=cited)
    return response and dissent.reconsider(held, response, still_binds=binds)


def _moved(job: Job, held: Dissent, stance: Stance) -> Dissent:
    line = "held_by_decision" if (stance, held.cause) == ("held", "decision") else stance
    return job.case.revise(held, stance=stance, response=say(held.language, line))
