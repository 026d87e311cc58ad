import pytest

from tests.support import at, types


def test_an_entry_goes_dormant_after_90_unused_days(team, held):
    idle = team.zs.remember("The offsite is in Lisbon")
    team.zs.remember("Invoices go to finance")
    team.now = at("05-01 10:00")
    team.zs.recall("invoices")
    team.tick("06-13 10:00")
    assert len(held()) == 2
    team.tick("06-15 10:00")
    assert (held(), held(state="dormant")) == (["Invoices go to finance"], [idle.conclusion])
    team.zs.renew_entry(idle.id)
    team.tick("08-01 10:00")
    assert held() == [idle.conclusion]


@pytest.fixture
def expired(team, waiting):
    entry = team.zs.remember("The spring discount is 15%", expires_at="2026-03-31")
    team.tick("03-31 12:00")
    assert waiting() == []
    team.tick("04-01 12:00")
    team.tick("04-02 12:00")
    [card] = waiting()
    assert team.zs.entry(entry.id).state == "active"
    return card


def test_an_expired_entry_is_renewed_for_as_long_again(team, expired, waiting):
    team.zs.approve(expired.id)
    team.tick("04-17 10:00")
    assert waiting() == []
    team.tick("04-19 10:00")
    assert len(waiting()) == 1


def test_an_expired_entry_is_updated(team, expired, held):
    team.zs.answer(expired.id, "The spring discount is 10%")
    assert held() == ["The spring discount is 10%"]


def test_an_expired_entry_is_archived(team, expired, held):
    team.zs.reject(expired.id)
    assert (held(), held(state="outdated")) == ([], ["The spring discount is 15%"])


def test_renewing_directly_withdraws_the_card(team, expired, waiting):
    assert team.zs.renew_entry(expired.subject, until="2026-06-01").expires_at.month == 6
    assert waiting() == []


def test_the_words_can_give_the_expiry(team):
    assert (
        team.zs.remember("The discount is valid until April 30").expires_at.date().isoformat() == "2026-04-30"
    )
    assert team.zs.remember("The office is open until 6pm").expires_at is None


def test_talk_that_meets_an_expiry_condition_asks(team, waiting):
    team.zs.remember("首次接触不直接报价", expiry_condition="定价策略调整时")
    team.read_as("chat", "张三", "定价策略已经调整了")
    team.tick("03-17 10:00")
    assert "定价策略调整时" in waiting()[0].summary


@pytest.mark.parametrize(
    ("rule", "deed", "asks"),
    [
        ("Never deploy on Fridays", "I deployed the fix today", True),
        ("Never deploy on Fridays", "I deployed the fix on Wednesday", False),
        ("Never deploy on Fridays", "I had lunch with Ana today", False),
        ("We ship on Tuesdays", "Just shipped the new checkout", True),
        ("合并前必须跑冒烟测试", "这次没跑冒烟测试，直接合并了", True),
        ("合并前必须跑冒烟测试", "冒烟测试还在跑，晚点再看", False),
    ],
)
def test_the_scan_asks_about_a_departure_from_a_rule(team, waiting, rule, deed, asks):
    team.zs.remember(rule)
    team.read_as("chat", "Sam", deed, "03-20 15:00")
    team.tick("03-21 10:00")
    assert [deed in card.summary for card in waiting()] == [True] * asks


def test_a_departure_that_is_waved_away_keeps_the_rule_and_is_not_asked_again(team, waiting, held):
    team.zs.remember("Never deploy on Fridays")
    team.read_as("chat", "Sam", "I deployed the fix today", "03-20 15:00")
    team.tick("03-21 10:00")
    team.zs.reject(waiting()[0].id)
    team.read_as("chat", "Sam", "I deployed another today", "03-27 15:00")
    team.tick("03-28 10:00")
    assert (waiting(), held()) == ([], ["Never deploy on Fridays"])


def test_a_new_topic_brings_the_owner_one_private_offer(team):
    entry = team.zs.remember("Never quote a price on the first call with a customer")
    topic = "Let's plan the first call with the new customer and what price to quote"
    team.read_as("chat", "Sam", topic, "03-17 10:00", channel="sales")
    team.read_as("chat", "Dana", "The printer on the second floor is jammed", channel="office")
    said = team.read_as("chat", "Dana", topic, "03-18 10:00", channel="sales")
    team.read_as("chat", "Dana", topic, "03-19 10:00", channel="sales")
    [offer] = team.sent_of("notice")
    assert (offer.to, offer.channel, offer.audience) == ("Dana", None, ("Dana",))
    assert entry.conclusion in offer.text
    assert types(said) == ["session_update"]


def test_a_dormant_entry_that_is_said_again_wakes_once_confirmed(team, waiting):
    entry = team.zs.remember("We ship on Tuesdays")
    team.tick("07-01 10:00")
    team.read_as("note", "Sam", "We ship every Tuesday")
    team.zs.approve(waiting()[0].id)
    assert [(e.id, e.state) for e in team.zs.entries(state=None)] == [(entry.id, "active")]
