"""A lead and her team change items by command."""

from datetime import date
from zoneinfo import ZoneInfo

import pytest

from tests.serving import served
from tests.support import Team, at
from zhongshu import Principal
from zhongshu.state.commands.items import AddItem, RenameItem
from zhongshu.state.errors import AliasTakenError, InputError, RefusedError, UnknownNameError

PEOPLE = ("Priya", "Sam", "Tom Reyes", "王磊", "张伟")


@pytest.fixture
def zs(team):
    team.zs.import_people([{"name": name} for name in PEOPLE])
    return team.zs


def add(zs, title, who=None, due="Wednesday", **more):
    return zs.run(AddItem(title, who, due, **more))


def member(zs, name):
    return zs.acting_as(Principal(role="member", name=name))


def test_names_are_picked_from_the_team(zs):
    item = add(zs, "Renew the lease", "Sam")
    for written, meant in {"me": "Dana", "老王": "王磊", "tom": "Tom Reyes", "@priya": "Priya"}.items():
        assert zs.reassign(item.id, written).who == meant
    for both in ("张伟,王磊", "张伟和老王"):
        assert zs.reassign(item.id, both).members == ("张伟", "王磊")
    for written, near in {"Pryia": ("Priya",), "王雷": ("王磊",), "zhangwei": ("张伟",), "Olga": ()}.items():
        with pytest.raises(UnknownNameError) as error:
            zs.reassign(item.id, written)
        assert error.value.candidates == near
    with pytest.raises(UnknownNameError, match="Did you mean Priya"):
        add(zs, "Book the room", "Pryia")
    assert add(zs, "Book the room", "王芳").who == "王芳"
    with pytest.raises(UnknownNameError) as error:
        zs.reassign(item.id, "小王")
    assert set(error.value.candidates) == {"王磊", "王芳"}
    assert len(zs.people()) == len(PEOPLE)
    assert zs.reassign(item.id, "Priyanka", new=True).who in [person.name for person in zs.people()]

    zs.add_alias("Sam", "Chief")
    with pytest.raises(AliasTakenError, match="Sam"):
        zs.add_alias("Priya", "chief")
    assert zs.add_alias("Priya", "chief", take=True).aliases == ("chief",)


def test_a_chase_is_one_message_a_person_and_says_what_became_of_it(team, zs, tmp_path):
    one, two, three, own = (add(zs, f"Task {n}", who) for n, who in enumerate(("Sam", "Sam", "Priya", "me")))
    results = {r.who: r for r in zs.chase((one.id, two.id, own.id))}
    assert (results["Sam"].status, results["Sam"].items) == ("sent", (one.id, two.id))
    assert results["Dana"].status == "yourself"
    assert [(sent.to, sent.text) for sent in team.sent] == [("Sam", results["Sam"].text)]
    assert zs.inbox() == [] and zs.item(one.id).next_at == one.due
    assert zs.chase((one.id,))[0].status == "chased_today"
    team.now = at("03-16 23:00")
    (late,) = zs.chase((three.id,))
    assert (late.status, late.at, len(team.sent)) == ("quiet_hours", at("03-17 08:00"), 1)

    with Team(tmp_path / "alone.db", sender=None).zs as alone:
        assert alone.chase((add(alone, "Task", "Sam").id,))[0].status == "no_channel"


def test_split_merge_and_bulk_edit_are_each_one_undo(team, zs):
    whole, other = add(zs, "Deck and budget", "Sam"), add(zs, "Slides", "Priya", None)
    parts = zs.split(whole.id, ("Deck", "Budget"))
    assert [(i.goal, i.who, i.due) for i in parts.items] == [
        (t, "Sam", whole.due) for t in ("Deck", "Budget")
    ]
    zs.undo(parts.fact)
    merged = zs.merge(other.id, (whole.id,))
    assert [(i.goal, i.due) for i in zs.items()] == [("Slides", whole.due)]
    zs.undo(merged.fact)
    edited = zs.edit_items((whole.id, other.id), who="王磊", due="Friday", pinned=True)
    assert {(i.who, i.due, i.pinned) for i in zs.items()} == {("王磊", at("03-20 18:00"), True)}
    zs.undo(edited.fact)
    assert {(i.goal, i.who, i.due) for i in zs.items()} == {(i.goal, i.who, i.due) for i in (whole, other)}

    zs.close_item(other.id)
    with pytest.raises(RefusedError):
        zs.edit_items((whole.id, other.id), state="done")
    assert zs.item(whole.id).is_open and zs.reopen(other.id, "Friday").next_at == at("03-20 18:00")

    maybe, not_really = (
        team.read_as("promise", "Sam", text, confidence=0.5).outcomes[0].item
        for text in ("might do the audit", "could look at the logs")
    )
    assert (zs.take(maybe).state, zs.dismiss(not_really).state) == ("requested", "dismissed")
    with pytest.raises(RefusedError):
        zs.dismiss(maybe)


