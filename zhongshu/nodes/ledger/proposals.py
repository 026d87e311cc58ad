"""Proposing a decision, an amendment, a successor or an approval rule."""

import re
from datetime import timedelta
from typing import NamedTuple

from zhongshu.language.text import clip, is_addressed, without_vocative
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.knowledge import ledger
from zhongshu.memory_store.provenance import links
from zhongshu.nodes.ledger import lifecycle
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.ledger import approval, scopes, wording
from zhongshu.policy.ledger.wording import say
from zhongshu.policy.sending import messages
from zhongshu.services.env import Job, RulingHandler
from zhongshu.services.memory import decisions, knowledge
from zhongshu.services.memory.knowledge import Held, Near
from zhongshu.state.actions import Approval
from zhongshu.state.base import Audience
from zhongshu.state.cases import Ruling, Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.ledger import ProposeDecision
from zhongshu.state.errors import RefusedError
from zhongshu.state.ledger import BINDING, MAX_STATEMENT, STANDING, Decision, Proposal, Source
from zhongshu.state.records import Link
from zhongshu.state.signals import Signal

WIND_DOWN = timedelta(minutes=20)
"""How long a card waits for the talk around it to end."""
_ID = re.compile(r"(?<![a-z0-9])[a-z]{2}_[a-z2-7]{9}(?![a-z0-9])")


def from_chat(job: Job, ruling: Ruling) -> Writes:
    case, signal = job.case, ruling.bound.signal
    writes = _propose(job, _spoken(job, signal), ruling.key)
    if signal.earlier:
        sources = (*signal.earlier, case.fact.id)
        writes.outcomes = [outcome.model_copy(update={"facts": sources}) for outcome in writes.outcomes]
    if not is_addressed(case.fact):
        return writes
    cards = [r.summary for r in writes.records if isinstance(r, Approval) and r.state == "waiting"]
    shown = may_see(case.tenant, case.viewers, writes.records[0].audience) if cards else False
    lines = [*cards, writes.reasons[-1]] if shown else [" ".join(writes.reasons)]
    return writes + messages.reply(case, wording.uncited("\n".join(lines)))


def _spoken(job: Job, signal: Signal) -> Proposal:
    """It rests on the messages that gave the plan and its reason, and on entries that say that reason."""
    fact, text = job.case.fact, clip(without_vocative(signal.text), MAX_STATEMENT)
    basis = [one for one in (*signal.earlier, *([fact.id] if signal.why else [])) if facts.get(job.tx, one)]
    if signal.why:
        basis += [one.record.id for one in _seen(job, signal.why, fact.audience) if one.relation == "same"]
    target = knowledge.held(job, signal.about)
    if not signal.about:
        found = _seen(job, text, fact.audience)
        if not any(one.relation in ("same", "replaces") for one in found):
            target = next((one.record for one in found if one.relation == "refines"), None)
    changes = "supersedes" if signal.about and signal.cue == "contradicts" else "amends"
    return Proposal.model_validate(
        {
            "text": text,
            "scope": scopes.spoken_in(fact),
            "basis": basis,
            "reason": clip(signal.why, MAX_STATEMENT),
        }
        | ({changes: target.id} if isinstance(target, Decision) and target.binds else {})
    )


def _seen(job: Job, text: str, audience: Audience) -> list[Near]:
    return [
        one for one in knowledge.near(job, text) if may_see(job.case.tenant, audience, one.record.audience)
    ]


@handles
def from_order(job: Job, command: ProposeDecision) -> Writes:
    return _propose(job, Proposal.model_validate(dict(command)), "decision")


