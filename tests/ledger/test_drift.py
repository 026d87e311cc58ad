from datetime import timedelta
from pathlib import Path

import pytest

from zhongshu.state.errors import InputError, RefusedError


@pytest.fixture
def spec(zs):
    Path("limits.md").write_text("The gateway takes 100 requests a second.\n")
    return zs.register_file("limits.md").id


@pytest.fixture
def chain(spec, decide):
    first = decide("The importer is throttled", basis=[spec])
    return [first, decide("Finance gets its figures at noon", basis=[first])]


def reviews(zs):
    return [card for card in zs.inbox() if card.kind == "review"]


def test_impact_is_transitive_and_marks_what_hangs_on_an_inference(zs, spec, chain, decide):
    guessed = decide("Lee looks after limits.md")
    beyond = decide("Holidays are booked a month ahead", basis=[guessed])
    found = {g.id: (g.depth, g.asserted) for g in zs.impact(spec) if g.kind == "decision"}
    assert found == {chain[0]: (1, True), chain[1]: (2, True), guessed: (1, False), beyond: (2, False)}
    assert [ground.id for ground in zs.impact(spec, limit=1)] == chain[:1]
    zs.link_decision(guessed, spec)
    assert all(ground.asserted for ground in zs.impact(spec))


def test_cycles_are_refused(zs, chain):
    for basis in chain:
        with pytest.raises(RefusedError, match="cycle"):
            zs.link_decision(chain[0], basis)


def test_structural_drift_is_one_card_and_fails_the_check(cli, zs, chain):
    cli("decision", "check")
    for limit in (10, 5):
        Path("limits.md").write_text(f"The gateway takes {limit} requests a second.\n")
        assert {line["id"] for line in cli.json("decision", "check", code=1)} == set(chain)
    [card] = reviews(zs)
    assert "limits.md has changed" in card.summary
    assert len(zs.binding()) == 2
    zs.approve(card.id)
    assert cli.json("decision", "check") == []


def test_a_change_of_layout_is_revalidated_with_no_human(zs, spec, chain):
    Path("limits.md").write_text("The gateway takes\r\n100 requests a second.\r\n\r\n")
    found = zs.check_decisions()
    assert (found.drifted, [source.id for source in found.revalidated], zs.inbox()) == ((), [spec], [])


def test_a_new_document_signals_at_once_and_an_inferred_link_only_warns(zs, decide, acting):
    page = zs.register_document("wiki/sla", "Four nines").id
    sure, unsure = decide("We run in two regions", basis=[page]), decide("Support answers in an hour")
    acting("agent", "bot").link_decision(unsure, page)
    zs.register_document("wiki/sla", "Three nines")
    assert zs.decision(sure).flag == zs.decision(unsure).warning == "wiki/sla has changed"
    assert zs.decision(unsure).flag is None
    assert unsure not in reviews(zs)[0].summary
    zs.revalidate(sure)
    assert (zs.check_decisions().drifted, reviews(zs)) == ((), [])


def test_the_daily_sweep_finds_a_missing_file_and_asks_once(team, zs, chain):
    team.tick("03-17 11:00")
    Path("limits.md").unlink()
    team.tick("03-18 12:00")
    [card] = reviews(zs)
    zs.reject(card.id)
    team.tick("03-19 13:00")
    assert reviews(zs) == []
    assert "is gone" in zs.decision(chain[1]).flag


def test_superseding_a_basis_flags_what_rests_on_it(zs, chain):
    heir = zs.supersede_decision(chain[0], "We buy a bigger gateway", basis=[chain[0]])
    assert chain[1] in zs.inbox()[0].summary
    zs.approve(heir.approval)
    assert [decision.id for decision in zs.check_decisions().drifted] == [chain[1]]
    zs.approve(reviews(zs)[0].id)
    assert chain[1] in [ground.id for ground in zs.impact(heir.id) if ground.depth == 1]


def test_a_reworded_basis_needs_no_review(zs, chain):
    heir = zs.supersede_decision(chain[0], "The importer is throttled.")
    zs.approve(heir.approval)
    assert zs.inbox() == []
    assert chain[1] in [ground.id for ground in zs.impact(heir.id) if ground.depth == 1]


def test_a_check_in_another_checkout(zs, chain, tmp_path):
    (tmp_path / "ci").mkdir()
    Path("limits.md").rename(tmp_path / "ci/limits.md")
    assert zs.check_decisions(root="ci").drifted == ()


def test_files_are_read_only_for_the_owner(zs, acting, spec):
    agent = acting("agent", "bot")
    for attempt in (lambda: agent.register_file("limits.md"), agent.check_decisions):
        with pytest.raises(RefusedError, match="only the owner"):
            attempt()
    with pytest.raises(InputError, match="not a file"):
        zs.register_file(".")


def test_exports_keep_peoples_words_as_text(cli, zs, spec, chain, decide):
    odd = decide('Use "] --> x[<b>bold</b>\n# heading', basis=[spec])
    zs.approve(zs.amend_decision(chain[0], "Weekends are exempt").approval)
    cli("decision", "export", "adr")
    record = Path(f"adr/{chain[0]}.md").read_text()
    assert all(part in record for part in ("Status: amended", "limits.md", "Weekends are exempt"))
    assert "<b>" not in Path(f"adr/{odd}.md").read_text()
    graph = cli("decision", "export", "--mermaid").stdout
    assert graph.startswith("flowchart BT")
    assert (graph.count("-->"), graph.count("|depends_on|"), "<b>" in graph) == (4, 3, False)


def test_a_forgotten_basis_unsettles_the_whole_chain(zs, decide):
    entry = zs.remember("The door code is 4471")
    first = decide("Couriers let themselves in", basis=[entry.id])
    second = decide("The front desk closes at five", basis=[first])
    zs.forget(entry.id)
    assert {decision.id for decision in zs.check_decisions().drifted} == {first, second}
    [card] = reviews(zs)
    assert "4471" not in card.summary + str(zs.decision_records())


@pytest.mark.parametrize(
    ("change", "drifts"),
    [
        (lambda zs, entry: zs.edit_entry(entry, "The bank closes at three"), True),
        (lambda zs, entry: zs.archive_entry(entry), True),
        (lambda zs, entry: zs.renew_entry(entry), False),
    ],
)
def test_a_changed_entry_signals_at_once(zs, decide, change, drifts):
    entry = zs.remember("The bank closes at five").id
    resting = decide("Payouts are sent after lunch", basis=[entry])
    change(zs, entry)
    assert (bool(zs.decision(resting).flag), len(reviews(zs))) == (drifts, drifts)


def test_the_sweep_notices_an_expired_entry(team, zs, decide):
    entry = zs.remember("The discount runs this week", expires_at=team.now + timedelta(days=3)).id
    resting = decide("We order the servers now", basis=[entry])
    team.tick("03-21 10:00")
    assert zs.decision(resting).flag == f"{entry} is out of date"
