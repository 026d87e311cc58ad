"""Whatever is forgotten, the rest of the product goes on working."""

import json

import pytest

from tests.ownership.traces import confirmed, exported, files_holding, promised
from tests.support import Team
from zhongshu.memory_store.columns import RECORD_TABLES

TRIP = {
    "objective": "Osaka trip",
    "steps": [{"id": "a", "title": "Book a flight", "needs": ["seat preference"]}],
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    team = Team(tmp_path_factory.mktemp("original") / "z.db")
    entry, _ = confirmed(team, "the vault opens with 7719-KD")
    decision = team.zs.propose_decision("Visitors use the side entrance", basis=[entry.id])
    team.zs.approve(decision.approval)
    team.zs.propose_decision("Couriers wait in the lobby", basis=[entry.id, decision.id])
    item, _ = promised(team, "Sam", "I'll send the Halcyon papers by Friday")
    team.read_as("done", "Sam", "sent", item=item)
    promised(team, "Priya", "I'll fix the importer by Wednesday")
    team.read_as("pref", "Sam", "don't message me before 10am")
    team.read_as("state", "Priya", "deep in the importer today")
    team.zs.correct(team.read_as("chat", "Sam", "the budget sheet is on me").fact, "promise")
    team.zs.schedule("every Friday at 4pm", "hand in timesheets")
    team.zs.allow(person="Priya")
    team.zs.plan(TRIP)
    team.zs.plan(TRIP | {"objective": "Lisbon trip"})
    team.tick("03-19 10:00")
    with team.zs:
        yield team.zs


def test_a_record_of_each_kind(original, make_team, tmp_path):
    classes = {table.name: cls for cls, table in RECORD_TABLES.items()}
    rows = (line for line in reversed(json.loads(exported(original))["rows"]) if line["table"] in classes)
    for table, row in {line["table"]: line["row"] for line in rows}.items():
        team = make_team(db=original.backup(tmp_path / f"{table}.db"), now="03-19 10:00")
        erased = team.zs.forget(row["id"]).ids("erased")
        assert row["id"] in erased and row["id"] not in exported(team.zs), table
        assert team.zs.agenda().concern_refs and team.zs.decisions(), table
        assert all(gap.requirement == "seat preference" for gap in team.zs.gaps()), table
        assert all(plan.steps for plan in team.zs.plans()), table
        team.tick("03-20 10:00")
        assert '"table":"pending"' not in exported(team.zs), table


def test_a_topic_outlives_the_first_plan_that_needed_it(original, make_team, tmp_path):
    team = make_team(db=original.backup(tmp_path / "copy.db"), now="03-19 10:00")
    team.zs.forget(next(plan.id for plan in team.zs.plans() if plan.objective == "Osaka trip"))
    assert [gap.provenance.objective for gap in team.zs.gaps()] == ["Lisbon trip"]
    assert files_holding(tmp_path, "Osaka") == []


def test_a_decision_that_waits_can_still_be_approved_once_flagged(original, make_team, tmp_path):
    team = make_team(db=original.backup(tmp_path / "copy.db"), now="03-19 10:00")
    flagged = team.zs.forget(team.zs.entries()[0].id).ids("flagged")
    team.zs.approve(next(card.id for card in team.zs.inbox() if card.kind == "decision"))
    assert [team.zs.decision(decision).state for decision in flagged] == ["active", "active"]
    assert files_holding(tmp_path, "7719-") == []