def _propose(job: Job, proposal: Proposal, key: object) -> Writes:
    turn = Writes(effects=[ledger.take_turn(job.tx)])
    change, target = _drafted(job, proposal, key)
    twin, rivals, reverses, found = weigh(job, change)
    if twin:
        return turn + _repeat(job, twin)
    if job.case.fact.authority == "agent" and (first := _holder(change, rivals)):
        return turn + _lose(job, first)
    touched = [*filter(None, [target]), *rivals]
    resting = list({d.id: d for old in touched for d in decisions.dependants(job.tx, old.id)}.values())
    change = change.model_copy(update={"conflicts": tuple(rival.id for rival in rivals)})
    change = change.model_copy(update={"risk": approval.classify(change, target, resting, reverses=reverses)})
    route = approval.route(job.case.tenant, change, job.tx.find(Decision, state=BINDING))
    if route.passed_by:
        writes = Writes.of("propose_decision", change, say(change.language, "passed", rule=route.passed_by))
        lifecycle.adopt(job, writes, change, route.passed_by, ())
    else:
        signer = route.signer if may_see(job.case.tenant, (route.signer or "",), change.audience) else None
        change = change.model_copy(update={"signer": signer})
        seen = [d for d in resting if may_see(job.case.tenant, change.audience, d.audience)]
        own = (change.amends, change.supersedes, *change.basis)
        others = [one for one in found if one.record.id not in own]
        shown = knowledge.beside(job, others, change.audience, rivals)
        later = _audience_once_adopted(job, change, target)
        footer = knowledge.footer(change.language, shown, Decision, later)
        lines = [wording.card(change, target, seen), *_going_too(job, change), *footer]
        writes = _ask(job, change, "\n".join(lines), shown, shared=later != change.audience)
    return turn + writes + Writes(links=_links(job, change, target, rivals))


def _audience_once_adopted(job: Job, change: Decision, target: Decision | None) -> Audience:
    """The owner changes the team's decisions in her own chat, and the team must not be left with none."""
    fact = job.case.fact
    in_chat = job.case.by_owner and fact.kind == "message" and is_addressed(fact)
    return target.audience if target and in_chat and {*change.basis} <= {fact.id} else change.audience


def _going_too(job: Job, change: Decision) -> list[str]:
    amendments = job.tx.find(Decision, amends=change.supersedes, state="active") if change.supersedes else []
    seen = [one for one in amendments if may_see(job.case.tenant, change.audience, one.audience)]
    return [say(change.language, "going_too", others=wording.quoted(change.language, seen))] if seen else []


def _drafted(job: Job, proposal: Proposal, key: object) -> tuple[Decision, Decision | None]:
    """The proposal as a record, and the decision that it changes."""
    case, fields = job.case, proposal.model_dump(exclude={"text"})
    target = _target(job, proposal)
    if target:
        # Amendments hang on the original alone, so that it can be read with them in one step.
        amends = target.amends or (target.id if proposal.amends else None)
        fields |= {
            "scope": target.scope,
            "amends": amends,
            "supersedes": None if proposal.amends else target.id,
        }
    grounds = [links.ground(job.tx, basis)[1] for basis in proposal.basis]
    audience = narrowest(case.tenant, [case.fact.audience, target.audience if target else None, *grounds])
    if audience == ():
        raise RefusedError("nobody may see all of its basis, so nobody could read the decision")
    statement = wording.rule(case.language, proposal.rule) if proposal.rule else proposal.text
    made = case.new(Decision, key, statement=statement, author=case.fact.sender, audience=audience, **fields)
    return made, target


def _target(job: Job, proposal: Proposal) -> Decision | None:
    if proposal.rule:
        return next((d for d in job.tx.find(Decision, state=BINDING, scope=proposal.scope) if d.rule), None)
    if not (target_id := proposal.amends or proposal.supersedes):
        return None
    target = job.tx.need(Decision, target_id)
    if not target.binds:
        successor = f" by {target.superseded_by}" if target.superseded_by else ""
        raise RefusedError(f"{target.id} is {target.state}{successor}; only what binds can be changed")
    if target.rule and proposal.amends:
        raise RefusedError(f"{target.id} is an approval rule; propose a new rule for its scope instead")
    return target


class Weighed(NamedTuple):
    twin: Decision | None
    rivals: list[Held]
    reverses: bool
    """It contradicts the very thing that it changes."""
    near: list[Near]


def weigh(job: Job, change: Decision) -> Weighed:
    own = {change.amends, change.supersedes} - {None}
    found = _likened_rules(job, change) if change.rule else _seen(job, change.statement, change.audience)
    found = [one for one in found if one.record.id != change.id]
    twins, rivals, reverses = [], dict[str, Held](), False
    for other, relation, _ in found:
        if not isinstance(other, Decision):
            if relation == "replaces" and other.id not in change.basis:
                rivals[other.id] = other
            continue
        near = scopes.overlap(other.scope, change.scope)
        if other.id in own or (other.binds and change.supersedes and other.amends == change.supersedes):
            reverses |= relation == "replaces"
            if change.rule and relation == "same":
                twins.append(other)
        elif relation == "same" and _stands_for(job, other, change):
            twins.append(other)
        elif relation == "replaces" and near and other.id not in change.basis:
            rivals[other.id] = other
    # A decision can have one successor, however unlike the candidates are.
    heirs = job.tx.find(Decision, state="proposed", supersedes=change.supersedes) if change.supersedes else []
    visible = (d for d in heirs if may_see(job.case.tenant, change.audience, d.audience))
    rivals |= {heir.id: heir for heir in visible if heir.id != change.id}
    return Weighed(next(iter(twins), None), list(rivals.values()), reverses, [] if change.rule else found)


