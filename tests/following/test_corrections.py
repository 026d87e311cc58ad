import pytest

from tests.support import at, types
from zhongshu.state.errors import RefusedError

RITUAL = "I'll update the parking rota by Friday."


def test_not_a_promise_drops_the_item_and_teaches_only_that_tenant(team):
    item = team.say("Sam", RITUAL).outcomes[0].item
    team.zs.correct(item, "chat")
    assert team.zs.items() == []
    again = "I'll update the parking rota by Friday"
    assert types(team.say("Kit", again, "03-17 09:00")) == ["session_update"]
    assert types(team.say("Kit", again, tenant="other")) == ["create_concern"]
    assert types(team.say("Omar", "I'll send the signed lease by Friday.")) == ["create_concern"]


def test_a_missed_promise_is_opened_as_of_when_it_was_said(team):
    missed = team.read_as("chat", "Sam", "deck, Wednesday, yours")
    team.now = at("03-18 09:00")
    (outcome,) = team.zs.correct(missed.fact, "promise").outcomes
    assert (outcome.type, outcome.who, outcome.due) == ("create_concern", "Sam", at("03-18 18:00"))
    assert missed.fact in {ground.id for ground in team.zs.why(outcome.item)}


def test_a_close_of_the_wrong_item_moves_to_the_right_one(team):
    q3, q4 = (
        team.read_as("promise", "Sam", f"I'll write the {q} report").outcomes[0].item for q in ("Q3", "Q4")
    )
    closed = team.read_as("done", "Sam", "report is in", item=q3)
    team.zs.correct(closed.fact, item=q4)
    assert [team.zs.item(item).state for item in (q3, q4)] == ["underway", "done"]


def test_a_close_that_was_only_progress_reopens_the_item(team):
    item = team.read_as("promise", "Sam", "I'll write the report").outcomes[0].item
    closed = team.read_as("done", "Sam", "first half is in", item=item)
    team.zs.correct(closed.fact, "progress", item=item)
    assert (team.zs.item(item).state, team.zs.item(item).latest) == ("underway", "first half is in")


def test_a_second_correction_replaces_the_first(team):
    fact = team.read_as("chat", "Sam", "deck, Wednesday, yours").fact
    team.zs.correct(fact, "promise")
    team.zs.correct(fact, "ask", who="Kit")
    assert [item.who for item in team.zs.items()] == ["Kit"]


def test_only_a_message_can_be_corrected(team):
    event = team.say("ci", "build passed", kind="pipeline")
    with pytest.raises(RefusedError, match="no message"):
        team.zs.correct(event.fact, "promise")
