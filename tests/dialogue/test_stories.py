"""Errands, plans and judgement, through conversation alone, with the real readers and no chat model."""

import pytest

from tests.support import at


def test_a_question_is_put_at_once_and_its_answer_relayed(team, talk):
    team.say("张三", "早")
    talk("跟进张三给出 v2.0 提测时间，今天给我回复")
    [question], [item] = team.sent_of("question"), team.zs.items()
    assert question.to == "张三" and item.due == at("03-16 18:00")
    team.say("张三", "v2.0 周五下午3点提测")
    assert "周五下午3点" in team.sent_of("report")[-1].text and not team.zs.item(item.id).is_open


def test_expected_work_is_raised_when_its_day_ends(team):
    team.say("张三", "v2.0 后端今天会提测")
    assert team.tick("03-16 17:00") == []
    [raised] = team.tick("03-16 18:01")
    assert team.zs.tenant.is_owner(raised.to) and "提测" in raised.text


def test_worries_add_up_and_what_she_cares_about_comes_first(team):
    for sender, text in (
        ("Sam", "支付项目有点让人担心"),
        ("Li", "支付项目进度不太妙啊"),
        ("Sam", "支付项目感觉要出问题"),
    ):
        team.say(sender, text)
    assert [entry.goal for entry in team.zs.agenda().watch_items] == ["支付项目"]
    team.read_as("promise", "Sam", "我明天交报销单")
    team.read_as("promise", "Li", "我下周三完成支付项目的联调")
    team.say("Dana", "支付项目我要重点关注")
    assert (
        "支付项目" in team.zs.agenda().focus_queue[0].goal
        and "报销单" in team.zs.agenda().focus_queue[-1].goal
    )


def test_a_trip_is_planned_in_chat_and_the_next_asks_only_for_its_own_dates(team, talk):
    talk("我坐飞机一直选靠过道")
    assert "东京" in talk("帮我安排去东京出差")
    offered = {gap.requirement: gap.candidate for gap in team.zs.gaps() if gap.candidate}
    assert list(offered) == ["座位偏好"] and "过道" in offered["座位偏好"]
    for answer in ("6月20日出发，25日回来", "上海", "是的", "预算800"):
        talk(answer)
    assert team.zs.gaps() == []
    talk("帮我安排去大阪出差")
    assert [gap.requirement[:4] for gap in team.zs.gaps()] in (
        ["出发日期", "返程日期"],
        ["返程日期", "出发日期"],
    )


def test_one_events_date_headcount_and_venue_are_not_anothers(team, talk):
    talk("Plan a team dinner for 12 people on March 20")
    talk("the Italian place")
    reply = talk("Organise a workshop")
    assert "Italian" not in reply and all(need in reply for need in ("date", "number of people", "venue"))


def test_a_step_runs_its_tool_once_its_needs_are_met_and_she_approves(team, talk):
    booked = []

    def book_table(venue: str) -> str:
        """Book a table at a venue."""
        booked.append(venue)
        return "booked"

    team.zs.register_tool(book_table)
    team.zs.plan({"objective": "Launch dinner", "steps": [{"title": "Book a table", "tool": "book_table"}]})
    talk("venue: Luigi's")
    [card] = team.zs.inbox()
    assert booked == [] and "Luigi" in card.summary
    team.zs.approve(card.id)
    team.tick()
    assert booked == ["Luigi's"]


@pytest.mark.parametrize(
    ("way", "deed"),
    [
        ("我喜欢先看数据再下结论", "我决定不看数据，直接选方案B"),
        ("I always look at the data before I decide", "I'm going to pick plan B without looking at the data"),
    ],
)
def test_it_objects_to_a_deed_against_her_own_way_of_deciding(team, way, deed):
    team.say("Dana", way)
    team.say("Dana", deed)
    [notice] = team.sent_of("notice")
    assert way in notice.text


def test_a_review_asked_for_in_chat_heeds_a_reported_outcome(team, talk):
    team.zs.approve(team.say("Dana", "我们决定以后周二发版").cards[0].id)
    team.say("Sam", "周二发版这个决定导致了两次线上事故")
    reply = talk("复盘一下这周的决定")
    assert "结果不好" in reply and "线上事故" in reply


def test_a_whole_plan_is_called_off_and_no_other(team, talk):
    talk("帮我安排去西安出差")
    talk("帮我采购四台显示器")
    talk("<drop>{ref|显示器}不买了，取消这个计划")
    talk("是")
    assert {plan.state for plan in team.zs.plans() if "显示器" not in plan.objective} == {"active"}
    assert all("显示器" not in gap.provenance.objective for gap in team.zs.gaps())


@pytest.mark.parametrize(
    "order",
    [
        "<find_out>ask {who|Sam} {text|when the audit is ready because I am thinking of firing him}",
        "<find_out>quietly find out {text|if} {who|Sam} {text|plans to quit}, without asking him",
    ],
)
def test_a_question_with_anything_more_is_shown_before_it_goes(team, talk, order):
    team.say("Sam", "morning")
    assert "Sam would read" in talk(order) and team.sent_of("question") == []


def test_only_an_answer_is_passed_back_from_a_private_chat(team, talk):
    team.say("Sam", "morning")
    talk("<find_out>find out {text|the test date} from {who|Sam} and tell me {when|today}")
    for aside in ("I'm diabetic, keep that between us", "<chat>this week has been awful and I cried twice"):
        assert "passed nothing on" in talk(aside, "Sam") and team.sent_of("report") == []
    assert "send it yourself" in talk("tell Dana the wifi password is hunter2xyz", "Sam")
    assert team.sent_of("report") == []
    talk("Answer: not before the vendor replies", "Sam")
    assert "“not before the vendor replies”" in team.sent_of("report")[0].text