def test_a_member_manages_their_own_items_and_no_others(team, zs):
    sam, priya, item = member(zs, "Sam"), member(zs, "Priya"), add(zs, "Renew the lease", "Sam")
    for refused in (
        lambda: priya.close_item(item.id),
        lambda: priya.run(RenameItem(item.id, "x")),
        lambda: priya.reassign(item.id, "me"),
        lambda: priya.chase((item.id,)),
        lambda: priya.go_on_leave("Friday", "Sam"),
        lambda: add(priya, "Do my work", "Sam"),
    ):
        with pytest.raises(RefusedError):
            refused()
    own = add(sam, "Tidy up")
    sam.reschedule(own.id, "Friday")
    assert (own.who, team.sent) == ("Sam", [])
    sam.reschedule(item.id, "Friday")
    sam.close_item(item.id, "cancelled")
    sam.reopen(item.id)
    assert sam.block(item.id, "no keys").latest == "no keys" and sam.unblock(item.id).state == "underway"
    assert sam.reassign(item.id, "Priya").who == "Priya"
    assert [(sent.to, "lease" in sent.text) for sent in team.sent] == [("Dana", True)] * 3

    asked = team.read_as("ask", "Priya", "Sam, send the logs by Friday", who="Sam").outcomes[0].item
    assert priya.chase((asked,))[0].status == "awaiting_approval"
    assert priya.close_item(asked, "cancelled").state == "cancelled" and zs.inbox() == []


def test_a_group_task_chases_only_those_who_have_not_done_it(team, zs):
    item = add(zs, "Fill in the survey", "Sam, Priya, 王磊")
    team.say("Sam", "survey done")
    team.read_as("done", "张伟", "done", item=item.id)
    assert zs.roll_call(item.id).pending == ("Priya", "王磊")
    team.tick("03-18 18:01")
    (card,) = zs.inbox()
    member(zs, "王磊").close_item(item.id)
    zs.approve(card.id)
    assert [sent.to for sent in team.sent_of("nudge")] == ["Priya"]
    team.read_as("done", "Priya", "done too", item=item.id)
    assert zs.item(item.id).state == "done"
    assert set(zs.roll_call(add(zs, "Timesheets", "everyone", "Friday").id).pending) == set(PEOPLE)


def test_a_group_tasks_card_keeps_up_with_the_roll_call(team, zs):
    item = add(zs, "Fill in the survey", "Sam, Priya, 王磊")
    zs.tick_off(item.id, "Sam")
    team.tick("03-18 18:01")
    zs.tick_off(item.id, "Priya")
    zs.tick_off(item.id, "Sam", False)
    (card,) = zs.inbox()
    assert "Sam" in card.summary and "Priya" not in card.summary
    zs.approve(card.id)
    assert sorted(sent.to for sent in team.sent_of("nudge")) == ["Sam", "王磊"]


def test_nobody_is_chased_while_they_wait_on_another(team, zs):
    api, page, docs = add(zs, "API", "Sam", "next Friday"), add(zs, "Page", "Priya"), add(zs, "Docs", "王磊")
    zs.depend(page.id, api.id)
    zs.depend(docs.id, page.id)
    for first in (docs, api):
        with pytest.raises(RefusedError, match="wait on each other"):
            zs.depend(api.id, first.id)
    assert team.tick("03-20 19:00") == [] and zs.chase((page.id,))[0].status == "waits_on_another"
    team.read_as("done", "Sam", "the API is live", item=api.id)
    team.tick()
    assert [sent.item for sent in team.sent if sent.to != "Dana"] == [page.id]
    assert (zs.item(page.id).state, zs.item(docs.id).state) == ("underway", "blocked")


def test_leave_hands_items_over_when_it_begins_and_back_when_it_ends(team, zs):
    soon, later = add(zs, "对账", "张伟", "Tuesday"), add(zs, "上线", "张伟", "next Friday")
    team.say("Sam", "明天请假一天，王磊也不在")
    team.say("张伟", "我周四周五休假 事情交给王磊")
    assert [leave.cover for leave in zs.profile("Sam").work_state.leaves] == [None]
    assert [(a.type, a.to) for a in team.tick("03-17 18:01") if a.item == soon.id] == [("nudge", "张伟")]
    team.tick("03-19 09:00")
    assert {item.who for item in zs.items()} == {"王磊"}
    zs.close_item(soon.id)
    team.tick("03-21 09:00")
    assert [(item.id, item.who) for item in zs.items()] == [(later.id, "张伟")]

    away = zs.go_on_leave("Wednesday", "张伟", cover="老王")
    assert (away.state, away.until, [i.who for i in away.items]) == ("away", date(2026, 3, 25), ["王磊"])
    assert zs.go_on_leave("2026-04-10", "张伟", "2026-04-08").state == "planned"
    assert zs.chase((add(zs, "周报", "张伟").id,))[0].status == "away"
    assert [item.who for item in member(zs, "张伟").end_leave().items] == ["张伟"]
    with pytest.raises(InputError):
        zs.go_on_leave("2026-04-01", "Sam", "2026-04-08")
    planned = zs.go_on_leave("2026-03-24", "张伟", "2026-03-23", "Priya")
    team.tick("03-23 09:00")
    assert zs.item(later.id).who == "Priya"
    zs.undo(planned.fact)
    assert zs.item(later.id).who == "张伟"


