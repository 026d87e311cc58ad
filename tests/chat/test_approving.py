"""Who may approve a nudge from chat, and whether they hear of it in time."""

import pytest

from tests.chat.services import PEOPLE


def promise(team, due):
    team.read_as("promise", "Sam", f"I'll send the Q3 report by {due}", sender_id="slack:USAM")


def test_a_card_that_the_digest_would_bring_too_late_comes_at_once(slack, team):
    promise(team, "Tuesday 9:30am")
    with slack.listening():
        team.tick("03-17 09:30")
        (card,) = slack.to("dana")
        assert slack.press("dana", card, "Approve")[0]
    team.tick("03-17 09:40")
    assert "Q3 report" in slack.to("sam")[0].text


def test_a_linked_deputy_is_sent_the_card_and_approves_it(slack, team):
    team.read_as("chat", "Kit", "hello")
    team.zs.link_person("Kit", "slack:UOTHER")
    team.zs.configure(deputy="kit")
    promise(team, "Tuesday")
    team.tick("03-17 18:00")
    (card,) = slack.to("other")
    with slack.listening():
        assert slack.press("other", card, "Approve")[0]
    team.tick("03-17 18:10")
    assert "Q3 report" in slack.to("sam")[0].text


@pytest.mark.parametrize("shown", ["Sammy", "slack:USAM"])
def test_someones_alias_or_id_as_a_display_name_does_not_make_you_them(slack, team, monkeypatch, shown):
    monkeypatch.setitem(PEOPLE, "other", shown)
    promise(team, "Tuesday")
    team.zs.add_alias("Sam", "Sammy")
    with slack.listening():
        for words in ("Morning", "Morning again"):
            slack.say("other", words)
            team.tick()
    senders = {fact.sender for fact in team.zs.facts() if fact.sender_id == "slack:UOTHER"}
    assert len(senders) == 1 and senders.pop().startswith(f"{shown} (")


def test_a_namesake_who_speaks_first_does_not_inherit_a_private_channel(chat, team, monkeypatch):
    monkeypatch.setitem(PEOPLE, "other", "Sam")
    with chat.listening():
        chat.say("other", "Morning")
        chat.say("dana", "Salaries are frozen", "hr")
        team.tick()
    outsider = next(fact.sender for fact in team.zs.facts() if fact.text == "Morning")
    assert [fact.text for fact in team.zs.facts(viewer=outsider) if fact.kind == "message"] == ["Morning"]
