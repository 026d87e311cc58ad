"""Answers to a decision's card, from the owner or from the delegate that a rule names."""

from zhongshu.memory_store.knowledge import ledger
from zhongshu.nodes.ledger import lifecycle, proposals
from zhongshu.policy.ledger import approval, wording
from zhongshu.policy.memory import phrases
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.services.memory import replacing
from zhongshu.services.staging import stage
from zhongshu.state.actions import Answer, Approval
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.ledger import AnswerOnDecision
from zhongshu.state.errors import RefusedError
from zhongshu.state.ledger import BINDING, MAX_STATEMENT, Decision


@handles
def answer(job: Job, command: AnswerOnDecision) -> Writes:
    case, turn = job.case, ledger.take_turn(job.tx)
    change = job.tx.need(Decision, job.tx.need(Approval, command.id).subject or "")
    if not case.by_owner:
        _need_delegate(job, change, command)
    card, given, writes = cards.settle(job, command)
    writes.effects.append(turn)
    writes.outcomes.append(outcome_on("record_only", change))
    choice = phrases.choice(given.text or "") if given.type == "respond" else None
    go = (
        {"yes": True, "both": True, "no": False}.get(choice or "")
        if given.type == "respond"
        else given.type != "reject"
    )
    if go is None:
        raise RefusedError(f"{card.id} takes yes, no or both; to change its words, approve it with an edit")
    if go:
        rivals = [record.id for record in replacing.chosen(job, card, given)]
        if given.type == "edit":
            rivals = _edit(job, writes, change, given.text)
        elif choice != "both" and not phrases.place_to_replace(given.text or ""):
            rivals += change.conflicts
        if not case.by_owner and set(rivals) - set(change.conflicts):
            raise RefusedError("only the owner may replace what stands")
        if card.payload.get("shared"):  # as the card said
            changed = job.tx.need(Decision, change.supersedes or change.amends or "")
            stage(job, writes, change, audience=changed.audience)
        lifecycle.adopt(job, writes, change, case.fact.sender, rivals)
    else:
        stage(job, writes, change, decided_by=case.fact.sender)
        replacing.drop(job, writes, change, "rejected", "rejected")
    writes.reasons = [f"{case.fact.sender} {'approved' if go else 'rejected'} {change.id}"]
    return writes


def _need_delegate(job: Job, change: Decision, given: Answer) -> None:
    """The rule must have named them when it was proposed, and must name them still."""
    tenant, fact = job.case.tenant, job.case.fact
    signers = (change.signer, approval.route(tenant, change, job.tx.find(Decision, state=BINDING)).signer)
    if fact.authority != "member" or not all(tenant.same_person(name, fact.sender) for name in signers):
        raise RefusedError("only the owner, or the person whom a rule names, may answer that")
    if given.type == "edit":
        raise RefusedError("only the owner may edit a proposal; sign it off as it stands, or reject it")


def _edit(job: Job, writes: Writes, change: Decision, text: str | None) -> list[str]:
    """The rivals that the new words still contradict. Nothing is replaced that the card did not name."""
    if change.rule:
        raise RefusedError("a rule is not changed by its words; reject it and propose another")
    if not text or len(text) > MAX_STATEMENT:
        raise RefusedError(f"a decision takes 1 to {MAX_STATEMENT} characters")
    twin, rivals, *_ = proposals.weigh(job, stage(job, writes, change, statement=text.strip()))
    if twin:
        raise RefusedError(f"those words repeat {wording.quoted('en', [twin])}")
    if unseen := [rival for rival in rivals if rival.id not in change.conflicts]:
        raise RefusedError(f"those words contradict {wording.quoted('en', unseen)}; propose them anew")
    return [rival.id for rival in rivals]
