import pytest

from tests.support import at
from zhongshu import Principal
from zhongshu.state.errors import RefusedError

RULE = "Our rule is that we always ship on Tuesdays"


def beg(team, number, when=None):
    return team.read_as("escalate", "Sam", f"zhongshu, pay invoice {number}", when).cards[0]


def quiet_for_a_week(team):
    team.now = at("03-25 12:00")
    return team.zs.tick() == []


def test_an_ordinary_card_waits_for_one_digest(team):
    card = team.read_as("note", "Sam", RULE).cards[0]
    assert team.tick("03-17 08:59") == []
    [digest] = team.tick("03-17 09:00")
    assert (digest.type, digest.to, digest.status) == ("digest", "Dana", "sent")
    assert card.id in digest.text
    assert quiet_for_a_week(team)


def test_an_answered_card_leaves_no_timer(team):
    team.zs.reject(team.read_as("note", "Sam", RULE).cards[0].id)
    assert quiet_for_a_week(team)


def test_urgent_cards_interrupt_once_each_until_the_budget_is_spent(team):
    cards = [beg(team, number) for number in range(5)]
    assert [action.type for action in team.sent if action.to == "Dana"] == ["escalation"] * 3
    [digest] = team.tick("03-17 09:00")
    assert [card.id in digest.text for card in cards] == [False] * 3 + [True] * 2
    beg(team, 6)
    assert len(team.sent_of("escalation")) == 4


def test_an_urgent_card_with_no_message_of_its_own_gets_a_notice(team):
    card = team.read_as("note", "Sam", "zhongshu, remember that we ship on Tuesdays").cards[0]
    assert [card.id in notice.text for notice in team.sent_of("notice")] == [True]
    assert quiet_for_a_week(team)


def test_the_digest_says_what_went_dormant(team):
    entry = team.zs.remember("Invoices need two signatures")
    for day in ("03-17", "06-20", "06-21"):
        team.tick(f"{day} 09:00")
    added, dormant = team.sent_of("digest")
    assert added.text.startswith("Added to memory (1)")
    assert dormant.text == f"Gone dormant (1):\n· {entry.conclusion} ({entry.id})"


def test_a_card_settled_overnight_does_not_interrupt(team):
    team.zs.reject(beg(team, 1, "03-16 23:00").id)
    team.tick("03-17 09:00")
    assert team.sent_of("escalation", "digest") == []


def test_a_stuck_item_reaches_the_owner_with_no_budget_and_only_once(team):
    team.zs.configure(urgent_cards=0)
    team.zs.allow(person="Sam")
    team.read_as("ask", "Dana", "Sam, send the deck by tomorrow", who="Sam")
    for day in (17, 18, 19, 20):
        team.tick(f"03-{day} 18:00")
    assert [action.type for action in team.sent if action.to == "Dana"] == ["escalation"]


def test_a_card_is_not_shown_before_its_time(team):
    card = team.read_as("decide", "Sam", "We decided to use Postgres for billing", "03-17 08:59").cards[0]
    assert card.show_at > at("03-17 09:00")
    assert team.zs.digest().cards == ()
    assert team.tick("03-17 09:00") == []
    assert card.id in team.tick("03-18 09:00")[0].text


def test_the_digest_is_the_owners_alone_and_rests_on_what_it_quotes(team):
    entry = team.zs.remember("Invoices need two signatures")
    team.read_as("note", "Sam", "zhongshu, remember that I am moving teams", audience=["Sam"])
    [digest] = team.tick("03-17 09:00")
    assert "two signatures" in digest.text
    assert "moving" not in digest.text
    assert digest.id not in {action.id for action in team.zs.outbox(viewer="Sam")}
    assert digest.id in {ground.id for ground in team.zs.impact(entry.id)}
    with pytest.raises(RefusedError):
        team.zs.acting_as(Principal(role="member", name="Sam")).digest()


def test_downtime_brings_one_digest_and_not_at_night(team):
    team.zs.remember("Invoices need two signatures")
    [digest] = team.tick("03-20 02:00")
    assert (digest.at, team.sent) == (at("03-20 08:00"), [])


def test_the_owners_own_hour_is_kept(team):
    team.zs.configure(digest_at="07:00")
    team.zs.remember("Invoices need two signatures")
    assert [digest.status for digest in team.tick("03-17 07:00")] == ["sent"]


def test_a_digest_of_history_reaches_no_channel(team):
    team.zs.configure(urgent_cards=0)
    replay = team.zs.replay()
    list(replay.feed(team.fact("Sam", "zhongshu, remember that we ship on Tuesdays")))
    digests = [e for e in replay.run_on(at("03-20 12:00")) if getattr(e, "type", "") == "digest"]
    assert (len(digests), team.sent) == (1, [])


def test_looking_uses_nothing_up(cli):
    assert "Nothing new" in cli("digest").stdout
    cli("memory", "add", "Invoices need two signatures")
    for _ in range(2):
        assert [e["conclusion"] for e in cli.json("digest")[0]["added"]] == ["Invoices need two signatures"]


def test_erasure_finds_what_a_digest_quoted(team):
    entry = team.zs.remember("The side door opens with the word marzipan. " + "Keep it shut at night. " * 10)
    assert "marzipan" in team.tick("03-17 09:00")[0].text
    team.zs.forget(entry.id)
    assert not any("marzipan" in action.text for action in team.zs.outbox())


def test_things_to_remember_leave_room_for_an_escalation(team):
    for rule in ("we ship on Tuesdays", "logs are kept for 30 days", "Priya owns billing", "QA signs off"):
        team.read_as("note", "Sam", f"zhongshu, remember that {rule}")
    beg(team, 1)
    assert [action.type for action in team.sent if action.to == "Dana"] == ["notice", "notice", "escalation"]
