from datetime import time

import pytest

from tests.support import at
from zhongshu import Principal
from zhongshu.state.errors import RefusedError

MINUTES = (
    "会议纪要：\n1. @张三 周三前提交测试报告\n2. @王磊 周四前把对账单发给财务\n3. @李娜 周五前完成首页设计稿"
)


def briefs(team, *times):
    """When each morning message came, and for whom."""
    team.sent.clear()
    for when in times:
        team.tick(when)
    return [(f"{action.created_at:%m-%d %H:%M}", action.to) for action in team.sent_of("digest")]


def test_one_message_on_each_working_morning_while_there_is_work(team):
    team.zs.configure(morning_brief=True)
    item = team.read_as("promise", "王磊", "我周五前交周报").outcomes[0].item
    card = team.read_as("note", "Sam", "Our rule is that we always ship on Tuesdays").cards[0]
    assert briefs(team, "03-17 08:59", "03-17 09:00") == [("03-17 09:00", "Dana")]
    assert "周报" in team.sent[0].text and card.id in team.sent[0].text
    assert briefs(team, "03-18 09:00", "03-19 09:00") == []
    team.zs.configure(digest_at="08:30")
    days = ("03-20 08:30", "03-20 18:00", "03-21 08:30", "03-22 08:30", "03-23 08:30")
    assert [when for when, _ in briefs(team, *days)] == ["03-20 08:30", "03-23 08:30"]
    assert [when for when, _ in briefs(team, "03-26 02:00", "03-26 08:00", "03-26 08:30")] == ["03-26 08:30"]

    team.zs.set_brief(False)
    briefs(team, "03-27 08:30")
    assert not any("早报" in action.text for action in team.sent)
    team.zs.set_brief(at="10:00")
    assert [when for when, _ in briefs(team, "03-27 10:00")] == ["03-27 10:00"]
    team.zs.forget(team.zs.item(item).source)
    assert not any("周报" in action.text for action in team.zs.outbox())


def test_neither_history_nor_a_reminder_brings_a_brief(team):
    team.zs.configure(morning_brief=True)
    list(team.zs.replay().feed(team.fact("Sam", "I'll send you the signed lease by Wednesday")))
    team.read_as("remind", "Dana", "remind me tomorrow at 3pm to call the bank")
    assert briefs(team, "03-17 09:00") == []
    assert [len(items) for items in (team.zs.today().new, team.zs.today().reminders)] == [1, 1]
    team.read_as("promise", "Mei", "I'll book the venue by Wednesday")
    assert len(briefs(team, "03-18 09:00")) == 1
    assert "lease" not in team.sent_of("digest")[0].text


def test_a_member_has_their_own_only_on_asking(team, week):
    sam = team.zs.acting_as(Principal(role="member", name="Sam"))
    with pytest.raises(RefusedError):
        sam.set_brief(who="Mei")
    sam.set_brief(at=time(8, 15))
    assert briefs(team, "03-19 08:15") == [("03-19 08:15", "Sam")]
    text = team.sent_of("digest")[0].text
    assert "login bug" in text and "party" in text and "venue" not in text
    assert not any("party" in action.text for action in team.zs.outbox())
    assert ("03-20 08:15", "Sam") in briefs(team, "03-20 08:15")
    team.zs.set_brief(False, who="sam")
    assert "Sam" not in dict(briefs(team, "03-23 08:15")).values()
    team.zs.set_brief(who="Mei")
    team.zs.forget_person("Mei")
    assert "Mei" not in dict(briefs(team, "03-24 09:00")).values() and team.zs.parked() == []


def test_minutes_get_a_receipt_whose_lines_can_be_struck_out(team):
    (card,) = team.say("林岚", MINUTES).cards
    assert [card.id in action.text for action in team.sent] == [True]
    with pytest.raises(RefusedError):
        team.zs.answer(card.id, "4")
    team.zs.answer(card.id, "2")
    assert {item.who for item in team.zs.items()} == {"张三", "李娜"}


def test_a_waiting_receipt_shows_who_owes_each_item_now(team):
    team.say("林岚", MINUTES)
    team.zs.reassign(next(item.id for item in team.zs.items() if item.who == "张三"), "李娜")
    (card,) = team.zs.inbox()
    assert "张三" not in card.summary and card.summary.count("李娜") == 2


@pytest.mark.parametrize(("now", "receipts"), [("03-17 10:00", 1), ("06-01 10:00", 0)])
def test_only_fresh_minutes_in_a_file_get_a_receipt(team, now, receipts):
    minutes, team.now = team.fact("林岚", MINUTES), at(now)
    list(team.zs.replay().feed(minutes))
    assert (len(team.zs.items()), len(team.zs.inbox()), team.sent) == (3, receipts, [])
    for card in team.zs.inbox():
        team.zs.approve(card.id)
    assert len(team.zs.items()) == 3
