"""The decision ledger."""

from collections.abc import Sequence
from typing import Any

from zhongshu.memory_store import journal, links
from zhongshu.policy.ledger import exports, scopes
from zhongshu.runtime.api.base import Viewer
from zhongshu.runtime.api.drift import DriftArea
from zhongshu.runtime.api.reflection import ReflectionArea
from zhongshu.state.errors import InputError
from zhongshu.state.ledger import (
    BINDING,
    EVERYWHERE,
    MAX_BASIS,
    MAX_STATEMENT,
    RECORDED,
    ApprovalRule,
    Decision,
    DecisionView,
    Proposal,
)


class LedgerArea(DriftArea, ReflectionArea):
    def propose_decision(
        self, text: str, *, scope: str = EVERYWHERE, basis: Sequence[str] = ()
    ) -> DecisionView:
        """Propose a choice that binds later work. A repeat gives the decision repeated, marked `repeated`.

        Raises RefusedError to an agent that contradicts what someone else has proposed first.
        """
        return self._propose(text, basis, scope=scopes.named(scope))

    def amend_decision(
        self, decision: str, text: str, *, reason: str = "", basis: Sequence[str] = ()
    ) -> DecisionView:
        """Refine a decision whose intent stands. The result is the amendment."""
        return self._propose(text, basis, amends=self._get(Decision, decision).id, reason=reason)

    def supersede_decision(
        self, decision: str, text: str, *, reason: str = "", basis: Sequence[str] = ()
    ) -> DecisionView:
        """Replace a decision. It binds until the result, its successor, is approved."""
        return self._propose(text, basis, supersedes=self._get(Decision, decision).id, reason=reason)

    def propose_rule(
        self, scope: str = EVERYWHERE, *, pass_cosmetic: bool = False, signer: str | None = None
    ) -> DecisionView:
        """Propose what need not wait for the owner in a scope. The rule itself always does."""
        rule = ApprovalRule(pass_cosmetic=pass_cosmetic, signer=(signer or "").strip()[:200] or None)
        return self._propose("approval rule", (), scope=scopes.named(scope), rule=rule)

    def _propose(self, text: str, basis: Sequence[str], **fields: Any) -> DecisionView:
        if not 0 < len(text.strip()) <= MAX_STATEMENT or len(fields.get("reason", "")) > MAX_STATEMENT:
            raise InputError(f"a decision takes 1 to {MAX_STATEMENT} characters, and its reason no more")
        ids = [basis] if isinstance(basis, str) else basis
        if len(ids) > MAX_BASIS:
            raise InputError(f"a decision takes at most {MAX_BASIS} ids as its basis")
        grounds = tuple(dict.fromkeys(self.describe(one).id for one in ids))
        proposal = Proposal(text=text.strip(), basis=grounds, **fields)
        # The order is stored as a Fact, as private as its subject.
        cited = filter(None, (proposal.amends, proposal.supersedes, *grounds))
        with self._read() as tx:
            subject = next((one for one in cited if links.ground(tx, one)[1]), "")
        verdict = self._order("decision.propose", subject, **proposal.model_dump())
        made = self._written(Decision, verdict)
        with self._read() as tx:
            repeated = not journal.find(tx, fact=verdict.fact, record=made.id)
        return self._views([made], None)[0].model_copy(
            update={"repeated": repeated, "notice": verdict.reason}
        )

    def decision(self, decision: str, *, viewer: Viewer = None) -> DecisionView:
        return self._views([self._get(Decision, decision, viewer)], viewer)[0]

    def decisions(
        self, scope: str = EVERYWHERE, *, states: Sequence[str] | None = None, viewer: Viewer = None
    ) -> list[DecisionView]:
        """The decisions in a scope, above it or below it, oldest first. Amendments are inside their own."""
        found = self._list(Decision, viewer, **({"state": tuple(states)} if states else {}))
        name = scopes.named(scope)
        return self._views(
            [d for d in found if scopes.overlap(d.scope, name) and not (d.amends and d.binds)], viewer
        )

    def binding(self, scope: str = EVERYWHERE, *, viewer: Viewer = None) -> list[DecisionView]:
        """What work in a scope must keep to. With no scope, all that binds anywhere."""
        return self.decisions(scope, states=BINDING, viewer=viewer)

    def decision_records(self, *, viewer: Viewer = None) -> dict[str, str]:
        """A Markdown record of each decision, by its id."""
        found = self.decisions(states=RECORDED, viewer=viewer)
        grounds = self._grounds([basis for decision in found for basis in decision.basis], viewer)
        return {decision.id: exports.markdown(decision, grounds) for decision in found}

    def _views(self, decisions: list[Decision], viewer: Viewer) -> list[DecisionView]:
        sees = self._sees(viewer)
        with self._read() as tx:

            def view(decision: Decision) -> DecisionView:
                # A superseded decision keeps the amendments that fell with it.
                amendments = tuple(
                    amendment
                    for amendment in tx.find(Decision, amends=decision.id, state=("active", "superseded"))
                    if sees(amendment.audience) and amendment.superseded_by == decision.superseded_by
                )
                successor = tx.get(Decision, decision.superseded_by) if decision.superseded_by else None
                because = (
                    (successor.reason or successor.statement)
                    if successor and sees(successor.audience)
                    else None
                )
                return DecisionView(**dict(decision), amendments=amendments, superseded_because=because)

            return [view(decision) for decision in decisions]
