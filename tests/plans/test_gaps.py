from datetime import date, timedelta

import pytest

from tests.support import at
from zhongshu import Principal
from zhongshu.state.errors import RefusedError

SEAT, PASSPORT = "seat preference", "passport number"


def states(zs, plan):
    return {step.id: step.state for step in zs.progress(plan.id).steps}


def test_a_gap_says_which_step_needs_it_and_by_when(team, trip):
    team.zs.plan(trip(SEAT))
    (gap,) = team.zs.gaps()
    assert (gap.requirement, gap.gap_type, gap.blocking, gap.candidate) == (SEAT, "missing", "HARD", None)
    assert (gap.provenance.objective, gap.provenance.step) == ("Lisbon trip", "flight")
    assert gap.deadline == date(2026, 4, 10)
    assert gap.leverage > 0 and gap.priority > 0
    (card,) = team.zs.inbox()
    assert card.kind == "question"
    assert all(words in card.summary for words in ("Book the flight", "Lisbon trip", SEAT))


@pytest.mark.parametrize("by_card", [False, True])
def test_an_answer_resumes_the_step_and_is_never_asked_for_again(team, trip, by_card):
    plan = team.zs.plan(trip(SEAT))
    assert states(team.zs, plan) == {"flight": "blocked", "hotel": "underway", "share": "blocked"}
    (gap,) = team.zs.gaps()
    team.zs.answer(gap.card if by_card else gap.id, "aisle")
    assert states(team.zs, plan) == {"flight": "underway", "hotel": "underway", "share": "blocked"}
    assert team.zs.progress(plan.id).steps[0].needs[0].value == "aisle"
    assert [(e.conclusion, e.trust) for e in team.zs.entries()] == [("seat preference: aisle", "confirmed")]
    for wording in (SEAT, "preferred seat", "座位偏好"):
        team.zs.plan(trip(wording, objective=f"A trip that needs {wording}"))
    assert team.zs.gaps() == team.zs.inbox() == []
    with pytest.raises(RefusedError, match="aisle"):
        team.zs.answer(gap.id, "window")


def test_an_entry_typed_before_or_after_the_plan_closes_the_gap(team, trip):
    team.zs.remember("I prefer aisle seats")
    team.zs.remember("My visa number is V998877")
    plan = team.zs.plan(trip(SEAT, PASSPORT))
    assert [(g.requirement, g.candidate) for g in team.zs.gaps()] == [(PASSPORT, None)]
    entry = team.zs.remember("我的护照号是 E1234567")
    assert team.zs.gaps() == team.zs.inbox() == []
    assert states(team.zs, plan)["flight"] == "underway"
    assert plan.steps[0].item in {ground.id for ground in team.zs.impact(entry.id)}


def test_plans_share_one_gap_whose_demand_grows(team, trip):
    team.zs.plan(trip(PASSPORT, SEAT))
    team.zs.plan(trip("preferred seat", objective="Oslo trip", deadline="2026-03-30"))
    seat, passport = team.zs.gaps()
    assert (seat.provenance.objective, len(seat.also), seat.deadline) == ("Oslo trip", 1, date(2026, 3, 30))
    assert seat.demand_mass > passport.demand_mass
    assert len(team.zs.inbox()) == 2


def test_a_doubtful_match_is_offered_and_a_no_leaves_an_open_question(team, trip):
    team.zs.remember("The hotel budget is 200 euros")
    team.zs.plan(trip("budget"))
    (gap,) = team.zs.gaps()
    assert (gap.gap_type, gap.candidate) == ("missing", "The hotel budget is 200 euros")
    team.zs.answer(gap.id, "no")
    (gap,), (card,) = team.zs.gaps(), team.zs.inbox()
    assert gap.candidate is None and "200" not in card.summary
    team.zs.answer(card.id, "900 euros")
    assert len(team.zs.entries()) == 2


def test_what_was_observed_is_confirmed_with_one_word(team, trip):
    team.read_as("pref", "Sam", "I prefer window seats")
    team.read_as("pref", "Dana", "I prefer aisle seats")
    plan = team.zs.plan(trip(SEAT))
    (gap,) = team.zs.gaps()
    assert gap.gap_type == "fragile" and "aisle" in gap.candidate
    assert states(team.zs, plan)["flight"] == "blocked"
    team.zs.approve(gap.card)
    assert team.zs.gaps() == []
    assert "aisle" in team.zs.entries()[0].conclusion


@pytest.mark.parametrize(("reply", "kept"), [("Yes please", "aisle"), ("no, window", "window")])
def test_a_stale_answer_is_refreshed_or_replaced(team, trip, reply, kept):
    plan = team.zs.plan(trip({"requirement": SEAT, "fresh_days": 10}))
    team.zs.answer(team.zs.gaps()[0].id, "aisle")
    team.tick("03-27 12:00")
    (gap,) = team.zs.gaps()
    assert (gap.gap_type, gap.candidate, states(team.zs, plan)["flight"]) == ("stale", "aisle", "blocked")
    team.zs.answer(gap.card, reply)
    assert team.zs.gaps() == []
    assert [entry.conclusion for entry in team.zs.entries()] == [f"{SEAT}: {kept}"]


