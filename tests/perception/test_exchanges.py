"""Chat as people type it, read by the real reader through the whole product."""

import pytest

from tests.support import at

WEDNESDAY = "03-18 10:00"


def play(team, *lines, known=()):
    for name in known:
        team.read_as("chat", name, "hi", channel="elsewhere")
    team.now = at(WEDNESDAY)
    return [team.say(*line.split(": ", 1)) for line in lines]


def owed(team):
    """Who owes what by which day of the month, for the items that are followed."""
    followed = (item for item in team.zs.items() if item.state != "watching")
    return sorted((item.who, item.due and item.due.astimezone(at(WEDNESDAY).tzinfo).day) for item in followed)


def test_each_line_of_a_list_is_an_item_with_its_own_owner_date_and_title(team):
    play(team, "林岚: 1. @韩冬 周四前订好会场\n2. @苏晴 周五前写完邀请函\n3. @高远 下周一前给预算表")
    assert owed(team) == sorted([("韩冬", 19), ("苏晴", 20), ("高远", 23)])
    titles = {item.who: item.goal for item in team.zs.items()}
    assert "邀请函" in titles["苏晴"] and not any(word in titles["苏晴"] for word in ("苏晴", "周五", "2."))


def test_minutes_of_sixty_lines_give_sixty_items(team):
    people = ["Ana", "Bo", "Cy", "Dev", "Eli", "Fay"]
    lines = [f"{n + 1}. @{people[n % 6]} to send the site {n + 1} survey by Friday" for n in range(60)]
    play(team, "Dana: Actions from today:\n" + "\n".join(lines))
    assert owed(team) == sorted((name, 20) for name in people * 10)


def test_a_burst_is_one_request_for_whoever_it_named_first(team):
    said = ("苏晴: 谁点奶茶", "林岚: @韩冬", "林岚: 仓库的灭火器快到期了", "林岚: 周五前换一下", "韩冬: 好")
    verdicts = play(team, *said, known=["韩冬"])
    assert owed(team) == [("韩冬", 20)] and "灭火器" in team.zs.items()[0].goal
    assert verdicts[2].fact in team.zs.items()[0].opened_by


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Dana: @Kit can you run the induction on Friday?",
            "Kit: sorry can't, back to back all day",
            "Dana: ok np",
        ],
        ["Sam: I won't be sending the invoice on Friday"],
        ["韩冬: 我周五不会发报价单"],
        ["Sam: The printer promised to deliver the flyers by Friday"],
        ["Sam: > I'll send the keys by Friday\nwho wrote this?"],
        ["Sam: got this again\n```\nTODO: I will retry the upload tomorrow\nERROR 503\n```"],
    ],
    ids=["refused", "denied", "denied-zh", "outsider", "quoted", "logged"],
)
def test_nothing_is_owed(team, lines):
    play(team, *lines)
    assert owed(team) == []


def test_no_word_of_the_text_owes_anything(team):
    play(team, "林岚: @所有人 周四前把周报填到表里 https://acme.feishu.cn/x", "韩冬: 根因周五查")
    assert {item.who for item in team.zs.items()} == {None, "韩冬"}


def test_a_newcomer_keeps_what_a_bystander_says_ok_to(team):
    play(team, "Dana: Mark, can you send me the signed lease by Friday?", "Maria: ok, sounds good")
    assert owed(team) == [("Mark", 20)]


def test_a_favour_that_is_fixed_and_thanked_for_is_closed(team):
    said = (
        "苏晴: 打印机连不上 @韩冬 帮忙看下",
        "韩冬: ok 我看下",
        "韩冬: 好了 IP变了",
        "苏晴: 可以了 谢谢冬哥",
    )
    play(team, *said, known=["韩冬"])
    assert [item.state for item in team.zs.items(closed_too=True)] == ["done"]


def test_a_slip_over_three_messages_moves_the_date(team):
    play(team, "林岚: @韩冬 排期表今天下班前给我", "韩冬: 好")
    for line in ("韩冬: 排期表今天出不来了", "韩冬: 供应商还没回", "韩冬: 周五给你行吗", "林岚: 行"):
        team.say(*line.split(": "))
    assert owed(team) == [("韩冬", 20)]


