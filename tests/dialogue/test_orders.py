"""Orders in conversation: what they point at, when they ask back, and who may give them."""

from datetime import timedelta

import pytest
from langchain_core.messages import AIMessage, ToolMessage

from tests.dialogue.marked import Talk
from tests.support import ScriptedModel
from zhongshu.state.commands.items import AddItem
from zhongshu.state.people import WorkState


def test_references_by_fragment_typo_sound_owner_place_and_pronoun(talk, item):
    reply = talk("<move>push {ref|the cert one} {when|by a week}")
    assert item("cert").due.day == 26
    assert "19 Mar" in reply and "26 Mar" in reply and "it_" not in reply
    talk("<pin>pin {ref|it}")
    talk("<reassign>{ref|the adit} goes to {to|Omar}")
    assert "设计稿" in talk("<drop>{who|老王}那个{ref|设计搞}不用跟了")
    assert (item("cert").pinned, item("audit").who, item("mockups").state) == (True, "Omar", "cancelled")
    assert "2. " in talk("<q_open>what does {who|Omar} owe")
    talk("<close>close {ref|the second}")
    assert (item("quote").is_open, item("audit").state) == (True, "done")


def test_two_fits_change_nothing_until_answered_even_after_a_restart(talk, item, make_team, monkeypatch):
    reply = talk("<close>{who|Sam}'s {ref|one} is done")
    assert "certificate" in reply and "audit" in reply
    assert item("cert").is_open and item("audit").is_open
    assert "audit" not in talk("<fragment>{ref|the second one}", "Omar")
    restarted = make_team()
    restarted.now = talk.team.now
    Talk(restarted, monkeypatch)("<fragment>{ref|the second one}")
    assert (item("cert").is_open, item("audit").state) == (True, "done")


def test_a_doubt_is_asked_about_and_only_a_timely_yes_acts(talk, team, item):
    unsure = {"close": 0.5, "q_status": 0.4}
    assert "certificate" in talk("<close>{ref|cert} done", **unsure)
    team.now += timedelta(hours=3)
    talk("<yes>yes")
    talk("<close>{ref|the tax audit} is done")
    talk("<pin>pin {ref|the quote}")
    talk("<yes>yes")
    talk("<chat>don't close the access audit, it is not done")
    assert "payroll" in talk("<close>{ref|payroll} is done")
    assert item("cert").is_open and item("audit").is_open and item("quote").pinned
    talk("<close>{ref|cert} done", **unsure)
    talk("<yes>yes")
    assert item("cert").state == "done"


def test_several_orders_see_each_other_and_are_undone_together(talk, item):
    talk("<pin>pin {ref|the quote}")
    reply = talk(
        "<reassign>give {ref|all} of {who|Sam}'s to {to|Omar} <move>and move {ref|both} {when|to the 30th}"
    )
    assert all(word in reply for word in ("certificate", "audit", "Sam", "Omar", "30 Mar"))
    talk("<thanks>thanks")
    talk("<undo>undo")
    assert (item("cert").who, item("audit").due.day, item("quote").pinned) == ("Sam", 20, True)
    talk("<redo>redo")
    assert (item("cert").who, item("audit").due.day) == ("Omar", 30)
    talk("<undo>undo")
    talk("<undo>undo")
    assert (item("cert").who, item("quote").pinned) == ("Sam", False)


def test_a_member_changes_only_their_own_and_a_channel_hears_nothing_private(talk, team, item):
    talk("<move>move {ref|the audit} {when|to the 30th}", "Sam")
    talk("<reassign>give {ref|the quote} to {to|me}", "Sam")
    assert (item("audit").due.day, item("quote").who) == (30, "Omar")
    talk("<add>todo: {text|draft the layoff plan}")
    talk("<remind>remind me {when|at 5pm} to {text|call the lawyer}")
    for marked in ("<q_open>what's open", "<q_status>is {ref|the plan} done", "<q_reminders>my reminders"):
        reply = talk(marked, channel="general")
        assert "layoff" not in reply and "lawyer" not in reply


def test_chasing_and_approving_what_was_shown(talk, team, item):
    talk("<chase>chase {ref|everything overdue}")
    assert [nudge.to for nudge in team.sent_of("nudge")] == ["Omar"]
    assert "the demo moved" in talk("<relay>tell {who|Sam} {text|the demo moved}")
    assert team.sent_of("relay") == []
    talk("<yes>go ahead")
    assert [relay.to for relay in team.sent_of("relay")] == ["Sam"]


def test_a_reminder_is_completed_moved_and_stopped(talk, team):
    talk("<remind>remind me {when|every day at 4pm} to {text|check the queue}")
    talk("<remind>提醒我{text|续签合同}")
    assert "10:00" in talk("<fragment>{when|下周二上午十点}")
    assert "17:00" in talk("<move>change {ref|the queue} to {when|5pm}")
    assert [(one.text, one.next[0].hour) for one in team.zs.reminders()] == [
        ("check the queue", 17),
        ("续签合同", 10),
    ]
    talk("<stop_reminder>cancel the {ref|queue} reminder")
    assert [one.text for one in team.zs.reminders()] == ["续签合同"]


