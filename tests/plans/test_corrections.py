"""Replies that are no answer to the question that a plan has just asked."""

import pytest

from tests.dialogue.marked import Talk


@pytest.fixture
def talk(team, monkeypatch):
    talk = Talk(team, monkeypatch)
    talk("<plan>plan {text|a business trip to Berlin on May 3}")
    return talk


def kept(team):
    return [entry.conclusion for entry in team.zs.entries()]


def test_a_city_beside_a_date_is_a_place_and_no_time_zone(team, talk):
    assert any(text.endswith(": Berlin") for text in kept(team))


def test_a_corrected_date_is_not_filed_under_the_next_question(team, talk):
    talk("<fragment>back on {when|May 6}")
    before = kept(team)
    assert "noted nothing" in talk("<fragment>sorry, I meant {when|May 7}")
    assert kept(team) == before


def test_a_sum_for_the_whole_trip_is_no_nightly_budget(team, talk):
    talk("<fragment>1500 euros for the whole trip")
    assert not any("1500" in text for text in kept(team))
    talk("<fragment>about 150 euros a night")
    assert "hotel budget per night: 150 euros" in kept(team)


@pytest.mark.parametrize(("said", "amount"), [("salary 70-85k", "70-85k"), ("月薪两万到三万", "两万到三万")])
def test_a_range_keeps_both_ends(team, monkeypatch, said, amount):
    talk = Talk(team, monkeypatch)
    talk("<plan>help me {text|hire a designer}")
    talk(f"<fragment>{said}")
    assert kept(team)[0].endswith(f": {amount}")
