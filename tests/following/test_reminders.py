from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import at
from zhongshu import Delivery, Fact
from zhongshu.memory_store.judging import verdicts
from zhongshu.state.commands.inbox import ListSchedules, StopSchedule
from zhongshu.state.commands.items import AdoptItem
from zhongshu.state.errors import RefusedError


def remind(team, text="中枢 16:00 提醒我交考勤", **fields):
    return team.read_as("remind", "林岚", text, **fields)


class Killed(BaseException):
    pass


def kill(*_):
    raise Killed


def test_a_delivered_reminder_is_not_repeated_after_a_restart(team, make_team):
    remind(team)
    (reminder,) = team.tick("03-16 16:00")
    team.read_as("accept", "林岚", "好的", item=reminder.item)
    assert (reminder.text, team.zs.items()[0].next_action) == ("提醒：交考勤", "expire")
    workers = [make_team(now="03-16 16:01") for _ in range(2)]
    assert [worker.tick() for worker in workers] == [[], []]
    assert [(a.late, "交考勤" in a.text) for a in team.sent_of("reminder")] == [(False, True)]


def test_workers_that_race_send_a_reminder_once(team, make_team):
    remind(team)
    workers = [make_team(now="03-16 16:01") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda worker: worker.tick(), workers))
    assert sum(len(worker.sent_of("reminder")) for worker in workers) == 1


def test_a_worker_that_dies_after_claiming_the_timer_loses_nothing(team, make_team, monkeypatch):
    remind(team)
    with monkeypatch.context() as crash, pytest.raises(Killed):
        crash.setattr(verdicts, "commit", kill)
        team.tick("03-16 16:00")
    restarted = make_team(now="03-16 16:45")
    restarted.tick()
    restarted.tick()
    (reminder,) = restarted.sent_of("reminder")
    assert reminder.late and "迟到" in reminder.text


def test_a_worker_that_dies_while_sending_never_sends_twice(team, make_team):
    remind(team)
    with pytest.raises(Killed):
        make_team(now="03-16 16:00", sender=kill).tick()
    team.tick("03-16 16:30")
    assert team.sent_of("reminder") == []
    assert [a.status for a in team.zs.outbox() if a.type == "reminder"] == ["unknown"]
    assert [card.kind for card in team.zs.inbox()] == ["review"]


def test_a_refusing_channel_is_retried_a_bounded_number_of_times(team, make_team):
    remind(team)
    tries = []
    down = make_team(sender=lambda action: tries.append(action.id) or Delivery(status="retry", detail="503"))
    for hour in range(16, 24):
        down.tick(f"03-16 {hour}:00")
    (reminder,) = [a for a in team.zs.outbox() if a.type == "reminder"]
    assert (reminder.status, tries.count(reminder.id)) == ("failed", 6)


def test_a_routine_follow_up_waits_for_the_morning_and_a_stated_time_does_not(team):
    team.zs.allow(person="Sam")
    team.read_as("promise", "Sam", "I'll finish the export by 2:10am tomorrow")
    remind(team, "中枢 凌晨两点叫我看迁移")
    assert [(a.type, a.at) for a in team.tick("03-17 02:00")] == [("reminder", at("03-17 02:00"))]
    assert [(a.type, a.at) for a in team.tick("03-17 02:10")] == [("nudge", at("03-17 08:00"))]
    team.tick("03-17 07:59")
    assert team.sent_of("nudge") == []
    team.tick("03-17 08:00")
    assert [a.late for a in team.sent_of("nudge")] == [False]


def test_a_nudge_held_overnight_is_dropped_if_the_item_closes(team):
    team.zs.allow(person="Sam")
    item = team.read_as("promise", "Sam", "I'll finish the export by 11pm").outcomes[0].item
    team.tick("03-16 23:00")
    team.read_as("done", "Sam", "export finished", "03-17 01:00", item=item)
    team.tick("03-17 08:00")
    assert team.sent_of("nudge") == []


def test_a_backlog_arrives_as_one_digest(team):
    chores = ("交考勤", "订会议室", "回客户邮件", "报销")
    for hour, chore in enumerate(chores, 13):
        remind(team, f"中枢 {hour}:00 提醒我{chore}")
    (digest,) = team.tick("03-17 10:00")
    assert [a.id for a in team.sent if a.type != "reply"] == [digest.id]
    assert digest.late and all(chore in digest.text for chore in chores)


def test_a_schedule_repeats_skips_holidays_and_fires_once_after_downtime(team):
    schedule = team.zs.schedule("每个工作日九点", "看值班表")
    assert [a.text for a in team.tick("03-17 09:00")] == ["提醒：看值班表"]
    assert [a.late for a in team.tick("04-03 12:00")] == [True]
    assert team.zs.run(ListSchedules())[0].next_at == at("04-07 09:00")  # Qingming runs to Monday
    team.zs.run(StopSchedule(schedule.id))
    assert team.tick("04-08 09:00") == []


def test_a_schedule_from_chat_is_its_speakers_own_and_is_set_once(team):
    team.say("Sam", "@zhongshu remind me every Friday at 4pm to file my timesheet")
    assert team.zs.run(ListSchedules()) == []
    assert [(one.to, one.next_at) for one in team.zs.run(ListSchedules(viewer="Sam"))] == [
        ("Sam", at("03-20 16:00"))
    ]
    for _ in range(2):
        team.read_as("remind", "Dana", "@zhongshu remind me every Friday at 4pm to write the weekly report")
    assert [schedule.next_at for schedule in team.zs.run(ListSchedules())] == [at("03-20 16:00")]


def test_words_that_do_not_repeat_are_no_schedule(team):
    with pytest.raises(RefusedError, match="cannot tell how 'soon' repeats"):
        team.zs.schedule("soon", "stretch")