def test_an_erased_turn_takes_its_question_along(talk, team):
    talk("<remind>remind me to {text|call the divorce lawyer}")
    team.zs.forget(talk.verdict.fact)
    assert "divorce" not in talk("<fragment>{when|at 5pm}")
    assert team.zs.reminders() == []


def test_each_question_gets_only_its_own_answer(talk, item):
    talk("<close>{ref|the audit} is done")
    words = ("quote", "certificate", "audit", "设计稿")
    for marked, expected in {
        "<q_overdue>what's late": ["quote"],
        "<q_open>what is due {when|this week}": ["quote", "certificate"],
        "<fragment>and {when|next week}?": ["设计稿"],
        "<q_open>{when|明天}有什么到期": ["certificate"],
        "<q_done>what did we finish {when|this week}": ["audit"],
        "<q_done>{when|上周}完成了什么": [],
        "<q_status>is {ref|the cert} done?": ["certificate"],
    }.items():
        reply = talk(marked)
        assert [word for word in words if word in reply] == expected, marked


def test_a_model_takes_a_reference_that_fits_nothing_under_the_speakers_role(make_team, monkeypatch):
    def script(messages):
        if "REQUEST" not in messages[1].text:
            return "no reading"
        if isinstance(messages[-1], ToolMessage):
            return messages[-1].text[:8]
        args = {"ids": [lease.id], "state": "done"}
        return AIMessage("", tool_calls=[{"name": "item_edit", "args": args, "id": "1"}])

    team = make_team(model=ScriptedModel(script=script))
    talk, lease = Talk(team, monkeypatch), team.zs.run(AddItem("Sign the lease"))
    assert "Not done" in talk("<close>{ref|the xyzzy} is done", "Sam")
    talk("<q_status>is {ref|the xyzzy} done")
    assert team.zs.item(lease.id).is_open
    assert "Sign the lease" in talk("<close>{ref|the xyzzy} is done")
    assert team.zs.item(lease.id).state == "done"


def test_through_the_real_reader(team, item):
    for text in ("hello", "what is overdue?", "the gateway certificate is done, close it", "谢谢"):
        assert [action.type for action in team.zs.say(text).actions if action.to == "Dana"] == ["reply"]
    assert item("cert").state == "done"


def test_chasing_one_member_of_a_group_task_spares_the_others(talk, team, item):
    team.zs.run(AddItem("Hand in a suggestion", who="Sam, Priya, Noor", new=True))
    talk("<chase>chase {who|Priya}")
    assert [action.to for action in team.zs.outbox() if action.type == "nudge"] == ["Priya"]


def test_with_no_channel_the_reply_says_that_nothing_will_arrive(make_team, monkeypatch):
    team = make_team(sender=None)
    team.read_as("promise", "Sam", "I'll send the deck by Friday")
    assert "nothing will reach Sam" in Talk(team, monkeypatch)("<chase>chase {who|Sam}")


def test_an_exception_is_left_out(talk, team, item):
    talk.mark("<reassign>give {ref|all} of {who|Sam}'s to {to|Omar}")
    talk("give all of Sam's except the audit to Omar")
    assert (item("cert").who, item("audit").who) == ("Omar", "Sam")
    talk.mark("<q_open>还有哪些没完成")
    assert "设计稿" not in (reply := talk("除了王磊的，还有哪些没完成")) and "audit" in reply
    talk.mark("<close>close {ref|all} of {who|Omar}'s")
    assert "changed nothing" in talk("close all of Omar's apart from the zeppelin") and item("cert").is_open


def test_a_negated_close_is_asked_about(talk, item):
    talk("<close>I haven't finished {ref|the audit}, don't mark it done", "Sam")
    assert item("audit").is_open


def test_a_move_keeps_its_direction_and_a_corrected_weekday_its_week(talk, item):
    talk("<move>pull {ref|the audit} in {when|by one day}")
    assert item("audit").due.day == 19
    talk("<move>move {ref|the audit} {when|to next Tuesday}")
    talk("<fragment>make that {when|Friday}")
    assert item("audit").due.day == 27


def test_a_warning_for_oneself_is_a_reminder_and_goes_to_nobody_else(talk, team, item):
    talk("<heads_up>{ref|设计稿}到期{lead|前两天}提醒我")
    assert [(one.to, "设计稿" in one.text) for one in team.tick("03-25 18:01") if one.type == "reminder"] == [
        ("Dana", True)
    ]
    assert item("mockups").heads_up is None


def test_a_reason_given_in_private_stays_off_a_shared_item(talk, team, item):
    talk("<blocked>{ref|the audit} is stuck on {text|my Quuxville visa}", "Sam")
    assert item("audit").state == "blocked"
    assert "Quuxville" not in talk("<q_blocked>who is blocked?", "Omar") + repr(team.zs.items(viewer="Omar"))


def test_a_name_after_the_task_gets_no_reminder(talk, team, item):
    talk(
        "<remind>remind {who|Sam} {when|tomorrow at 10} to {text|sign the letter}, {who|Omar} wants it today"
    )
    assert [one.who for one in team.zs.items() if one.act == "remind"] == ["Sam"]