def test_two_people_who_are_each_asked_owe_one_each(team):
    play(team, "林岚: @韩冬 @苏晴 你俩周四前各交一份总结", known=["韩冬", "苏晴"])
    assert owed(team) == sorted([("韩冬", 19), ("苏晴", 19)])


def test_a_hand_over_moves_the_item(team):
    play(team, "林岚: @韩冬 周五前给一下搬迁方案", "韩冬: 好", known=["韩冬", "王磊"])
    team.say("林岚", "搬迁方案老王你接一下吧 还是周五", "03-18 15:00")
    assert owed(team) == [("王磊", 20)]


def test_a_standup_and_a_volunteer_each_open_an_item(team):
    play(
        team,
        "苏晴: 昨天 盘点\n今天 改完价签 下班前提交\n阻塞 无",
        "林岚: 谁能把样品间收拾一下",
        "韩冬: 我来吧 明天弄",
    )
    assert owed(team) == sorted([("苏晴", 18), ("韩冬", 19)])


def test_the_sentence_that_commits_is_found_in_a_long_post(team):
    post = (
        "I compared both exports and the totals only differ for the northern depots. It looks like "
        "the old job "
        "rounds each line before summing, see /srv/reports/2026/depots.csv for an example. "
        "That would explain "
        "the March gap too. I can put together a corrected depot summary by Friday."
    )
    play(team, f"Sam: {post}")
    assert owed(team) == [("Sam", 20)] and "depot summary" in team.zs.items()[0].goal


def test_a_link_delivers_only_what_it_is_about(team):
    play(team, "Dana: Sam, can you send the seating plan by Friday?", "Sam: sure")
    team.say("Kit", "fun read https://example.com/octopus-facts", "03-19 09:00")
    assert owed(team) == [("Sam", 20)]
    team.say("Sam", "here's the seating plan https://example.com/seating", "03-19 15:00")
    assert team.zs.items() == []


def test_a_correction_reaches_rewordings_only_and_can_be_undone(team):
    (first,) = play(team, "Sam: I'll send the release notes by Friday")
    corrected = team.zs.correct(first.fact, "chat")
    team.say("Kit", "I'll send the test report by Friday")
    team.say("Omar", "I will send the release notes by Friday")
    assert owed(team) == [("Kit", 20)]
    team.zs.undo(corrected.fact)
    assert owed(team) == [("Kit", 20), ("Sam", 20)]


def test_correcting_one_line_of_a_list_leaves_the_others_and_teaches_that_line_alone(team):
    lines = "I'll water the office plants by Thursday\nI'll send the {} forecast by Friday"
    play(team, "Sam: " + lines.format("coffee"))
    team.zs.correct(next(item.id for item in team.zs.items() if "plants" in item.said), "chat")
    team.say("Kit", lines.format("packaging"))
    assert owed(team) == [("Kit", 20), ("Sam", 20)]


def test_a_volunteer_takes_up_what_someone_has_just_refused(team):
    said = ("Dana: @Kit can you take the team photos on Friday?", "Kit: sorry can't, I'm away")
    play(team, *said, "Sam: I can do the photos on Friday")
    assert owed(team) == [("Sam", 20)] and "photos" in team.zs.items()[0].goal


def test_reported_speech_is_not_the_speakers_promise(team):
    play(
        team,
        'Sam: The cafe wrote: "we will pay the invoice by Friday"',
        "韩冬: 房东说：“我周五前一定把钥匙送来”",
    )
    assert team.zs.items() == []


@pytest.mark.parametrize(("called", "name"), [("Peg", "Margaret Ito"), ("Dez", "Desmond")])
def test_a_short_name_is_whoever_answers_to_it(team, called, name):
    play(team, f"Dana: {called}, can you book the van by Friday?", f"{name}: sure, will do")
    assert owed(team) == [(name, 20)]


def test_a_request_to_all_does_not_go_to_whoever_was_named_before(team):
    play(
        team,
        "Dana: @Sam, send the lease by Thursday",
        "Dana: @All, fill in the survey by Friday",
        known=["Sam"],
    )
    assert [item.is_group for item in team.zs.items()] == [False, True]


def test_a_slip_moves_its_item_and_opens_no_other(team):
    play(team, "Lee: I'll send the sales forecast by Thursday", "Lee: The forecast will slip to next Monday")
    assert [item.due.day for item in team.zs.items()] == [23]


