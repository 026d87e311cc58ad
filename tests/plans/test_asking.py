from tests.support import at
from zhongshu.state.gaps import Ask

SEAT = "seat preference"


def need(requirement, blocking):
    return {"requirement": requirement, "blocking": blocking}


def asked(zs):
    return [gap.requirement for gap in zs.gaps() if gap.card]


def test_inline_interrupts_only_for_a_hard_gap_and_is_silent_on_a_trifle(team, trip):
    team.zs.plan(trip(need("film taste", "INFORMATIONAL"), need("meal choice", "SOFT"), SEAT))
    assert [gap.requirement for gap in team.zs.gaps()] == [SEAT, "meal choice", "film taste"]
    assert asked(team.zs) == [SEAT, "meal choice"]
    assert [card.urgent for card in team.zs.inbox()] == [True, False]
    team.zs.plan(trip(need("film taste", "INFORMATIONAL"), objective="Oslo trip"))
    assert "film taste" in asked(team.zs)


def test_a_soft_need_takes_a_guess_in_silence(team, trip):
    team.read_as("pref", "Dana", "I prefer aisle seats")
    (guessed,) = team.zs.plan(trip(need(SEAT, "SOFT"))).steps[0].needs
    assert (guessed.state, guessed.value, asked(team.zs)) == ("fragile", "I prefer aisle seats", [])


def test_batched_questions_are_closed_or_hard_and_come_in_the_digest(team, trip):
    team.zs.configure(asking="batched", digest_at="17:00")
    team.zs.remember("The hotel budget is 200 euros")
    team.zs.plan(trip(SEAT, need("meal choice", "SOFT"), need("budget", "SOFT"), need("cost centre", "SOFT")))
    team.zs.plan(trip(need("budget", "SOFT"), objective="Oslo trip"))
    assert sorted(asked(team.zs)) == ["budget", SEAT]
    assert team.tick("03-16 16:59") == [] and team.sent == []
    (digest,) = team.tick("03-16 17:00")
    assert SEAT in digest.text and "Lisbon trip" in digest.text


def test_a_host_supplies_its_own_policy(make_team, trip):
    def only_soft(gaps, occasion):
        return [Ask(gap=gap.id, show_at=at("03-17 08:30")) for gap in gaps if gap.blocking == "SOFT"]

    zs = make_team(asking=only_soft).zs
    plan = zs.plan(trip(SEAT, need("meal choice", "SOFT")))
    assert asked(zs) == ["meal choice"]
    assert plan.steps[0].state == "blocked"


def test_a_declined_question_returns_only_with_another_plan(team, trip):
    plan = team.zs.plan(trip(SEAT))
    team.zs.reject(team.zs.inbox()[0].id)
    team.zs.close_item(plan.steps[1].item)
    assert asked(team.zs) == []
    team.zs.plan(trip(SEAT, objective="Oslo trip"))
    assert asked(team.zs) == [SEAT]


def test_a_chinese_plan_is_asked_about_in_chinese(team):
    team.zs.plan({"objective": "东京出差", "steps": [{"title": "订机票", "needs": ["座位偏好"]}]})
    (card,) = team.zs.inbox()
    assert card.summary == "为了「东京出差」的「订机票」，想请问：座位偏好？"
    team.zs.answer(card.id, "靠过道")
    assert team.zs.recall("座位")[0].conclusion == "座位偏好：靠过道"