def test_a_heads_up_comes_before_the_deadline(team, zs):
    one, other = add(zs, "Audit", "Sam"), add(zs, "Budget", "Priya", "next Monday")
    zs.heads_up(one.id, 3)
    assert [item.next_at for item in zs.heads_up_for_all().items] == [at("03-20 18:00")]
    team.tick("03-18 15:00")
    assert [(sent.to, sent.item) for sent in team.sent] == [("Sam", one.id)]
    assert zs.item(one.id).next_at == one.due and zs.item(other.id).next_action == "heads_up"
    assert add(zs, "Plan", "Sam", "Friday").next_at == at("03-19 18:00")


def test_an_escalation_takes_its_real_choices_and_leaves_no_card(team, zs):
    answers = ("早就好了", "we don't need that any more", "chase him again", "give her till next Friday")
    ids = [
        team.read_as("ask", "Priya", f"Sam, do job {n} by Tuesday", who="Sam").outcomes[0].item
        for n in range(4)
    ]
    for day in (17, 18, 19):
        team.tick(f"03-{day} 18:30")
    cards = {card.item: card for card in zs.inbox()}
    assert len(zs.inbox()) == len(ids)
    first = cards[ids[0]].id
    assert [choice.name for choice in zs.choices(first)] == ["done", "drop", "again", "new_date"]
    for unclear in (lambda: zs.approve(first), lambda: zs.answer(first, "还没弄完呢")):
        with pytest.raises(RefusedError, match="done, drop, again"):
            unclear()
    for item, words in zip(ids, answers, strict=True):
        zs.answer(cards[item].id, words)
    assert [zs.item(item).state for item in ids] == ["done", "cancelled", "chased", "requested"]
    assert zs.item(ids[3]).due == at("03-27 18:00") and zs.inbox() == []
    assert [sent.to for sent in team.sent_of("report", "nudge")] == ["Priya", "Priya", "Sam"]


def test_a_day_is_the_same_day_in_both_zones_and_a_correction_keeps_the_debtor(team, zs):
    there = ZoneInfo("America/Los_Angeles")
    said = team.read_as(
        "ask", "Priya", "Sam, send the deck by Friday", who="Sam", at=team.now.astimezone(there)
    )
    moved = zs.reschedule(said.outcomes[0].item, "next Tuesday")
    assert {moved.due.astimezone(zone).day for zone in (there, team.now.tzinfo)} == {24}
    assert f"{moved.next_at.astimezone(there):%d %H}" == "24 18"
    zs.correct(said.fact, "promise")
    assert [item.who for item in zs.items()] == ["Sam"]


def test_a_wish_is_acted_on_or_refused(team, zs):
    zs.prefer("Sam", "He doesn't work Fridays")
    with pytest.raises(RefusedError):
        zs.prefer("Sam", "He likes cats")
    item = add(zs, "Audit", "Sam")
    team.now = at("03-20 10:00")
    (result,) = zs.chase((item.id,))
    assert result.status == "waiting" and result.at.date() > date(2026, 3, 20)


def test_http_has_them(zs):
    one, two = add(zs, "Audit", "Sam"), add(zs, "Budget", "Sam")
    with served(zs) as web:
        post = web.owner.post
        assert post("/api/items/chase", json={"ids": [one.id, two.id]}).json()[0]["status"] == "sent"
        assert post(f"/api/items/{one.id}/reassign", json={"who": "Pryia"}).status_code == 422
        assert post("/api/items/edit", json={"ids": []}).status_code == 422
        away = post("/api/leaves", json={"who": "Sam", "until": "Friday", "cover": "Priya"}).json()
        assert [item["who"] for item in away["items"]] == ["Priya", "Priya"]


def test_the_command_line_has_them(cli):
    one, two = (cli.json("add", title, "--who", "Sam", "--due", "in 5 days")[0]["item"] for title in "AB")
    assert "Sam" in cli("chase", one, two).output
    assert "Priya" in cli("leave", "Sam", "--until", "in 3 days", "--cover", "Priya", "--new").output
    assert len(cli.json("back", "Sam")[0]["items"]) == 2
    cli("edit", one, two, "--who", "Sam,Priya")
    assert cli.json("roll", one, "--done", "Sam")[0]["pending"] == ["Priya"]
    cli("heads-up", "--all")
    assert "undo" in cli("merge", one, two).output
