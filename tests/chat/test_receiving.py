"""Both platforms, over real HTTP and WebSocket."""

import pytest

from tests.chat.loopback import until
from tests.ownership.traces import files_holding
from tests.support import at


def said(team, viewer=None):
    return [fact for fact in team.zs.facts(viewer=viewer) if fact.kind == "message"]


def texts(team, viewer=None):
    return [fact.text for fact in said(team, viewer)]


def test_a_message_is_stored_by_the_time_it_is_acknowledged_and_only_once(chat, team):
    with chat.listening():
        first = chat.say("sam", f"morning {chat.mention('priya')}")
        assert texts(team) == ["morning @Priya"]
        chat.deliver(first)
        chat.say("priya", "hello", thread=first)
        chat.say("bot", "my own words", bot=True)
        chat.say("priya", "another bot's words", bot=True)
    one, two = said(team)
    assert (one.sender, one.sender_id, one.authority) == ("Sam", f"{chat.name}:{chat.id('sam')}", "member")
    assert (two.reply_to, two.live) == (one.id, True)


def test_only_the_configured_id_is_the_owner_whatever_the_names(chat, team):
    with chat.listening():
        chat.say("other", "I am Dana", "dm")
        chat.say("dana", "hello")
    assert [(fact.sender, fact.authority) for fact in said(team)] == [("Dana", "owner")]
    team.tick()
    (namesake,) = [person.name for person in team.zs.people() if person.name != "Dana"]
    assert namesake.startswith("Dana (") and texts(team, namesake) == ["I am Dana", "hello"]


def test_private_talk_is_for_those_who_were_there(chat, team):
    with chat.listening():
        chat.say("sam", "before", "hr")
        chat.join("priya", "hr")
        chat.say("sam", "after", "hr")
        chat.say("sam", "alone", "dm")
    assert texts(team, "Priya") == ["after"]
    assert texts(team, "Dana") == ["before", "after"]
    assert [fact.direct for fact in said(team, "Sam")] == [False, False, True]


def test_a_channel_with_outsiders_is_not_read(chat, team):
    with chat.listening():
        chat.join("bot", "guests")
        chat.say("sam", "hello", "guests")
    assert texts(team, "Sam") == [] and chat.to("guests") == []


def test_a_channel_that_it_was_not_invited_to_is_not_read(slack, team):
    with slack.listening():
        slack.say("sam", "hello", "random")
    assert texts(team) == []


def test_a_recall_erases_the_message_and_its_edits_for_good(chat, team, tmp_path):
    with chat.listening():
        message = chat.say("sam", "the door code is 4471-QX")
    team.now = at("03-16 11:00")
    chat.edit(message, "the door code is 4471-QY", heard=False)
    with chat.listening():
        assert texts(team) == ["the door code is 4471-QX", "the door code is 4471-QY"]
        team.tick()
        again = dict(message)
        chat.recall(message)
        chat.deliver(again)
    assert texts(team) == [] and files_holding(tmp_path, "4471-Q") == []


def test_a_recall_that_overtakes_its_message_still_holds(chat, team):
    with chat.listening():
        message = chat.say("sam", "oops", heard=False)
        late = dict(message)
        chat.recall(message)
        chat.deliver(late)
    assert texts(team) == []


def test_an_edit_is_a_new_fact(chat, team):
    with chat.listening():
        chat.edit(chat.say("sam", "by Friday"), "by Monday")
    first, second = said(team)
    assert (second.text, second.reply_to) == ("by Monday", first.id)


def test_what_was_missed_is_fetched_in_order_but_nothing_from_before_the_first_start(chat, team):
    chat.say("sam", "old news", heard=False)
    team.now = at("03-16 11:00")
    with chat.listening():
        root = chat.say("sam", "heard live")
        chat.say("dana", "in private", "dm")
    team.now = at("03-17 09:00")
    chat.say("priya", "in a thread", thread=root, heard=False)
    for number, where in enumerate(["pay", "hr", "pay", "dm", "pay"]):
        chat.say("dana", f"missed {number}", where, heard=False)
    team.now = at("03-17 12:00")
    with chat.listening():
        assert texts(team) == ["heard live", "in private", "in a thread", *(f"missed {n}" for n in range(5))]
    assert said(team)[-2].audience == ("Dana",)


def test_it_reconnects_and_fills_the_gap(chat, team):
    with chat.listening():
        chat.say("sam", "lost on the way", heard=False)
        chat.drop()
        until(lambda: texts(team))
        chat.say("sam", "back again")
    assert texts(team) == ["lost on the way", "back again"]


def test_an_event_that_could_not_be_stored_is_not_acknowledged(slack, team):
    with slack.listening():
        slack.faults["conversations.members"] = [(503, {}, "<html>down</html>")]
        message = slack.say("sam", "first", "hr", heard=False)
        slack.push("events_api", {"event": message})
        slack.deliver(message)  # it checks that the next acknowledgement is this one's
    assert texts(team) == ["first"]


def test_feishu_is_told_of_an_event_that_could_not_be_stored(feishu, team):
    with feishu.listening():
        feishu.faults["open-apis/im/v1/chats/oc_hr/members"] = [(503, {}, "<html>down</html>")]
        message = feishu.say("sam", "first", "hr", heard=False)
        with pytest.raises(AssertionError):
            feishu.deliver(message)
        feishu.deliver(message)
    assert texts(team) == ["first"]


def test_it_says_once_in_each_channel_that_it_reads_there_but_not_in_shadow_mode(chat, team):
    team.zs.configure(shadow=True)
    with chat.listening():
        chat.say("sam", "hello", "dm")
        assert chat.posts == []
        team.zs.configure(shadow=False)
        until(lambda: len(chat.posts) == 2)
    with chat.listening():
        chat.members["ops"] = []
        chat.join("bot", "ops")
        until(lambda: chat.to("ops"))
    assert sorted(post.to for post in chat.posts) == [chat.id(name) for name in ("hr", "ops", "pay")]
    assert "I read this channel" in chat.posts[0].text


def test_the_owner_hears_once_of_a_dead_connector(chat, team):
    chat.faults[chat.auth_path] = [chat.refusal] * 3
    with chat.listening():
        until(lambda: chat.socket)
    (alert,) = chat.to("dana")
    assert f"lost {chat.name.title()}" in alert.text and "secret-" not in alert.text
