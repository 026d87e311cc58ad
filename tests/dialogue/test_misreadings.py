"""A reading that is cut, tagged or ranked wrongly is mended from what exists, or asked about."""

import pytest

from tests.dialogue.marked import Talk
from tests.support import ScriptedModel
from zhongshu.state.commands.team import DependOn
from zhongshu.state.errors import RefusedError


def test_two_orders_read_as_one_keep_their_own_arguments(talk, item):
    talk.mark("<close>close {ref|the cert}")
    talk.mark("<move>and push {ref|the audit} {when|to the 30th}")
    talk("<move>close {ref|the cert} and push {ref|the audit} {when|to the 30th}")
    assert (item("cert").state, item("cert").due.day, item("audit").due.day) == ("done", 19, 30)
    talk("<move>move {ref|the quote} {when|to the 24th} and {ref|the audit} {when|to the 25th}")
    assert (item("quote").due.day, item("audit").due.day) == (24, 25)


def test_a_tag_that_clips_a_date_or_a_name_is_widened_or_trimmed(talk, item):
    talk("<move>{ref|设计稿}改下{when|周四}")
    assert item("mockups").due.day == 26
    reply = talk("<q_open>{who|我还}有什么没做", "王磊")
    assert "设计稿" in reply and "audit" not in reply
    reply = talk("<q_open>what do I owe", "Omar")
    assert "quote" in reply and "audit" not in reply


@pytest.mark.parametrize(
    "turns",
    [
        ["<reassign>{ref|the audit} is not {to|Sam}'s but {to|Omar}'s"],
        ["<q_status>who has {ref|the audit}", "<reassign>give it to {who|Omar}"],
        ["<reassign>give {ref|the audit} to {to|王磊}", "<no>no wait, {who|Omar}"],
        ["<reassign>give {ref|the audit} to {to|somebody}", "<fragment>{who|Omar}"],
    ],
)
def test_who_takes_an_item_over(talk, item, turns):
    for turn in turns:
        talk(turn)
    assert (item("audit").who, item("quote").who, item("cert").who) == ("Omar", "Omar", "Sam")


def test_an_order_is_repeated_for_another_item_or_moved_to_it(talk, item):
    talk("<close>close {ref|the cert}")
    assert "audit" in talk("<fragment>I meant {ref|the audit}")
    assert (item("cert").is_open, item("audit").is_open) == (False, True)
    talk("<yes>yes")
    assert (item("cert").is_open, item("audit").is_open) == (True, False)
    talk("<pin>pin {ref|the cert}")
    talk("<undo>oops, <fragment>I meant {ref|the quote}")
    assert (item("cert").pinned, item("quote").pinned) == (False, True)
    talk("<fragment>{ref|the cert} too")
    assert (item("cert").pinned, item("quote").pinned) == (True, True)


def test_a_rival_intent_wins_when_only_it_fits_and_a_doubt_closes_nothing(talk, item):
    talk("<change>change {ref|the audit} {when|to the 30th}", change=0.5, move=0.45)
    assert item("audit").due.day == 30
    talk("<close>{ref|the cert} is nearly there", close=0.62, work=0.33)
    talk("<drop>{ref|设计稿}要不要取消呢", drop=0.8, q_status=0.07)
    assert item("cert").is_open and item("mockups").is_open


def test_all_straight_after_a_list_means_those_listed(talk, team, item):
    talk("<q_overdue>有哪些逾期的")
    reply = talk("<chase>{ref|都}催一下")
    assert "Omar" in reply and "Sam" not in reply


def test_a_name_inside_a_reminder_is_not_whom_it_is_for_and_cancel_that_takes_it_back(talk, team, item):
    reply = talk("<remind>remind me {when|at 4pm} to {text|tell} {who|Omar} that {text|we deploy today}")
    assert "remind you" in reply and "tell Omar that we deploy today" in reply
    talk("<no>cancel {ref|that}")
    assert "deploy" not in talk("<q_reminders>my reminders")


