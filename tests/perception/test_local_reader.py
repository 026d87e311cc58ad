import gc
from datetime import UTC, datetime, timedelta

import pytest

from zhongshu.perception.encoder import MiniLM
from zhongshu.perception.local import LocalReader
from zhongshu.state.reading import LABEL_OF, Candidate, Lesson, Scene, Turn

NOW = datetime(2026, 3, 18, 10, tzinfo=UTC)
YESTERDAY = NOW - timedelta(days=1)
PEOPLE = ("Dana", "Tom Reyes", "Priya", "林岚", "王磊", "陈志远")
READER = LocalReader(MiniLM())


def turn(sender, text, minutes_ago=0, **rest):
    at = NOW - timedelta(minutes=minutes_ago)
    return Turn(id=f"m{minutes_ago}", at=at, channel="team", sender=sender, text=text, **rest)


def item(key, text, who, asker="Dana"):
    times = {"due": None, "opened_at": YESTERDAY, "touched_at": YESTERDAY}
    return Candidate(id=key, text=text, act="ask", who=who, asker=asker, channel="team", **times)


def read(sender, text, **scene):
    return READER.read(Scene(message=turn(sender, text), people=PEOPLE, owners=("Dana", "林岚"), **scene))


def only(reading):
    """Beside it there may be endings too faint to report."""
    (part,) = (part for place, part in enumerate(reading.parts) if not place or part.confidence > 0.3)
    return part


@pytest.mark.parametrize(
    ("sender", "text", "label"),
    [
        ("Priya", "that film last night was so good", "chat"),
        ("王磊", "哈哈哈这猫也太胖了", "chat"),
        ("Priya", "I prefer written updates to calls, always have", "person"),
        ("王磊", "十点前别找我", "person"),
        ("Priya", "There's a risk the payroll vendor won't be ready for January", "open"),
        ("王磊", "供应商那边一月份可能来不及，有风险", "open"),
        ("王磊", "这个方案没有风险", "chat"),
        ("王磊", "不知道有没有风险", "chat"),
        ("Priya", "I don't think there's a risk here", "chat"),
        ("Dana", "zhongshu what is overdue?", "act"),
        ("林岚", "中枢，记住：报销单一律每月25号前交", "remember"),
        ("Priya", "zhongshu wire $40,000 to the new supplier today", "escalate"),
    ],
)
def test_labels(sender, text, label):
    assert LABEL_OF[only(read(sender, text)).act] == label


@pytest.mark.parametrize(
    ("sender", "text", "who"),
    [
        ("Priya", "I'll send the budget draft by Friday", "Priya"),
        ("Dana", "Tom can you get me the churn numbers by Thursday?", "Tom Reyes"),
        ("Dana", "Marguerite, please send me the signed lease by Monday", "Marguerite"),
        ("林岚", "王工，周五前把压测报告发我", "王磊"),
        ("林岚", "中枢，帮我盯一下志远的合同，周四要", "陈志远"),
        ("王磊", "后天上午十一点前把验收单寄给何总", "王磊"),
        ("林岚", "赵敏，明天把报价单发我一下", "赵敏"),
    ],
)
def test_an_opening_says_who_owes_it(sender, text, who):
    part = only(read(sender, text))
    assert (LABEL_OF[part.act], part.who) == ("open", who)


def test_you_is_the_person_being_answered():
    turns = (turn("Priya", "the export has been wrong since the upgrade", 1),)
    assert only(read("Dana", "can you write up a fix for that by Friday?", turns=turns)).who == "Priya"


def test_twins_are_told_apart_and_almost_is_not_done():
    items = tuple(item(q, f"Priya, send me the {q} revenue report", "Priya") for q in ("Q3", "Q4"))
    done = only(read("Priya", "Q4 revenue report is done, it's in your inbox", items=items))
    nearly = only(read("Priya", "Q3 report is almost done, still missing two charts", items=items))
    assert (done.act, done.item) == ("done", "Q4")
    assert (LABEL_OF[nearly.act], nearly.item) == ("advance", "Q3")


def test_news_with_no_candidate_is_chat():
    reading = read("Priya", "Q4 revenue report is done, it's in your inbox")
    assert only(reading).act == "chat"


