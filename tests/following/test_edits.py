"""A file that holds an edited message under its old id."""

import json

import pytest

from tests.connectors.payloads import slack
from tests.support import at
from zhongshu import Principal

FIRST = {
    "id": "m1",
    "at": "2026-03-16 10:00",
    "sender": "Sam",
    "text": "I'll send the signed lease by Tuesday.",
}
EDITED = FIRST | {"text": "I'll send the signed contract by Friday."}


@pytest.fixture
def item(cli):
    return cli.ingest([FIRST])[0]["outcomes"][0]["item"]


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_the_item_follows_the_edit_and_either_file_can_be_read_again(cli, team, item):
    cli.ingest([EDITED])
    (held,) = team.zs.items()
    assert (held.id, held.due, held.next_at) == (item, at("03-20 18:00"), at("03-20 18:00"))
    assert "contract" in held.goal
    assert [line["kind"] for line in cli.ingest([FIRST, EDITED])] == ["duplicate"] * 2
    team.zs.undo(item)
    assert "lease" in team.zs.item(item).goal


@pytest.mark.sqlite
def test_forgetting_it_erases_the_old_words_and_the_new(cli, item, tmp_path):
    cli.ingest([EDITED])
    cli("forget", "m1", "--yes")
    cli.ingest([FIRST])
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("z.db*"))
    assert b"signed lease" not in stored and b"signed contract" not in stored
    assert [entry["item"] for entry in cli.json("agenda")[0]["concern_refs"]] == [item]


def test_an_edit_undoes_no_later_news(cli, team, item):
    team.zs.reschedule(item, "March 31")
    cli.ingest([EDITED])
    assert [(held.due, "contract" in held.goal) for held in team.zs.items()] == [(at("03-31 18:00"), True)]
    team.zs.close_item(item)
    cli.ingest([FIRST | {"text": "I'll send the signed invoice by Friday."}])
    assert team.zs.items() == []


def test_an_edit_that_holds_no_promise_asks_the_owner(cli, team, item):
    cli.ingest([FIRST | {"text": "Good morning, everyone!"}])
    (card,) = team.zs.inbox()
    team.zs.approve(card.id)
    assert team.zs.item(item).state == "cancelled"


@pytest.mark.parametrize("other", [{"sender": "Kit"}, {"channel": "ops"}, {"at": "2026-05-01 10:00"}])
def test_another_message_under_a_used_id_is_no_edit(cli, team, item, other):
    cli.ingest([EDITED | other], code=1)
    assert "lease" in team.zs.item(item).goal


def test_nobody_rewords_what_another_principal_brought(team, item):
    source = team.zs.acting_as(Principal(role="source", name="elsewhere"))
    source.ingest(EDITED | {"id": "m1:edit:1", "reply_to": "m1"})
    assert "lease" in team.zs.item(item).goal


def test_a_message_that_its_file_recalls_is_never_stored(cli, tmp_path):
    events = [slack("the door code is 4471"), slack(subtype="message_deleted", deleted_ts=slack()["ts"])]
    lines = (json.dumps({"type": "event_callback", "event": event | {"channel": "C1"}}) for event in events)
    (tmp_path / "saved.jsonl").write_text("\n".join(lines))
    assert "recalled by its sender" in cli("ingest", "saved.jsonl").stderr
    assert cli.json("facts") == []


def test_an_edit_of_the_answer_that_set_the_date_moves_it_despite_later_talk(cli):
    asked = {"id": "m0", "at": "2026-03-16 09:59", "sender": "Dana", "text": "Sam, can you send the menus?"}
    later = FIRST | {"id": "m2", "at": "2026-03-16 10:30", "text": "Still working on the menus"}
    for day in ("Thursday", "Friday"):
        cli.ingest([asked, FIRST | {"text": f"I'll send them by {day}"}, later])
    assert "2026-03-20" in json.dumps(cli.json("agenda"))