def test_what_is_not_understood_is_said_so_or_left_to_the_model(talk, make_team, monkeypatch):
    vague = {"thanks": 0.2, "chase": 0.15, "hello": 0.1}
    reply = talk("<thanks>blorp", **vague)
    assert "didn't understand" in reply and "chase" in reply
    team = make_team(model=ScriptedModel(script=lambda messages: "Which blorp?"))
    assert "Which blorp?" in Talk(team, monkeypatch)("<thanks>blorp blorp", **vague)


def test_a_title_that_is_tagged_as_a_time_or_a_name_still_finds_its_item(talk, team, item):
    team.read_as("promise", "王磊", "周五前交8D报告")
    assert "8D" in (reply := talk("<q_status>{when|8D}交了没")) and "设计稿" not in reply
    talk("<close>{who|8D王磊}做完了")
    assert [one.goal for one in team.zs.items() if one.who == "王磊"] == [item("mockups").goal]


def test_a_card_that_is_rejected_in_the_same_breath_is_not_approved(team, talk, item):
    talk("<remember>remember that {text|the staging box is called atlas}")
    talk("<relay>tell {who|Omar} {text|the kickoff moved}")
    talk("<q_inbox>anything to approve?")
    talk.mark("<approve>approve {ref|the first}")
    talk.mark("<reject>reject {ref|the message} to {who|Omar}")
    talk("<approve>approve {ref|the first}, reject {ref|the message} to {who|Omar}")
    assert team.zs.inbox() == [] and team.sent_of("relay") == [] and len(team.zs.recall("staging box")) == 1


def test_forgetting_spares_what_was_approved_in_the_same_turn(team, talk):
    talk("<remember>remember that {text|demos are on Thursdays}")
    talk("<remember>remember that {text|the staging box is called atlas}")
    talk("<q_inbox>anything to approve?")
    talk("<approve>approve {ref|both}")
    talk("<forget>forget {ref|the demos}")
    talk("<yes>yes")
    reply = talk("<q_memory>what do you remember")
    assert "atlas" in reply and "Thursdays" not in reply
    assert not any("Thursdays" in action.text for action in team.zs.outbox())


def test_an_exception_that_names_no_item_is_asked_about(talk, item):
    assert "Say yes" in talk("<close>{ref|audit} done except for {but|the appendix}")
    assert item("audit").is_open


def test_a_time_in_a_clause_of_its_own_keeps_its_negation(team, talk):
    talk("<remind>{when|每天下午6点}提醒我{text|写日报}，{when|周末}不用")
    [reminder] = team.zs.reminders()
    assert [at.weekday() for at in reminder.next] == [0, 1, 2]


def test_one_firing_of_a_reminder_moves_alone(team, talk):
    talk("<remind>remind me {when|every day at 9am} to {text|water the plants}")
    talk("<move_reminder>move {old|tomorrow}'s {ref|plants} reminder to {when|11am}")
    firings = sorted((at.day, at.hour) for one in team.zs.reminders() for at in one.next)
    assert firings[:2] == [(17, 11), (18, 9)]


def test_whoever_is_given_a_private_task_sees_it(talk, item):
    talk("<add>add for {who|Omar}: {text|draft the budget}")
    talk("<reassign>give {ref|the budget} to {to|Sam}")
    assert "budget" in talk("<q_open>what do I owe", "Sam")


def test_the_owner_says_on_which_day_it_was_done(team, talk, item):
    talk("<close>{ref|the cert} was done {when|yesterday}")
    team.zs.close_item(item("audit").id)
    team.zs.close_item(item("audit").id, on="3月16日")
    assert [(one.state, one.touched_at.day) for one in (item("cert"), item("audit"))] == [
        ("done", 17),
        ("done", 16),
    ]
    with pytest.raises(RefusedError, match="no day that has come"):
        team.zs.close_item(item("quote").id, on="2026-03-25")