def _likened_rules(job: Job, change: Decision) -> list[Near]:
    rules = (d for d in job.tx.find(Decision, state=STANDING, scope=change.scope) if d.rule)
    return [Near(other, "same" if other.rule == change.rule else "replaces", 0) for other in rules]


def _stands_for(job: Job, other: Decision, change: Decision) -> bool:
    """Whether a decision in the same words makes the change needless."""
    if change.amends or change.supersedes:
        return (other.amends, other.supersedes) == (change.amends, change.supersedes)
    # Talk moves between channels, so its scope is only a guess.
    return job.case.fact.kind == "message" or scopes.covers(other.scope, change.scope)


def _holder(change: Decision, rivals: list[Held]) -> Decision | None:
    """A rival that someone else is already on. An agent yields to it; a person may put both to the owner."""
    waiting = (d for d in rivals if isinstance(d, Decision) and d.state == "proposed")
    return next((d for d in waiting if d.author != change.author), None)


def _lose(job: Job, first: Decision) -> Writes:
    language = job.case.language
    said = say(language, "lost", other=wording.quoted(language, [first]), author=first.author)
    if job.case.fact.order:
        raise RefusedError(said)
    return Writes(outcomes=[outcome_on("propose_decision", first)], reasons=[said])


def _repeat(job: Job, twin: Decision) -> Writes:
    language, line = job.case.language, "repeats" if twin.binds else "under_way"
    return Writes(
        links=[Link.to_fact(twin, "supports", job.case.fact.id)],
        outcomes=[outcome_on("propose_decision", twin)],
        reasons=[say(language, line, other=wording.quoted(language, [twin]), author=twin.author)],
    )


def _ask(job: Job, change: Decision, summary: str, shown: knowledge.Beside, *, shared: bool) -> Writes:
    case, language = job.case, change.language
    overheard = case.fact.kind == "message" and not is_addressed(case.fact)
    bound = {
        "subject": change.id,
        "text": change.statement,
        "payload": shown.payload | ({"shared": True} if shared else {}),
        "show_at": case.now + WIND_DOWN if overheard else None,
    }
    card = messages.card(case, change.id, "decision", "decision.answer", summary, change, **bound)
    writes = Writes.of("propose_decision", change.model_copy(update={"approval": card.id}))
    writes += Writes([card], [Link.between(card, "caused_by", change)])
    for line, records in (("contradicts", shown.conflicts), ("near", shown.others)):
        if records:
            writes.reasons.append(say(language, line, others=wording.quoted(language, records)))
    writes.reasons.append(say(language, "waits", who=change.signer or case.owner_in(language)))
    if change.signer:
        asking = say(language, "sign_off", card=card.id, summary=summary)
        writes += messages.message(case, "notice", change.signer, asking, about=change, confirmed=True)
    return writes


def _links(job: Job, change: Decision, target: Decision | None, rivals: list[Held]) -> list[Link]:
    """Its basis is asserted. What its words merely name is inferred."""
    named = {found for found in _ID.findall(change.statement) if job.tx.any_record(found)}
    named |= {source.id for source in job.tx.find(Source) if source.name in change.statement}
    made = [decisions.depends(job.tx, change, basis) for basis in change.basis]
    made += [decisions.depends(job.tx, change, found, asserted=False) for found in sorted(named)]
    made += [Link.between(change, "contradicts", rival, asserted=False) for rival in rivals]
    if change.amends:
        made.append(Link.between(change, "amends", job.tx.need(Decision, change.amends)))
    if target and change.supersedes:
        made.append(Link.between(change, "supersedes", target))
    return made


RULINGS: dict[str, RulingHandler] = {"propose_decision": from_chat}
