from tests.ownership.traces import confirmed, files_holding, item_of, promised, said


def test_old_facts_that_nothing_cites_are_erased(team, tmp_path):
    team.zs.configure(retention_days=30)
    old = team.fact("Ouyang", "noodles for lunch again")
    team.zs.ingest(old)
    team.read_as("query", "Sam", "zhongshu, anything overdue on the zeppelin?")
    item, _ = promised(team, "Sam", "I'll send the report by Friday")
    confirmed(team, "we ship on Tuesdays")
    team.read_as("chat", "Sam", "nice weather", "04-10 10:00")

    team.tick("04-14 10:00")
    assert len(said(team)) == 5
    team.tick("04-17 10:00")
    assert files_holding(tmp_path, "noodles", "zeppelin") == []
    assert len(said(team)) == 3 and len(team.zs.entries()) == 1 and not item_of(team, item).flag
    assert team.zs.ingest(old).kind == "duplicate"
    team.tick("05-11 10:00")
    assert "nice weather" not in said(team)


def test_it_is_off_until_set_and_then_covers_what_is_stored(team):
    team.read_as("chat", "Sam", "noodles for lunch again")
    team.tick("12-01 10:00")
    assert said(team)
    team.zs.configure(retention_days=7)
    team.tick()
    assert said(team) == []


def test_turning_it_off_stops_the_sweep(team):
    team.zs.configure(retention_days=7)
    team.read_as("chat", "Sam", "noodles for lunch again")
    team.zs.configure(retention_days=None)
    team.tick("12-01 10:00")
    assert said(team) == ["noodles for lunch again"]
