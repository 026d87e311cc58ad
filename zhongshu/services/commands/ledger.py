"""Reading the ledger, and turning each kind of proposal into the one that is stored."""

from collections.abc import Sequence
from datetime import timedelta

from zhongshu.memory_store.knowledge import ledger
from zhongshu.memory_store.provenance import journal, links
from zhongshu.policy.ledger import drift, scopes
from zhongshu.services.commands.steps import prepare, result_of, written
from zhongshu.services.memory.decisions import bearing_on
from zhongshu.services.view import View
from zhongshu.state.actions import Approval
from zhongshu.state.commands import handles
from zhongshu.state.commands.ledger import (
    AmendDecision,
    ListBinding,
    ListDecisions,
    ListDissents,
    ListDrifted,
    ListProposals,
    ListSources,
    ProposeDecision,
    ProposeRule,
    ReadDecision,
    RegisterDocument,
    RegisterSource,
    Revision,
    RunReview,
    SearchDecisions,
)
from zhongshu.state.ledger import BINDING, STANDING, ApprovalRule, Decision, DecisionView, Source
from zhongshu.state.ledger.reflection import Dissent, Review
from zhongshu.state.verdicts import Verdict


@handles
def decision(view: View, query: ReadDecision) -> DecisionView:
    return _with_history(view, [view.get(Decision, query.id)])[0]


@handles
def decisions(view: View, query: ListDecisions) -> list[DecisionView]:
    return in_scope(view, query.scope, query.states)


@handles
def binding(view: View, query: ListBinding) -> list[DecisionView]:
    return in_scope(view, query.scope, BINDING)


@handles
def search(view: View, query: SearchDecisions) -> list[DecisionView]:
    with view.read() as tx:
        found = bearing_on(view.env, tx, query.query, view.viewers(), query.limit)
    return _with_history(view, [decision for decision in found if not decision.amends])


@handles
def waiting(view: View, query: ListProposals) -> list[DecisionView]:
    return in_scope(view, query.scope, ("proposed",))


@handles
def drifted(view: View, query: ListDrifted) -> list[DecisionView]:
    return [one for one in in_scope(view, query.scope, BINDING) if one.flag or one.warning]


@prepare.register
def _as_hashes(command: RegisterDocument, view: View) -> RegisterSource:
    return RegisterSource(command.name, None, **drift.hashes(command.name, command.content.encode()))


@handles
def sources(view: View, query: ListSources) -> list[Source]:
    return view.find(Source)


@handles
def dissents(view: View, query: ListDissents) -> list[Dissent]:
    return view.find(Dissent)


def in_scope(view: View, scope: str, states: Sequence[str] | None) -> list[DecisionView]:
    found = view.find(Decision, state=tuple(states)) if states else view.find(Decision)
    name = scopes.named(scope)
    return _with_history(
        view, [d for d in found if scopes.overlap(d.scope, name) and not (d.amends and d.binds)]
    )


def _with_history(view: View, found: list[Decision]) -> list[DecisionView]:
    sees, shown = view.sight(), []
    with view.read() as tx:
        cards = tx.find(Approval, state="waiting", kind="decision") if found else []
        pairs = [(card.subject or "", other) for card in cards for other in card.standing]
        for held in found:
            beside = (tx.get(Decision, b if a == held.id else a) for a, b in pairs if held.id in (a, b))
            rivals = tuple(d for d in beside if d and d.state in STANDING and sees(d.audience))
            # A superseded decision keeps the amendments that fell with it.
            amendments = tuple(
                amendment
                for amendment in tx.find(Decision, amends=held.id, state=("active", "superseded"))
                if sees(amendment.audience) and amendment.superseded_by == held.superseded_by
            )
            later = tx.any_record(held.superseded_by) if held.superseded_by else None
            reason = later.reason if isinstance(later, Decision) else ""
            because = (reason or later.label) if later and sees(later.audience) else None
            shown.append(
                DecisionView(**dict(held), amendments=amendments, superseded_because=because, rivals=rivals)
            )
    return shown


@prepare.register
def _propose(command: ProposeDecision, view: View) -> ProposeDecision:
    cited = filter(None, (command.amends, command.supersedes, *command.basis))
    with view.read() as tx:
        private = next((one for one in cited if links.ground(tx, one)[1]), "")
    return command.replacing(id=private, scope=scopes.named(command.scope))


@prepare.register
def _revise(command: Revision, view: View) -> ProposeDecision:
    proposal = ProposeDecision(command.text, basis=command.basis, reason=command.reason)
    relation = "amends" if isinstance(command, AmendDecision) else "supersedes"
    return _propose(proposal.replacing(**{relation: command.id}), view)


@prepare.register
def _propose_rule(command: ProposeRule, view: View) -> ProposeDecision:
    rule = ApprovalRule(pass_cosmetic=command.pass_cosmetic, signer=command.signer or None)
    return _propose(ProposeDecision("approval rule", command.scope, rule=rule), view)


@result_of.register
def _proposed(
    command: ProposeDecision | Revision | ProposeRule, view: View, verdict: Verdict
) -> DecisionView:
    made = written(view, Decision, verdict)
    with view.read() as tx:
        repeated = not journal.find(tx, fact=verdict.fact, record=made.id)
    return _with_history(view, [made])[0].model_copy(update={"repeated": repeated, "notice": verdict.reason})


@result_of.register
def _reviewed(command: RunReview, view: View, verdict: Verdict) -> list[Review]:
    sees, since = view.sight(), view.now() - timedelta(days=command.days)
    with view.read() as tx:
        return [review for review in ledger.since(tx, Review, "settled_at", since) if sees(review.audience)]