def test_an_entry_that_plans_rely_on_does_not_go_dormant(team, trip):
    team.zs.remember("I prefer aisle seats")
    for day in ("05-20 10:00", "07-20 10:00"):
        team.tick(day)
        plan = team.zs.plan(trip(SEAT, deadline=None))
        assert team.zs.gaps() == []
        team.zs.drop_plan(plan.id)


def test_an_unverified_entry_is_confirmed_in_place(team, trip):
    entry = team.zs.remember("I prefer aisle seats", trust="unverified")
    team.zs.plan(trip(SEAT))
    (gap,) = team.zs.gaps()
    assert (gap.gap_type, [point.id for point in team.zs.weak_points()]) == ("fragile", [entry.id])
    team.zs.answer(gap.id, "对")
    assert [(kept.id, kept.trust) for kept in team.zs.entries()] == [(entry.id, "confirmed")]


def test_equal_sources_that_disagree_are_the_owners_to_settle(team, trip):
    team.zs.remember("I prefer aisle seats")
    team.zs.remember("Seat preference: window")
    team.zs.plan(trip(SEAT))
    (gap,) = team.zs.gaps()
    assert gap.gap_type == "conflicted"
    with pytest.raises(RefusedError, match="choose"):
        team.zs.answer(gap.id, "yes")
    team.zs.answer(gap.id, str(gap.options.index("window") + 1))
    assert team.zs.gaps() == team.zs.inbox() == []
    assert [entry.conclusion for entry in team.zs.entries()] == ["Seat preference: window"]


def test_time_and_source_settle_a_conflict_with_no_question(team, trip):
    team.zs.remember("I prefer aisle seats")
    team.now += timedelta(days=9)
    team.zs.remember("Seat preference: window")
    team.read_as("pref", "Dana", "I prefer middle seats")
    plan = team.zs.plan(trip(SEAT))
    assert team.zs.gaps() == []
    assert plan.steps[0].needs[0].value == "window"


def test_an_answer_after_its_card_lapsed_still_reaches_the_step(team, trip):
    plan = team.zs.plan(trip(SEAT))
    (card,) = team.zs.inbox()
    team.tick("04-05 12:00")
    assert card.id not in {card.id for card in team.zs.inbox()}
    team.zs.answer(card.id, "aisle")
    assert states(team.zs, plan)["flight"] == "underway"


@pytest.mark.parametrize("reply", ["I don't know", "不知道"])
def test_not_knowing_is_no_answer(team, trip, reply):
    team.zs.plan(trip(SEAT))
    team.zs.answer(team.zs.gaps()[0].id, reply)
    assert (len(team.zs.gaps()), team.zs.entries(), team.zs.inbox()) == (1, [], [])


def test_a_refused_answer_loses_nothing(team, trip):
    team.zs.plan(trip(SEAT))
    (gap,) = team.zs.gaps()
    with pytest.raises(RefusedError, match="nothing to approve"):
        team.zs.approve(gap.card)
    with pytest.raises(RefusedError, match="text"):
        team.zs.answer(gap.id, "  ")
    with pytest.raises(RefusedError, match="only the owner"):
        team.zs.acting_as(Principal(role="agent", name="bot")).answer(gap.id, "window")
    assert team.zs.gaps() == [gap] and len(team.zs.inbox()) == 1


def test_an_answer_for_one_plan_only_is_not_assumed_for_the_next(team, trip):
    once = {"requirement": "departure date", "once": True}
    team.zs.plan(trip(once))
    team.zs.answer(team.zs.gaps()[0].id, "2 April")
    team.now = at("03-20 10:00")
    team.zs.plan(trip(once, objective="Oslo trip"))
    assert [gap.provenance.objective for gap in team.zs.gaps()] == ["Oslo trip"]


def test_answers_are_the_owners_alone_and_tenants_share_none(team, trip):
    plan = team.zs.plan(trip(PASSPORT, SEAT))
    team.zs.answer(next(gap.id for gap in team.zs.gaps() if gap.requirement == PASSPORT), "E1234567")
    assert team.zs.gaps(viewer="Sam") == team.zs.entries(viewer="Sam") == []
    assert "E1234567" not in team.zs.progress(plan.id, viewer="Sam").model_dump_json()
    other = team.zs.for_tenant("other")
    other.plan(trip(PASSPORT))
    assert [gap.candidate for gap in other.gaps()] == [None]


def test_a_review_of_a_decision_is_no_answer_to_its_subject(team, trip):
    decided = team.zs.propose_decision("Our seat preference is aisle")
    team.zs.approve(decided.approval)
    team.zs.approve(team.zs.supersede_decision(decided.id, "We do not travel this year").approval)
    team.zs.plan(trip(SEAT))
    assert team.zs.review()
    assert [(gap.gap_type, gap.candidate) for gap in team.zs.gaps()] == [("missing", None)]
