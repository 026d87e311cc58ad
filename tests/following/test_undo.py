import pytest

from tests.support import at
from zhongshu.state.errors import RefusedError


@pytest.fixture
def item(team):
    return team.read_as("ask", "Dana", "Sam, send the deck by Wednesday", who="Sam").outcomes[0].item


def test_undo_with_no_change_to_undo_says_that_it_dismisses_and_can_be_redone(team, item):
    before = team.zs.item(item)
    assert team.zs.preview("undo", item).startswith(f"dismiss {item}")
    assert team.zs.item(item) == before
    reason = team.zs.undo(item).reason
    assert f"dismiss {item}" in reason and f"redo {item}" in reason and team.zs.items() == []
    team.zs.redo(item)
    assert [a.type for a in team.tick("03-18 18:00")] == ["nudge"]
    with pytest.raises(RefusedError, match="nothing to redo"):
        team.zs.redo(item)


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
@pytest.mark.parametrize(
    "change",
    [("close_item",), ("reschedule", "Friday"), ("reassign", "Kit", True), ("snooze", "Friday"), ("pin",)],
)
def test_undo_brings_back_the_card_that_waited(team, item, change):
    team.tick("03-18 18:00")
    (card,) = team.zs.inbox()
    getattr(team.zs, change[0])(item, *change[1:])
    for step in (team.zs.undo, team.zs.redo, team.zs.undo):
        step(item)
    assert [waiting.id for waiting in team.zs.inbox()] == [card.id]
    team.zs.approve(card.id)
    assert [a.to for a in team.sent_of("nudge")] == ["Sam"]
    assert [a.type for a in team.tick("03-19 18:00") if a.item] == ["nudge"]


def test_undo_brings_back_a_nudge_that_waited_for_the_morning(team, item):
    team.zs.allow(person="Sam")
    team.tick("03-18 23:00")
    team.zs.close_item(item)
    team.zs.undo(item)
    team.tick("03-19 08:00")
    assert [a.to for a in team.sent_of("nudge")] == ["Sam"]


def test_undoing_an_answer_asks_again(team, item):
    for day in (18, 19, 20):
        team.tick(f"03-{day} 18:00")
    (card,) = team.zs.inbox()
    team.zs.answer(card.id, "drop")
    team.zs.undo(item)
    team.zs.answer(card.id, "done")
    assert team.zs.item(item).state == "done"


def test_undo_says_what_it_cannot_take_back(team, item):
    closed = team.read_as("done", "Sam", "deck sent", item=item)
    assert f"{team.sent[0].id} had already gone out" in team.zs.undo(closed.fact).reason
    team.zs.redo(closed.fact)
    assert (team.zs.item(item).state, len(team.sent)) == ("done", 1)


def test_redo_walks_forward_until_something_new_happens(team, item):
    for day in (24, 25):
        team.zs.reschedule(item, f"March {day}")
    dues = []
    for step in (team.zs.undo, team.zs.undo, team.zs.redo, team.zs.redo, team.zs.undo):
        step(item)
        dues.append(team.zs.item(item).due)
    assert dues == [at(f"03-{day} 18:00") for day in (24, 18, 24, 25, 24)]
    team.zs.reassign(item, "Kit", new=True)
    with pytest.raises(RefusedError, match="nothing to redo"):
        team.zs.redo(item)


def test_the_command_line_previews_undoes_and_redoes(cli, item):
    assert "would dismiss" in cli("undo", item, "--preview").stdout
    assert "dismiss" in cli("undo", item).stdout
    assert "reopen" in cli("redo", item).stdout
    assert [entry["item"] for entry in cli.json("agenda")[0]["concern_refs"]] == [item]


def test_undoing_a_message_is_refused_once_its_item_has_changed(team):
    verdict = team.read_as("promise", "Sam", "I'll send the deck by Wednesday")
    moved = team.zs.reschedule(verdict.outcomes[0].item, "Friday")
    with pytest.raises(RefusedError, match="has changed since"):
        team.zs.undo(verdict.fact)
    assert team.zs.items() == [moved]


@pytest.mark.parametrize("command", ["undo", "redo", "pin", "close_item", "adopt"])
def test_the_owners_commands_do_not_reach_a_conversation_that_she_was_not_in(team, command):
    verdict = team.read_as("promise", "Sam", "I'll send my notice by Wednesday", audience=["Li"])
    (item,) = team.zs.items(viewer="Li")
    for subject in (item.id, verdict.fact) if command == "undo" else (item.id,):
        with pytest.raises(RefusedError, match="private"):
            getattr(team.zs, command)(subject)
    assert team.zs.items(viewer="Li") == [item]


def test_matching_shows_a_private_item_only_to_those_who_were_there(team):
    text = "I'll send my notice by Wednesday"
    team.read_as("promise", "Sam", text, audience=["Li"])
    again = team.fact("Sam", text, audience=["Li"])
    assert [len(team.zs.match_existing_agenda(again, viewer=name)) for name in (None, "Li")] == [0, 1]
