"""Any order of proposals, answers and waiting keeps the ledger coherent."""

from contextlib import suppress
from datetime import timedelta
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from zhongshu.state.errors import RefusedError

DAYS = [f"We release on {day}s" for day in ("Monday", "Tuesday", "Thursday")]
TEXTS = st.sampled_from(["Invoices are kept in S3", "Lee runs the audit", "Hotfixes are exempt"])
NEXT = {
    "proposed": {"active", "rejected", "withdrawn"},
    "active": {"amended", "superseded"},
    "amended": {"active", "superseded"},
}


def test_the_lifecycle(team):
    tenants = count()

    class Ledger(RuleBasedStateMachine):
        made = Bundle("made")

        def __init__(self):
            super().__init__()
            self.zs, self.states = team.zs.for_tenant(f"t{next(tenants)}"), {}

        def keep(self, decision, approve):
            self.states.setdefault(decision.id, decision.state)
            if approve and decision.approval:
                self.zs.approve(decision.approval)
            return decision.id

        @rule(target=made, text=st.sampled_from(DAYS) | TEXTS, approve=st.booleans())
        def propose(self, text, approve):
            return self.keep(self.zs.propose_decision(text), approve)

        @rule(
            target=made,
            old=made,
            text=TEXTS,
            how=st.sampled_from(["amend", "supersede"]),
            approve=st.booleans(),
        )
        def change(self, old, text, how, approve):
            try:
                return self.keep(getattr(self.zs, f"{how}_decision")(old, text), approve)
            except RefusedError:
                assert not self.zs.decision(old).binds
                return old

        @rule(decision=made, how=st.sampled_from(["approve", "reject"]))
        def answer(self, decision, how):
            if card := self.zs.decision(decision).approval:
                getattr(self.zs, how)(card)

        @rule(decision=made, basis=made)
        def link(self, decision, basis):
            with suppress(RefusedError):
                self.zs.link_decision(decision, basis)
                assert decision not in [g.id for g in self.zs.why(basis) if g.asserted]

        @rule()
        def wait(self):
            team.now += timedelta(days=8)
            list(self.zs.tick())

        @invariant()
        def is_coherent(self):
            now = {one: self.zs.decision(one) for one in self.states}
            for d in now.values():
                assert d.state == self.states[d.id] or d.state in NEXT[self.states[d.id]]
                assert (d.state == "superseded") == (d.superseded_by is not None)
                assert (d.state == "amended") == any(amendment.binds for amendment in d.amendments)
                assert not (d.binds and d.amends) or now[d.amends].state == "amended"
            waiting = {card.id for card in self.zs.inbox() if card.kind == "decision"}
            assert waiting == {d.approval for d in now.values() if d.state == "proposed"}
            assert sum(d.binds and d.statement in DAYS for d in now.values()) <= 1
            self.states = {one: d.state for one, d in now.items()}

    run_state_machine_as_test(Ledger, settings=settings(max_examples=10, stateful_step_count=15))