def test_history_reaches_no_channel_until_it_is_adopted(team):
    team.zs.allow(person="Sam")
    replay = team.zs.replay()
    list(replay.feed(Fact(at=at("03-02 10:00"), sender="Sam", text="I'll send the signed lease by Tuesday.")))
    shown = [event.type for event in replay.run_on(at("03-13 18:00")) if getattr(event, "item", None)]
    assert (shown, team.sent) == (["nudge", "nudge", "escalation"], [])
    team.zs.adopt(team.zs.items()[0].id)
    team.tick()
    assert [a.to for a in team.sent_of("nudge")] == ["Sam"]


def test_a_later_file_brings_news_of_an_adopted_item_and_messages_nobody(team):
    def ingest(when, text):
        with team.zs.replay() as replay:
            list(replay.feed(Fact(at=at(when), sender="Sam", text=text)))

    ingest("03-12 10:00", "I'll send the signed lease by Friday.")
    item = team.zs.adopt(team.zs.items()[0].id)
    ingest("03-13 10:00", "The signed lease is done, I have just sent it.")
    assert (team.zs.item(item.id).state, team.sent) == ("done", [])


def test_a_replay_never_fires_a_live_timer(team):
    remind(team)
    list(team.zs.replay().run_on(at("12-31 12:00")))
    assert team.zs.items()[0].next_at == at("03-16 16:00")


@pytest.mark.parametrize(
    ("text", "due"), [("17:30 提醒我锁门", "17:30"), ("Remind me at 4pm to call the bank", "16:00")]
)
def test_the_owner_need_not_name_the_assistant_for_a_reminder(team, text, due):
    team.say("Dana", text)
    assert [a.type for a in team.tick(f"03-16 {due}")] == ["reminder"]


@pytest.mark.parametrize(
    "text",
    [
        "@zhongshu keep an eye on !452 and tell me if it is not merged by Thursday",
        "中枢 盯一下 !452，周四前没合就告诉我",
    ],
)
def test_the_report_on_a_watched_thing_names_the_thing_and_not_the_order(team, text):
    team.read_as("delegate", "Dana", text, who="Dana")
    team.say("gitlab", "merged", kind="merge_request", data={"status": "done", "refs": ["pay/api!452"]})
    assert team.sent_of("report")[0].text in ("“!452” is done.", "「!452」已完成。")


@pytest.mark.parametrize(
    ("who", "text", "quoted"),
    [
        ("Lena", "Lena please draft the hiring plan by Tuesday", "“please draft"),
        ("小赵", "小赵 麻烦周二前出一版招聘计划", "「麻烦周二前"),
        ("Lena", "Lena owes me the hiring plan by Tuesday", "“Lena owes"),
    ],
)
def test_a_nudge_does_not_call_its_reader_twice(team, who, text, quoted):
    team.read_as("ask", "Dana", text, who=who)
    assert quoted in next(action.text for action in team.tick("03-17 18:00") if action.type == "nudge")


@pytest.mark.parametrize(("sender", "words"), [("Dana", "until you approve"), ("Sam", "until Dana approves")])
def test_the_owner_is_you_only_to_the_owner(team, sender, words):
    team.read_as("promise", sender, "@zhongshu Omar will send the deck by Friday", who="Omar")
    assert words in team.sent_of("reply")[0].text


@pytest.mark.parametrize("text", ["zhongshu, remind me at 4pm to call Ana", "中枢 16:00 提醒我给Ana打电话"])
def test_remind_me_is_for_the_speaker_whoever_else_it_names(team, text):
    remind(team, text, who="Ana")
    assert [action.to for action in team.tick("03-16 16:00")] == ["林岚"]


def test_a_recurring_reminder_names_the_task_and_not_the_order(team):
    remind(team, "中枢 每周五下午四点提醒我写周报")
    assert [action.text for action in team.tick("03-20 16:00")] == ["提醒：写周报"]


@pytest.mark.parametrize("text", ["zhongshu, remind Ana at 4pm to ping me", "中枢 16:00 提醒Ana到了叫我"])
def test_a_reminder_for_someone_else_may_speak_of_me(team, text):
    assert remind(team, text, who="Ana").outcomes[0].who == "Ana"


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("中枢 每周五下午四点写周报，记得提醒我", "写周报"),
        ("中枢 每周五下午四点写周报，提醒我一下。", "写周报"),
        ("zhongshu, timesheets are due every Friday at 4pm, remind me about it", "timesheets"),
        ("zhongshu, remind me at 4pm on the 20th of every month to pay the rent", ": pay the rent"),
    ],
)
def test_a_recurring_reminder_keeps_its_task_wherever_that_stands(team, text, task):
    remind(team, text)
    (action,) = team.tick("03-20 16:00")
    assert task in action.text


def test_a_schedule_that_holds_the_whole_order_is_not_set_twice(team):
    order = "remind me every Friday at 4pm to write the weekly report"
    team.zs.schedule("every Friday at 4pm", order)
    team.read_as("remind", "Dana", f"@zhongshu {order}")
    assert len(team.zs.run(ListSchedules())) == 1


def test_adopting_what_may_be_over_chases_nobody_before_her_answer(team):
    item = team.read_as("promise", "Sam", "I'll send the deck today").outcomes[0].item
    team.read_as("done", "Sam", "here it is", "03-17 08:00", item=item, confidence=0.6)
    team.tick("03-17 09:01")
    [card] = [card for card in team.zs.inbox() if "entries" in card.payload]
    team.zs.run(AdoptItem(item))
    assert [action.type for action in team.tick("03-17 12:00") if action.type == "nudge"] == []
    team.zs.answer(card.id, "1")
    assert team.zs.item(item).state == "done"
