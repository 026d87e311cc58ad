"""Signalling the decisions that rest on something that changed, and settling their review."""

from collections.abc import Iterable, Iterator

from zhongshu.language.text import yes_or_no
from zhongshu.memory_store.provenance import links
from zhongshu.memory_store.records import class_of
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.ledger import drift, parts, wording
from zhongshu.policy.sending import messages
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.services.memory import decisions
from zhongshu.services.staging import present, stage
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.ledger import AnswerOnDrift, RevalidateDecision
from zhongshu.state.errors import RefusedError
from zhongshu.state.ledger import STANDING, Decision, Source
from zhongshu.state.memory import Entry
from zhongshu.state.records import Link, Record

VERB = AnswerOnDrift.verb


def signal(job: Job, writes: Writes) -> Writes:
    """Whatever changes a basis flags its dependants, in the same commit."""
    latest = {r.id: r for r in writes.records if isinstance(r, Entry | Source | Decision) and r.version > 1}
    for after in latest.values():
        for basis, cause in _causes(job, writes, after):
            flag(job, writes, basis, cause)
    for card in [
        r for r in writes.records if isinstance(r, Approval) and r.verb == VERB and r.note == cards.UNDONE
    ]:
        _clear(job, writes, card)
    if any(isinstance(record, Decision) for record in latest.values()):
        _withdraw_needless(job, writes)
    return writes


def _causes(job: Job, writes: Writes, after: Record) -> Iterator[tuple[Record, drift.Cause]]:
    before = job.tx.get(type(after), after.id) or after
    cause = drift.structural(before, after)
    if isinstance(after, Decision) and isinstance(before, Decision):
        successors = (r for r in writes.records if isinstance(r, Decision) and r.id == after.superseded_by)
        if cause and any(successor.risk == "cosmetic" for successor in successors):
            for dependant in decisions.dependants(job.tx, after.id):
                writes.links += _carried_over(job, writes, dependant)
            return
        if after.amends and after.binds and not before.binds and after.risk != "cosmetic":
            root = job.tx.need(Decision, after.amends)
            if job.case.by_owner:
                stage(job, writes, root, flag=None)
            yield root, "amended"
    if cause:
        yield after, cause


def flag(job: Job, writes: Writes, basis: Record, cause: drift.Cause) -> None:
    """Asserted dependants are flagged for one review. Inferred ones are only warned."""
    what = basis.name if isinstance(basis, Source) else basis.id

    spared = _resting_elsewhere(job, basis) if isinstance(basis, Source) else set()

    def marked(field: str, *, asserted: bool) -> list[Decision]:
        resting = decisions.dependants(job.tx, basis.id, asserted=asserted)
        found = (present(writes, d) for d in resting if d.id not in spared)
        return [
            stage(job, writes, d, **{field: wording.say(d.language, cause, what=what)})
            for d in found
            # A decision that cites the one it changes must not be flagged by its own adoption.
            if d.state in STANDING and basis.id not in (d.amends, d.supersedes)
        ]

    marked("warning", asserted=False)
    ask(job, writes, basis.id, marked("flag", asserted=True))


def _resting_elsewhere(job: Job, source: Source) -> set[str]:
    """The decisions that rest only on parts of it that were not edited, directly or through each other."""
    tx, before = job.tx, (job.tx.get(Source, source.id) or source).parts
    every = [*decisions.dependants(tx, source.id), *decisions.dependants(tx, source.id, asserted=False)]
    on = {one.id: {step.id for step in links.reach(tx, one.id, "source", "depends_on")} for one in every}
    remote = set[str]().union(*on.values())
    touched = [
        one.id
        for one in every
        if (source.id in one.basis or one.id not in remote)
        and parts.touches(before, source.parts, f"{one.statement} {one.reason}")
    ]
    return set(on).difference(touched, *(on[one] for one in touched))


def ask(job: Job, writes: Writes, subject: str | None, flagged: Iterable[Decision]) -> None:
    """One card for all the decisions that one basis flagged, however often it changes again."""
    binding = [decision for decision in flagged if decision.binds]
    if not binding:
        return
    first = binding[0]
    # The card must reach the owner, so it names a decision that she may not see without quoting it.
    tenant = job.case.tenant
    seen = [one for one in binding if may_see(tenant, (job.case.owner,), one.audience)]
    shown = (one if one in seen else wording.unquoted(one) for one in binding)
    audience = narrowest(tenant, (one.audience for one in seen))
    summary = wording.say(
        first.language, "drift", cause=first.flag, decisions=wording.quoted(first.language, shown)
    )
    payload = {"decisions": [decision.id for decision in binding]}
    if held := next((card for card in _waiting(job, writes) if subject and card.subject == subject), None):
        card = stage(job, writes, held, summary=summary, payload=payload, audience=audience)
    else:
        about = {"subject": subject, "payload": payload, "audience": audience}
        card = messages.card(job.case, (VERB, subject), "review", VERB, summary, first, **about)
        writes.records.append(card)
    writes.links += [Link.between(card, "caused_by", decision) for decision in binding]


@handles
def answer(job: Job, command: AnswerOnDrift) -> Writes:
    """Approval revalidates. After any other answer they stay flagged, until amended or superseded."""
    card, given, writes = cards.settle(job, command)
    if given.type == "approve" or (given.type == "respond" and yes_or_no(given.text or "")):
        _clear(job, writes, card)
    return writes


def _clear(job: Job, writes: Writes, card: Approval) -> None:
    elsewhere = {named for other in _waiting(job, writes) for named in other.payload["decisions"]}
    for decision in _named(job, card):
        if decision.binds and decision.id not in elsewhere:
            _revalidate(job, writes, decision)


@handles
def revalidate(job: Job, command: RevalidateDecision) -> Writes:
    decision, writes = (
        job.tx.need(Decision, command.id),
        Writes(reasons=["the owner says that it still holds"]),
    )
    if not (decision.flag or decision.warning):
        raise RefusedError(f"{decision.id} has not drifted")
    _revalidate(job, writes, decision)
    return writes


def _revalidate(job: Job, writes: Writes, decision: Decision) -> None:
    writes.outcomes.append(outcome_on("record_only", stage(job, writes, decision, flag=None, warning=None)))
    writes.links += _carried_over(job, writes, decision)


def _carried_over(job: Job, writes: Writes, decision: Decision) -> Iterator[Link]:
    """A decision that outlives its basis rests on the successor from then on."""
    above = {step.id for step in links.reach(job.tx, decision.id, "source", "depends_on")} | {decision.id}
    for step in links.reach(job.tx, decision.id, "target", "depends_on"):
        held = job.tx.get(Decision, step.id) if step.depth == 1 and step.asserted else None
        while held and (successor := present(writes, held).superseded_by) and successor not in above:
            kinds = {"source_kind": Decision.KIND, "target_kind": (class_of(successor) or Decision).KIND}
            yield Link(source=decision.id, relation="depends_on", target=successor, asserted=True, **kinds)
            held = job.tx.get(Decision, successor)


def _withdraw_needless(job: Job, writes: Writes) -> None:
    for card in _waiting(job, writes):
        if not any(present(writes, decision).flag for decision in _named(job, card)):
            stage(job, writes, card, state="withdrawn", note="its decisions have been dealt with")


def _waiting(job: Job, writes: Writes) -> list[Approval]:
    stored = job.tx.find(Approval, state="waiting", verb=VERB)
    return [card for card in (present(writes, held) for held in stored) if card.state == "waiting"]


def _named(job: Job, card: Approval) -> list[Decision]:
    return [d for batch in links.batches(card.payload["decisions"]) for d in job.tx.find(Decision, id=batch)]