def test_a_slip_stays_with_its_debtor_while_another_covers(team, item):
    team.zs.reschedule(item("quote").id, "2026-03-24")
    team.zs.go_on_leave("2026-03-20", "Omar", cover="Sam")
    assert item("quote").who == "Sam" and [one.who for one in team.zs.report().slipped] == ["Omar"]
    assert [len(team.zs.one_on_one(who).slipped) for who in ("Omar", "Sam")] == [1, 0]


@pytest.mark.parametrize(
    ("clause", "turn"),
    [
        (
            "<work>the audit needs a little more",
            "<close>{ref|the cert} is done, {ref|the audit} needs a little more",
        ),
        ("<chat>no need to chase Sam", "<chase>chase {ref|everything}, no need to chase {who|Sam}"),
        ("<work>if Sam is late", "<close>if Sam is late, close {ref|the cert}"),
    ],
)
def test_a_clause_that_says_something_else_makes_it_ask_first(team, talk, item, clause, turn):
    talk.mark(clause)
    assert "Say yes" in talk(turn)
    assert item("audit").is_open and item("cert").is_open and team.sent_of("nudge") == []


def test_a_member_takes_back_their_own_change_and_the_owner_hears(team, talk, item):
    talk("<move>I need {when|two more days} on {ref|the audit}", "Sam")
    assert item("audit").due.day == 22
    talk("<undo>undo", "Sam")
    assert item("audit").due.day == 20 and any("took back" in one.text for one in team.sent_of("report"))


def test_a_leave_and_one_hand_over_are_two_orders_and_no_new_date(team, talk, item):
    talk.mark("<leave>{who|Sam} is off {when|tomorrow}")
    talk.mark("<reassign>give {ref|the audit} to {to|Omar}")
    reply = talk("<reassign>{who|Sam} is off {when|tomorrow}, give {ref|the audit} to {to|Omar}")
    assert "Sam will be away" in reply and item("cert").who == "Sam"
    assert (item("audit").who, item("audit").due.day) == ("Omar", 20)


def test_each_who_is_named_is_chased_though_only_one_is_late(team, talk, item):
    talk("<chase>chase {who|Sam} and {who|Omar}")
    assert {one.to for one in team.sent_of("nudge")} == {"Sam", "Omar"}


def test_he_is_whoever_s_leave_was_just_noted(team, talk, item):
    talk("<leave>{who|Sam} is off {when|next week}")
    assert "Sam will be away" in talk("<leave>actually he is only off {when|next Monday}")


def test_a_leave_with_all_the_work_handed_over_moves_no_deadline(team, talk, item):
    talk.mark("<leave>{who|Sam} is off sick {when|today}")
    talk.mark("<reassign>give {ref|his stuff} to {to|Omar}")
    talk("<reassign>{who|Sam} is off sick {when|today}, give {ref|his stuff} to {to|Omar}")
    assert (item("audit").who, item("audit").covering_for, item("audit").due.day) == ("Omar", "Sam", 20)


def test_a_chase_that_ends_a_reminder_waits_with_it(team, talk, item):
    talk("remind me on Friday at 9 to call the bank and chase Omar")
    assert team.sent_of("nudge") == [] and "chase Omar" in team.zs.reminders()[0].text


def test_a_wait_that_is_over_drops_nothing(team, talk, item):
    team.zs.run(DependOn(item("cert").id, item("audit").id))
    talk("<drop>{ref|the gateway certificate} no longer depends on {ref|the access audit}")
    assert item("cert").is_open and item("audit").is_open and item("cert").waits_on == ()


def test_an_item_is_snoozed_for_a_length_of_time(talk, item):
    talk("<snooze>snooze {ref|the quote} {when|for a week}")
    assert item("quote").next_at.day == 25


def test_a_chase_for_a_later_day_does_not_go_now_unasked(team, talk, item):
    assert (
        "only chase at once" in talk("<chase>chase {who|Omar} {when|on Friday}")
        and team.sent_of("nudge") == []
    )