def test_redo_never_reaches_past_the_last_undo(talk, team, item):
    talk("<close>close {ref|the cert}")
    talk("<undo>undo")
    talk("<relay>tell {who|Omar} {text|the meeting moved}")
    talk("<undo>undo")
    talk("<redo>redo")
    assert item("cert").is_open


@pytest.mark.parametrize(
    ("words", "first"), [("next Monday", 23), ("tomorrow", 19), ("until Monday", 18), ("周五请假一天", 20)]
)
def test_a_day_off_starts_on_that_day(talk, team, item, words, first):
    talk(f"<leave>{{who|Omar}} is off {{when|{words}}}")
    with team.zs.engine.env.store.read("default") as tx:
        states = tx.find(WorkState)
    assert [leave.first.day for state in states for leave in state.booked] == [first]


def test_todays_weekday_is_next_weeks_and_a_privately_added_task_is_its_debtors_to_close(talk, team, item):
    talk("<move>Sam can have {when|until Wednesday} for {ref|the audit}")
    assert item("audit").due.day == 25
    assert "Only you and Omar" in talk("<add>add a task for {who|Omar}: {text|renew the licence}")
    assert "done" in talk("<close>{ref|the licence} is done", "Omar")


def test_a_days_leave_hands_work_back_and_withdraws_the_word_of_it(talk, team, item):
    talk("<leave>{who|Sam} is off {when|today}, {to|Omar} covers")
    assert item("audit").who == "Omar" and any("Omar" in card.summary for card in team.zs.inbox())
    team.tick("03-19 09:30")
    assert item("audit").who == "Sam"
    assert not any(
        card.summary.startswith("Send to Omar") and "audit" in card.text for card in team.zs.inbox()
    )


def test_a_task_for_everyone_is_on_each_persons_list(talk, team, item):
    team.read_as("everyone", "Dana", "everyone, fill in the survey by Friday")
    assert "survey" in talk("<q_open>what does {who|Omar} owe?")


def test_someone_who_is_only_mentioned_in_a_private_task_never_sees_it(talk, team, item):
    talk("<add>add a task for {who|Omar}: {text|prepare the Quuxville letter} for {who|Sam}")
    talk("<add>add a task: {text|write the Quuxville warning} for {who|Sam}")
    assert [one.who for one in team.zs.items() if "letter" in one.goal] == ["Omar"]
    assert "Quuxville" not in repr(team.zs.items(viewer="Sam"))


@pytest.mark.parametrize(
    "said",
    [
        "<work>I'll be late, <relay>but please don't tell {who|Dana} that {text|I'm pregnant}",
        "<relay>周四吧，不过别告诉{who|Dana}{text|我在面试}",
        "I'll be late, but please don't tell Dana that I'm moving to Quuxville",
        "千万不要跟Dana说我要离职",
    ],
)
def test_what_is_not_to_be_told_is_not(talk, team, item, said):
    talk(said, "Sam")
    talk("<yes>yes", "Sam")
    assert [action.text for action in team.sent if action.to != "Sam"] == []


def test_a_date_and_an_exception_both_narrow_an_order(talk, team, item):
    talk("<move>{due|这周}到期的{ref|都}改到{when|下周一}，{but|gateway certificate}不动")
    assert [item(name).due.day for name in ("cert", "audit", "mockups")] == [19, 23, 27]
    talk("<chase>nudge {ref|everyone} due {due|next week}, not {but|sams}")
    assert sorted(nudge.to for nudge in team.sent_of("nudge")) == ["Omar", "王磊"]


def test_both_reaches_back_over_two_turns(talk, item):
    talk("<move>push {ref|the cert} to {when|March 24}")
    talk("<move>push {ref|the audit} to {when|March 25}")
    talk("<reassign>give {ref|both} to {to|Omar}")
    assert item("cert").who == item("audit").who == "Omar"


def test_a_pronoun_is_whom_the_turn_named_and_a_refusal_stops_what_leans_on_it(talk, item):
    talk("<move>push {ref|the quote} to {when|March 24}")
    talk("<close>{who|Sam} is through, <reassign>give {who|his} to {to|王磊}")
    assert "left this undone" in talk("<no>never mind")
    assert (item("quote").who, item("cert").who) == ("Omar", "Sam")
    talk("<chat>Sam is leaving, <reassign>give {who|his} {ref|stuff} to {to|王磊}")
    assert (item("quote").who, item("cert").who) == ("Omar", "王磊")


@pytest.mark.parametrize(
    ("when", "day"), [("this week", 23), ("until Friday", 20), ("到周五", 20), ("tomorrow", 20)]
)
def test_a_reminder_pauses_for_the_whole_span(talk, team, item, when, day):
    team.zs.remind("every day at 8am", "check the gas")
    talk(f"<skip_reminder>pause {{ref|the gas}} reminder {{when|{when}}}")
    assert team.zs.reminders()[0].next[0].day == day


def test_who_has_most(talk, item):
    assert talk("<q_load>who is busiest").splitlines()[:2] == ["Sam: 2 open", "Omar: 1 open, 1 overdue"]
