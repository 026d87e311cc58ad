import pytest

from tests.support import at
from zhongshu import Principal
from zhongshu.state.errors import InputError, RefusedError


def claims(team):
    return {guess.value: guess.in_force for guess in team.zs.profile("Sam").guesses}


@pytest.mark.parametrize(
    ("wish", "sent"),
    [
        ("no messages before 10 or after 5pm", "03-18 10:00"),
        ("don't ping me after 5pm", "03-18 08:00"),
        ("I don't work Tuesdays or Wednesdays", "03-19 08:00"),
        ("don't disturb me from 5pm to 7pm", "03-17 19:00"),
        ("no pings on Monday evenings", "03-17 18:00"),
        ("no pings before 11pm", "03-17 18:00"),  # with quiet hours, that would leave no time at all
    ],
)
def test_a_nudge_waits_for_the_hours_wished(team, chase, wish, sent):
    team.read_as("pref", "Sam", wish)
    nudge = chase("03-17")
    assert nudge.at == at(sent)
    assert len(team.sent_of("nudge")) == (sent == "03-17 18:00")


def test_the_hours_hold_when_the_owner_approves_later(team, chase):
    team.read_as("pref", "Lee", "don't message me before 10 or after 5pm")
    chase("03-17", who="Lee")
    team.now = at("03-18 08:30")
    team.zs.approve(team.zs.inbox()[0].id)
    assert team.sent_of("nudge") == []
    team.tick("03-18 10:00")
    assert [nudge.late for nudge in team.sent_of("nudge")] == [False]


def test_the_owner_approves_the_words_as_reworded(team, chase):
    team.read_as("pref", "Lee", "keep it short, and write to me in Chinese")
    nudge = chase("03-17", who="Lee")
    assert nudge.text.endswith("」有进展吗？")
    assert team.zs.inbox()[0].text == nudge.text


def test_a_reminder_for_a_stated_time_is_never_delayed(team):
    team.read_as("pref", "Dana", "no messages before 11, and never nudge me again, batch the rest")
    team.read_as("remind", "Dana", "remind me tomorrow at 9am to call the bank", who="Dana")
    team.tick("03-17 09:00")
    assert len(team.sent_of("reminder")) == 1


def test_muting_stops_nudges_and_never_the_escalation(team, chase):
    for name in ("Sam", "林岚"):
        team.read_as("pref", name, "never nudge me again. I don't work Thursdays")
    assert chase("03-17").status == "cancelled"
    team.tick("03-18 18:00")
    team.tick("03-19 18:00")
    assert [action.type for action in team.sent] == ["escalation"]


def test_a_muted_nudge_asks_the_owner_nothing(team, chase):
    team.read_as("pref", "Lee", "以后别催我了")
    chase("03-17", who="Lee")
    assert team.zs.inbox() == []


def test_batched_nudges_go_as_one_without_what_was_closed(team):
    team.zs.allow(person="Sam")
    team.read_as("pref", "Sam", "batch my reminders, once a day")
    goals = ("the deck", "the budget", "the notes")
    asked = [team.read_as("ask", "Dana", f"Sam, send {goal} by tomorrow", who="Sam") for goal in goals]
    team.tick("03-17 18:00")
    team.zs.close_item(asked[2].outcomes[0].item)
    team.tick("03-18 09:00")
    [batch] = [action for action in team.sent if action.to == "Sam"]
    assert [goal in batch.text for goal in goals] == [True, True, False]


def test_one_mute_silences_one_item_and_two_make_a_preference(team, chase):
    sam = team.zs.acting_as(Principal(role="member", name="Sam"))
    first = chase("03-17")
    for _ in range(3):
        sam.feedback(first.id, "muted")
    assert claims(team) == {}
    second = chase("03-18", "the slides")
    assert [nudge.id for nudge in team.sent_of("nudge")] == [first.id, second.id]
    sam.feedback(second.id, "muted")
    assert claims(team) == {"muted": True}
    assert chase("03-19", "the invoice").status == "cancelled"


def test_silence_is_inferred_and_one_ignore_means_nothing(team, chase):
    chase("03-17")
    team.tick("03-18 18:00")
    assert [(e.kind, e.inferred) for e in team.zs.profile("Sam").evidence] == [("ignored", True)]
    assert claims(team) == {}
    team.tick("03-19 18:00")
    assert claims(team) == {"batched": False}


def test_a_nudge_that_never_left_is_not_ignored(make_team):
    team = make_team(sender=None)
    team.zs.allow(person="Sam")
    team.read_as("promise", "Sam", "I'll send it tomorrow")
    for day in (17, 18, 19):
        team.tick(f"03-{day} 18:00")
    assert team.zs.profile("Sam").evidence == ()


@pytest.mark.parametrize(
    ("act", "text", "kind"),
    [
        ("done", "sent it just now", "adopted"),
        ("done", "I already sent it", "rebutted"),
        ("chat", "stop pinging me", "muted"),
        ("chat", "hm", "read"),
    ],
)
def test_an_answer_is_feedback(team, chase, act, text, kind):
    nudge = chase("03-17")
    team.read_as("chat", "Lee", text, reply_to=nudge.id)
    team.read_as(act, "Sam", text, item=nudge.item, reply_to=nudge.id)
    assert [each.kind for each in team.zs.profile("Sam").evidence] == [kind]
    assert team.zs.profile("Lee").evidence == ()


def test_repeated_rebuttals_soften_the_nudge(team, chase):
    for day in ("03-17", "03-18", "03-19"):
        nudge = chase(day, f"the part for {day}")
        team.zs.feedback(nudge.id, "rebutted")
        team.zs.close_item(nudge.item)
    assert chase("03-20").text.startswith("I may have this wrong.")


def test_feedback_is_refused_from_others_and_on_what_was_not_sent(team, chase):
    sent, unsent = chase("03-17"), chase("03-18", who="Lee")
    with pytest.raises(RefusedError, match="person concerned"):
        team.zs.acting_as(Principal(role="member", name="Lee")).feedback(sent.id, "muted")
    with pytest.raises(RefusedError, match="no message that was sent"):
        team.zs.feedback(unsent.id, "read")
    with pytest.raises(InputError, match="one of read"):
        team.zs.feedback(sent.id, "loved")


def test_colleagues_cannot_read_feedback_or_wishes_given_by_command(team, chase):
    given = [team.zs.feedback(chase("03-17").id, "muted"), team.zs.prefer("Sam", "keep it short")]
    assert not {verdict.fact for verdict in given} & {fact.id for fact in team.zs.facts(viewer="Lee")}