def test_more_days_count_from_the_deadline(team):
    play(
        team,
        "Lee: I'll sign the vendor contract by March 25",
        "Lee: I need two more days on the vendor contract",
    )
    assert [item.due.day for item in team.zs.items()] == [27]


@pytest.mark.parametrize(
    "plan",
    [
        "My plan:\n- Thu: fix the sign\n- Fri: draft the rota",
        "This week:\n1. order the lamps by Thursday\n2. send the invoice by Friday",
        "本周计划：\n1. 周四前排好客服班表\n2. 周五前更新退换货说明",
    ],
)
def test_a_list_that_names_nobody_is_its_writers(team, plan):
    play(team, "Ana: morning", f"Sam: {plan}")
    assert {item.who for item in team.zs.items()} == {"Sam"}


@pytest.mark.parametrize(("called", "name"), [("Stevie", "Steve Hall"), ("Mikey", "Michael Roe")])
def test_a_pet_name_is_whoever_it_shortens(team, called, name):
    play(team, f"Dana: {called} can you pay the scaffolder by Thursday?", f"{name}: yep I'll do it")
    assert [item.who for item in team.zs.items()] == [name]


@pytest.mark.parametrize(
    "said",
    [
        (
            "I'll write the method statement by Friday",
            "sorry, I can't do the method statement after all",
            "I'll take it",
        ),
        ("我周五前写完排班表", "排班表我做不了了", "我来吧"),
    ],
)
def test_a_volunteer_takes_over_from_whoever_backs_out(team, said):
    play(team, *(f"{who}: {text}" for who, text in zip(("Rob", "Rob", "Steve"), said, strict=True)))
    assert [item.who for item in team.zs.items()] == ["Steve"]


@pytest.mark.parametrize(
    ("said", "thing"),
    [
        (
            ("Ben, can you send the quote by Friday?", "can't, I'm away", "Priya, can you do it then?"),
            "quote",
        ),
        (("@Ben 周五前把报价单发给客户", "我出差，做不了", "@Priya 那你来做"), "报价单"),
    ],
)
def test_a_refused_request_that_is_put_to_another_keeps_its_title_and_date(team, said, thing):
    lines = (f"{who}: {text}" for who, text in zip(("Dana", "Ben", "Dana"), said, strict=True))
    play(team, *lines, known=["Ben", "Priya"])
    assert owed(team) == [("Priya", 20)] and thing in team.zs.items()[0].goal


def test_those_who_say_done_at_once_have_done_their_part(team):
    asked = "Dana: Everyone, please submit your timesheets by Friday"
    play(team, asked, "Ben: done", "Priya: will do", "Josh: submitted", known=["Ben", "Priya", "Josh"])
    assert team.zs.items()[0].finished == ("Ben", "Josh")


@pytest.mark.parametrize(("called", "name"), [("Benny", "Ben"), ("JJ", "Josh")])
def test_whoever_answers_to_a_longer_name_or_to_initials_owes_it(team, called, name):
    play(team, f"Dana: {called}, can you send the quote by Thursday?", f"{name}: yep, will do", known=[name])
    assert owed(team) == [(name, 19)]


def test_the_day_that_an_order_arrives_is_no_new_deadline(team):
    play(team, "Priya: I'll order the brick samples by Thursday")
    team.say("Priya", "brick samples ordered, arriving Monday", "03-18 11:00")
    assert [(item.looks_over, item.due.day) for item in team.zs.items()] in ([], [(True, 19)])


def test_thanks_end_only_what_was_just_delivered(team):
    asked = ("Dana: @Tom can you write the release notes by Friday?", "Tom: will do")
    play(team, *asked, "Dana: @Tom can you renew the domain by Friday?", "Tom: sure")
    team.say("Tom", "release notes are up https://wiki.example.com/4.2", "03-19 11:00")
    team.say("Dana", "thanks Tom", "03-19 11:05")
    assert any("domain" in item.goal for item in team.zs.items())


def test_a_date_in_the_next_sentence_is_the_request_s(team):
    play(team, "Dana: @Priya can you update the runbook? I need it by Thursday")
    assert owed(team) == [("Priya", 19)]
