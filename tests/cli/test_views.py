import json

from tests.cli.test_commands import ASK, HELLO, THURSDAY
from zhongshu.interfaces.cli import views


def test_a_long_list_keeps_each_row_whole_on_one_line(cli, monkeypatch):
    monkeypatch.setattr(views, "_MOST_ALIGNED", 1)
    long = "nothing much to report " * 10
    cli.ingest([HELLO, HELLO | {"id": "m2", "text": f"{long}\nor\x1b[2J here"}])
    header, first, second = cli("facts").stdout.splitlines()
    assert header.split() == ["when", "from", "text", "id"] and HELLO["text"] in first
    assert second.endswith(f"{long} or [2J here  m2")


def test_ingest_sums_up_what_it_touched_and_counts_the_rest(cli, team):
    earlier = team.read_as("promise", "Kim", "I'll order the chairs by Friday", id="k1").outcomes[0].item
    team.zs.close_item(earlier)
    shown = cli("ingest", "-", "--until", "2026-03-23", stdin=json.dumps(ASK)).stdout
    assert "2 tracked, 1 kept, 1 open" in shown and earlier not in shown
    assert "escalated" in shown.partition("Left hanging: 1")[2]
    assert "(local outbox)" in shown and "(sent)" not in shown


def test_facts_leaves_out_timers_unless_asked(cli):
    cli.ingest([ASK])
    cli("tick", *THURSDAY)
    assert "m1" in cli("facts").stdout and "timer:" not in cli("facts").stdout
    assert "timer:" in cli("facts", "--all").stdout


def test_a_missing_file_is_named_plainly(cli, tmp_path):
    shown = cli("ingest", tmp_path / "chat.csv", code=1).stderr
    assert "chat.csv" in shown and "Errno" not in shown
