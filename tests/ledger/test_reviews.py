import pytest


@pytest.fixture
def week(team):
    """Four promises, each closed by Friday."""
    due = {"Ana": " by Wednesday", "Sam": " by Wednesday", "Lee": " by Wednesday", "Kim": ""}
    items = {
        who: team.read_as("promise", who, f"I'll send {who}'s part{when}").outcomes[0].item
        for who, when in due.items()
    }
    team.read_as("redate", "Sam", "It will be Friday", "03-17 10:00", item=items["Sam"])
    for who, when in [
        ("Ana", "03-18 09:00"),
        ("Kim", "03-18 10:00"),
        ("Sam", "03-20 09:00"),
        ("Lee", "03-20 10:00"),
    ]:
        team.read_as("done", who, "Sent", when, item=items[who])
    return items


def test_process_is_judged_apart_from_result(zs, week):
    found = {review.subject: (review.finding.process, review.finding.result) for review in zs.review()}
    assert {who: found[item] for who, item in week.items()} == {
        "Ana": ("sound", "good"),
        "Sam": ("sound", "poor"),
        "Lee": ("weak", "poor"),
        "Kim": ("weak", "good"),
    }
    assert len(zs.review()) == 4
    assert [ground.kind for ground in zs.impact(week["Lee"])].count("evidence") == 1


def test_the_weekly_review_reminds_once_and_then_rests(team, week):
    [notice] = [action for action in team.tick("03-25 10:00") if action.type == "notice"]
    assert notice.to == "Dana"
    assert "check in a day early" in notice.text
    assert [action for action in team.tick("04-25 10:00") if action.type == "notice"] == []


def test_a_week_that_went_well_passes_in_silence(team, zs, decide):
    decision = decide("Invoices are kept in S3", basis=[zs.remember("Disks are full").id])
    assert [action for action in team.tick("03-24 10:00") if action.type == "notice"] == []
    assert "review" in [ground.kind for ground in zs.impact(decision)]


def test_a_well_grounded_decision_can_turn_out_badly(cli):
    [entry] = cli.json("memory", "add", "Disks are full")
    [first] = cli.json("decision", "propose", "Invoices are kept in S3", "--basis", entry["id"])
    cli("approve", first["approval"])
    cli("approve", cli.json("decision", "supersede", first["id"], "Finance keeps the books")[0]["approval"])
    [finding] = [line["finding"] for line in cli.json("review") if line["subject"] == first["id"]]
    assert (finding["process"], finding["result"]) == ("sound", "poor")
    assert "it was replaced" in cli("review").stdout