def test_a_dated_answer_in_private_is_passed_on_and_moves_no_deadline(team, talk):
    team.say("Omar", "morning")
    talk("find out from Omar when the pen test starts and let me know today")
    talk("It starts on March 24", "Omar")
    assert "March 24" in team.sent_of("report")[-1].text and team.zs.items() == []


def test_forgetting_a_rule_spares_the_owners_own_profile(team, talk):
    for turn in ("记住我们每周二发版", "好的", "我对花生过敏", "忘掉发版那条规定", "是的"):
        talk(turn)
    assert team.zs.entries() == [] and len(team.zs.statements()) == 1


def test_several_decisions_are_confirmed_in_one_turn(team, talk):
    for said in ("we hold the cupping on Sundays", "samples go in small bags"):
        team.say("Omar", f"Decision: {said}")
    for turn in ("anything to approve?", "approve all"):
        talk(turn)
    assert [one.state for one in team.zs.decisions()] == ["active"] * 2


def test_a_name_that_runs_into_the_question_is_cut_where_the_member_s_ends(team, talk):
    team.say("陈静", "早")
    assert "云南那批" in talk("<find_out>问一下{who|陈静云南}{text|那批豆子到了吗}")
    talk("<yes>好")
    assert [one.to for one in team.sent_of("question")] == ["陈静"]


def test_a_plan_s_answer_is_corrected_and_taken_back(team, talk):
    talk("<plan>organise {text|a team dinner for 30 people on April 2}")
    assert "from 30 to 40" in talk("<fragment>actually make it 40 people")
    assert "“30”" in talk("<undo>undo")
    dues = [item.due for item in team.zs.items()]
    talk("<move>move the date to {when|April 9}")
    assert {(item.due - due).days for item, due in zip(team.zs.items(), dues, strict=True)} == {7}
    talk("<undo>undo")
    assert [item.due for item in team.zs.items()] == dues


def test_a_vague_date_is_asked_for_and_the_first_day_given_is_the_departure(team, talk):
    assert "出发日期" in talk("<plan>帮我安排{text|下个月去成都出差}").partition("还缺")[2]
    assert "出发日期「2026-04-12」；返程日期「2026-04-15」" in talk("<fragment>4月12号出发，15号回")


def test_a_settled_choice_is_kept_with_its_question_and_approved_with_the_rest(team, talk):
    team.say("Omar", "Should we use SF or JD for wholesale delivery?")
    team.say("Sam", "SF, JD crushed two boxes last month")
    team.say("Dana", "Agreed, SF it is")
    team.say("陈静", "牛奶以后统一从光明订")
    talk("sum up today's conclusions")
    assert talk("approve all").count("Confirmed") == 2
    chosen = next(one for one in team.zs.decisions() if "wholesale" in one.statement)
    assert chosen.statement.endswith("→ SF it is") and "crushed" in chosen.reason


def test_a_bare_answer_in_the_channel_is_passed_on_unless_another_has_spoken(team, talk):
    team.say("Omar", "morning")
    talk("<find_out>ask {who|Omar} {text|what the freight quote was}")
    team.say("Omar", "3200 dollars")
    assert "3200" in team.sent_of("report")[-1].text
    talk("<find_out>ask {who|Omar} {text|what the rent is}")
    team.say("Sam", "how much was lunch?")
    team.say("Omar", "40 dollars")
    assert len(team.sent_of("report")) == 1


def test_an_answer_goes_to_the_need_that_its_words_are_about(team, talk):
    talk("<plan>帮我安排{text|4月12号去昆明出差，16号回}")
    assert "每晚酒店预算「酒店每晚不超过500」" in talk("<fragment>酒店每晚不超过500")
    assert "返程日期已从2026-04-16改为2026-04-18" in talk("<move>{ref|返程}改成{when|18号}")


@pytest.mark.parametrize("said", ["决定：正畸复诊统一放在周四", "Decision: ortho follow-ups go on Thursdays"])
def test_a_declared_decision_is_no_task(team, talk, said):
    talk(said)
    assert [card.kind for card in team.zs.inbox()] == ["decision"] and team.zs.items() == []


def test_the_team_s_decision_changed_in_private_stays_the_team_s_once_she_confirms(team, talk):
    team.say("Dana", "Decision: we open Saturdays 9 to 1")
    team.zs.approve(team.zs.inbox()[0].id)
    talk("<amend>amend {ref|the Saturday decision}: {text|no surgery}")
    assert not any("surgery" in one.statement and one.audience is None for one in team.zs.decisions())
    talk("<yes>yes")
    card = talk("<change>change {ref|Saturday hours} to {text|9} to {text|3}")
    assert "no surgery" in card and "the whole team" in card
    talk("<yes>yes")
    assert [(one.statement, one.audience) for one in team.zs.binding()] == [("Saturday hours: 9 to 3", None)]


def test_a_short_proposal_is_kept_with_the_question_that_it_answers(team):
    team.say("Tom", "Which lab should we use for crowns?")
    team.say("Sam", "I suggest Kangtai because they are cheaper")
    team.say("Dana", "OK go with that")
    assert all(word in team.zs.inbox()[0].text for word in ("crowns", "Kangtai"))