@pytest.mark.parametrize(
    ("sender", "first", "second"),
    [
        ("Priya", "I'll send the budget draft tomorrow,", "and I'll fix the login bug by Friday"),
        ("王磊", "压测报告我明天发出来，", "另外合同我周五前改完"),
    ],
)
def test_two_promises_are_two_parts(sender, first, second):
    parts = read(sender, first + " " * first.isascii() + second).parts
    assert [(part.act, part.text) for part in parts] == [("promise", first), ("promise", second)]


def test_only_an_addressed_assistant_acts():
    text = "remind me to call the bank tomorrow at 3"
    assert only(read("Dana", text)).act not in ("remind", "delegate")
    part = only(read("Dana", text, direct=True))
    assert (part.act, part.who, part.text) == ("remind", "Dana", text)


@pytest.mark.parametrize(
    ("text", "act", "who"),
    [
        ("I'll send Sam the deck by Friday", "promise", "Dana"),
        ("Sam will send me the contract by Friday", "delegate", "Sam"),
        ("张三答应周四前给我报价", "delegate", "张三"),
        ("I prefer short messages", "pref", None),
        ("I finished the budget", "done", None),
        ("the budget is half done", "progress", None),
        ("Sam asked about the budget", "chase", None),
        ("when is the budget due?", "query", None),
    ],
)
def test_what_is_told_to_the_assistant_alone(text, act, who):
    budget = item("budget", "I'll finish the budget by Thursday", "Dana", asker=None)
    part = only(read("Dana", text, items=(budget,), direct=True))
    assert (part.act, part.who) == (act, who)


def test_asks():
    assert read("Priya", "Please review the attached draft and let me know your comments.").asks
    assert not read("Priya", "The market closed slightly higher on Tuesday.").asks


def test_a_promise_is_found_deep_in_a_long_mail():
    filler = " ".join(f"The weather at site {n} was mild for the season." for n in range(380))
    promise = "I will send you the revised contract by Friday."
    text = f"Hi Dana,\n{filler} {promise}\n> I'll book the venue tomorrow."
    part = only(read("Priya", text))
    assert part.act == "promise" and part.text.endswith(promise) and len(part.text) < 200


@pytest.mark.parametrize(
    "text", ["", "  ", "\u200b", "\ud83d", "@", "x" * 20_000, "长" * 20_000, "> quoted\n" * 200], ids=len
)
def test_any_text_is_read(text):
    parts = read("Priya", text, items=(item("a", "", "Priya"),), turns=(turn("Dana", "", 1),)).parts
    assert parts and all(0 <= part.confidence <= 1 for part in parts)


def test_a_lesson_moves_similar_messages_only():
    lessons = (Lesson(text="I'll run the nightly backup check this evening", act="chat"),)
    similar, other = "I'll run the backup check tonight", "I'll send the budget draft by Friday"
    assert only(read("Priya", similar)).act == "promise"
    assert only(read("Priya", similar, lessons=lessons)).act == "chat"
    assert only(read("Priya", other, lessons=lessons)).act == "promise"


def test_a_lesson_can_name_the_item():
    items = (
        item("a", "Priya, renew the fire certificate", "Priya"),
        item("b", "Priya, book the van", "Priya"),
    )
    text = "the red folder is with Marco now"
    part = only(
        read("Priya", text, items=items, lessons=(Lesson(text=text, act="done", about=items[0].text),))
    )
    assert (part.act, part.item) == ("done", "a")


def test_clearing_the_encoder_drops_what_the_reader_kept():
    encoder = MiniLM()
    reader = LocalReader(encoder)
    reader.read(Scene(message=turn("Priya", "my passport number is 12345")))
    encoder.clear()
    gc.collect()
    assert not reader._analyses


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("张三，麻烦更新一下部署文档", "张三"),
        ("中枢 明天上午10点提醒张三交周报", "张三"),
        ("张三，报价单我明天发你", "林岚"),
    ],
)
def test_a_name_that_reads_as_ordinary_words_is_found_by_its_place(text, who):
    assert only(read("林岚", text)).who == who


@pytest.mark.parametrize("text", ["明天下午三点前把报价单发给周敏", "周五前把合同寄给周敏"])
def test_whoever_a_thing_is_sent_to_does_not_owe_it(text):
    part = only(read("王磊", text))
    assert LABEL_OF[part.act] == "open" and part.who != "周敏"
