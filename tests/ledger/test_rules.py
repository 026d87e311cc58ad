import pytest

from zhongshu.policy.ledger.approval import is_cosmetic
from zhongshu.state.errors import RefusedError


@pytest.fixture
def ruled(zs, decide):
    """A decision in a scope where cosmetic changes pass and Sam signs off."""
    zs.approve(zs.propose_rule("pay", pass_cosmetic=True, signer="Sam").approval)
    return decide("invoices are archvied nightly", scope="pay")


def test_by_default_everything_waits_for_the_owner(zs, decide, acting):
    change = acting("agent", "bot").amend_decision(
        decide("invoices are kept", scope="pay"), "Invoices are kept."
    )
    assert (change.risk, change.state, change.author) == ("cosmetic", "proposed", "bot")
    for caller in (acting("agent", "bot"), acting("member", "Sam"), acting("member", "Dana")):
        with pytest.raises(RefusedError, match="only the owner"):
            caller.approve(change.approval)


def test_a_cosmetic_change_passes_under_a_rule(zs, ruled, acting):
    change = acting("agent", "bot").amend_decision(ruled, "Invoices are archived nightly.")
    assert (change.state, change.approval, zs.decision(ruled).state) == ("active", None, "amended")
    assert zs.decision(change.decided_by).rule.pass_cosmetic


def test_the_named_delegate_signs_off_an_isolated_change(team, zs, ruled, acting):
    change = acting("agent", "bot").amend_decision(ruled, "This is cosmetic: receipts are stored too")
    assert (change.risk, change.signer) == ("isolated", "Sam")
    assert any(change.approval in notice.text and notice.to == "Sam" for notice in team.sent)
    for caller in (acting("member", "Ana"), acting("agent", "Sam")):
        with pytest.raises(RefusedError):
            caller.approve(change.approval)
    with pytest.raises(RefusedError, match="edit"):
        acting("member", "Sam").approve(change.approval, text="Nothing is archived")
    acting("member", "Sam").approve(change.approval)
    assert zs.decision(change.id).decided_by == "Sam"


def test_larger_changes_and_the_delegates_own_go_to_the_owner(zs, ruled, decide, acting):
    sam = acting("member", "Sam")
    changes = {"behavioural": zs.supersede_decision(ruled, "The vendor keeps our books")}
    changes["isolated"] = sam.propose_decision("Refunds need two signatures", scope="pay")
    decide("The audit export reads the archive", scope="audit", basis=[ruled])
    changes["cross_scope"] = zs.amend_decision(ruled, "Receipts are stored too")
    for risk, change in changes.items():
        assert (change.risk, change.signer) == (risk, None)
        with pytest.raises(RefusedError):
            sam.approve(change.approval)


def test_changing_a_rule_always_waits_and_revokes_the_delegate(zs, ruled, acting):
    waiting = zs.propose_decision("Refunds need two signatures", scope="pay/refunds")
    [rule] = [d for d in zs.binding("pay") if d.rule]
    reworded = zs.supersede_decision(rule.id, rule.statement.upper())
    assert (reworded.state, reworded.signer) == ("proposed", None)
    assert zs.propose_rule("pay", pass_cosmetic=True, signer="Sam").repeated
    stricter = zs.propose_rule("pay")
    zs.approve(stricter.approval)
    assert zs.decision(rule.id).superseded_by == stricter.id
    with pytest.raises(RefusedError):
        acting("member", "Sam").approve(waiting.approval)


@pytest.mark.parametrize(
    ("before", "after", "cosmetic"),
    [
        ("ship on tuesday", "Ship on Tuesday.", True),
        ("周二发版，周五不发", "周二发版；周五不发。", True),
        ("the timeout is 1.5 s", "the timeout is 15 s", False),
        ("alert when p99 < 200", "alert when p99 > 200", False),
        ("the offset is -5", "the offset is 5", False),
        ("always encrypt", "always decrypt", False),
        ("it is now here", "it is nowhere", False),
        ("要抄送王总", "不要抄送王总", False),
    ],
)
def test_what_is_cosmetic(before, after, cosmetic):
    assert is_cosmetic(before, after) is cosmetic
