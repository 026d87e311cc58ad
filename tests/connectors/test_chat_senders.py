"""Whose words a line is, where a text makes that hard to tell."""

from datetime import datetime

import pytest

from tests.support import at
from zhongshu.state.errors import InputError

START = datetime(2026, 3, 13, 15, 5)
MINUTES = "Review\nAttendees: Ann, Bo\nAction items\n"
CASES = {
    "a-schedule-after-a-gap": (
        "—— 2026-03-13 ——\n\nAnn  09:05\n\n安排\n\n站会 10:00\n\n我发报价\n\nBo  09:06\n\n好的",
        [("Ann", "安排\n\n站会 10:00\n\n我发报价"), ("Bo", "好的")],
    ),
    "numbered-points": (
        "Ann: 我说一下\n第一点：先上线\nBo: 好",
        [("Ann", "我说一下\n第一点：先上线"), ("Bo", "好")],
    ),
    "a-log-in-whatsapp": (
        "[13/03/2026, 14:05:00] Ann: log:\n[2026-03-13 11:31:00] ERROR: timeout\n[13/03, 11:31] Cy: ok\n"
        "[13/03/2026, 14:06:00] Bo: fine\n[13/03/2026, 14:07:00] Bo: good",
        [
            ("Ann", "log:\n> [2026-03-13 11:31:00] ERROR: timeout\n> [13/03, 11:31] Cy: ok"),
            ("Bo", "fine"),
            ("Bo", "good"),
        ],
    ),
    "updates-under-a-name": (
        "Standup\nAttendees: Ann, Bo\n\nAnn:\n- Will fix it\n\n2. Bo\n- 明天交报告\nRisks\n- It may rain",
        [("Ann", "Will fix it"), ("Bo", "明天交报告"), ("Dana", "It may rain")],
    ),
    "actions-under-a-name": (
        f"{MINUTES}Ann:\n- Send the lease\n- Bo: sign\n### Bo\n1. 交报价\n- Ann\n  - Pay\nHall:\n- Paint it",
        [
            ("Dana", text)
            for text in ("@Ann, Send the lease", "@Bo, sign", "@Bo, 交报价", "@Ann, Pay", "Paint it")
        ],
    ),
    "a-finished-row": (
        f"{MINUTES}| Task | Owner | Status |\n| Fix login | Ann | Done |\n| Pay | Bo | |",
        [("Dana", "@Bo, Pay")],
    ),
    "a-standup": (
        "Ann:\nShipped: login\nToday: the deck\nBlockers: none\nBo: 昨天：联调\n本周计划：压测\nAnn: ok",
        [
            ("Ann", "Shipped: login\nToday: the deck\nBlockers: none"),
            ("Bo", "昨天：联调\n本周计划：压测"),
            ("Ann", "ok"),
        ],
    ),
    "an-empty-message": (
        "Ann\n2026年3月13日 09:05\nhi\n\nBo\n2026年3月13日 09:06\n\n\nCy\n2026年3月13日 09:07\n我发",
        [("Ann", "hi"), ("Cy", "我发")],
    ),
    "a-topic-before-an-action": (
        f"{MINUTES}- Lease: send the draft (Bo)\n- 测试环境：Ann周三前搭好\n- Cy: call the bank",
        [
            ("Dana", "@Bo, Lease: send the draft"),
            ("Dana", "测试环境：Ann周三前搭好"),
            ("Dana", "@Cy, call the bank"),
        ],
    ),
    "a-time-in-a-report": (
        "Ann 2026年3月13日 15:05\n故障\n\n开始时间 2026年3月13日 15:06\n我修\n\nBo 2026年3月13日 15:07\n好",
        [("Ann", "故障\n\n开始时间 2026年3月13日 15:06\n我修"), ("Bo", "好")],
    ),
    "zoom-replies": (
        "15:05:00 From Ann to Everyone:\n\tI will send the deck\n15:06:00 From Bo to Everyone:\n"
        '\tReacted to "I will send..." with 👍\n15:07:00 From Cy to Everyone:\n'
        '\tReplying to "I will send..."\n\t\n\tthanks\n',
        [("Ann", "I will send the deck"), ("Cy", "thanks")],
    ),
    "namesakes": (
        "张伟（财务）：我付款\n张伟（销售）：我报价\nAnn (she/her): ok\nNote (again): by noon\n",
        [("张伟（财务）", "我付款"), ("张伟（销售）", "我报价"), ("Ann", "ok\nNote (again): by noon")],
    ),
    "namesakes-in-a-transcript": (
        "WEBVTT\n\n00:01.000 --> 00:03.000\nAl (HR): I pay\n\n00:04.000 --> 00:06.000\nAl (IT): I order\n",
        [("Al (HR)", "I pay"), ("Al (IT)", "I order")],
    ),
    "a-form-in-a-message": (
        "Ann: who books?\nBo: me\nAddress: 12 High St\nBudget: £400\nAnn: thanks\n",
        [("Ann", "who books?"), ("Bo", "me\nAddress: 12 High St\nBudget: £400"), ("Ann", "thanks")],
    ),
    "odd-names-with-no-gaps": (
        "Ann 3/13 15:05:00\nwho?\n小陈（休假中，找李娜） 3/13 15:07:00\n我来\n"
        "挂了，就在 3/13 09:00:00\n已修\nAnn 3/13 15:10:00\nok\n",
        [("Ann", "who?"), ("小陈（休假中，找李娜）", "我来\n挂了，就在 3/13 09:00:00\n已修"), ("Ann", "ok")],
    ),
    "today-has-no-date": ("Ann 3月11日 09:05\nwho?\n\nBo 10:06\nme\n", [("Ann", "who?"), ("Bo", "me")]),
    "odd-names-wecom": (
        "Ann 3/13 15:05:00\nwho?\n\n王磊|运营 3/13 15:05:10\n我来\n\n13800138000 3/13 15:05:20\n好\n",
        [("Ann", "who?"), ("王磊|运营", "我来"), ("13800138000", "好")],
    ),
    "odd-names-qq": (
        "2026-03-13 15:05:00 Ann(123456)\nwho?\n\n2026-03-13 15:05:10 今天也要加油！(234567)\n我来\n",
        [("Ann", "who?"), ("今天也要加油！", "我来")],
    ),
    "odd-names-wechat": (
        "Ann\n2026年03月13日 15:05\nwho?\n\n李娜（休假中，有事留言）\n2026年03月13日 15:06\n我来\n",
        [("Ann", "who?"), ("李娜（休假中，有事留言）", "我来")],
    ),
    "odd-names-tencent": (
        "Ann(00:00:01): who?\n\n王磊|运营(00:00:10): 我来\n\n1024(00:00:20): 好\n",
        [("Ann", "who?"), ("王磊|运营", "我来"), ("1024", "好")],
    ),
    "zoom-cue-without-a-name": (
        "WEBVTT\n\n"
        + "".join(
            f"00:00:0{n}.000 --> 00:00:0{n}.900\n{said}\n\n"
            for n, said in enumerate(
                ["Ann: who?", "Bo Ng | Acme: me", "14155550134: me too", "Ann: Good.", "Bye."]
            )
        ),
        [("Ann", "who?"), ("Bo Ng | Acme", "me"), ("14155550134", "me too"), ("Ann", "Good. Bye.")],
    ),
    "zoom-private": (
        "15:05:00 From Ann to Everyone:\n\thi\n15:05:10 From Bo to Cy (direct message):\n\tsecret\n",
        [("Ann", "hi")],
    ),
    "zoom-chinese": (
        "15:05:00 从 陈静 对 所有人:\n\t好\n15:05:10 从 赵六 对 陈静(私信):\n\t密\n",
        [("陈静", "好")],
    ),
    "zoom-old": (
        "15:05:00\t From  Ann : hi\n15:05:10\t From  Bo  to  Cy(Privately) : secret\n",
        [("Ann", "hi")],
    ),
    "zoom-no-from": (
        "15:05:00 陈静对所有人说：好\n15:05:10 赵六对我说：密\n15:05:20 赵六对我说(私聊)：密\n",
        [("陈静", "好")],
    ),
    "zoom-german": (
        "15:05:00 Von Ann an Alle:\n\thi\n15:05:10 Von Bo an Cy (Direktnachricht):\n\tsecret\n",
        [("Ann", "hi")],
    ),
    "zoom-copied": (
        "Ann to Everyone 3:05 PM\nhi\nBo van der Berg to Cy Ng (direct message) 3:06 PM\nsecret\n",
        [("Ann", "hi")],
    ),
    "zoom-coloured": (
        "15:05:00 From Ann to Everyone:\n\thi\n\x1b[32m15:05:10 From Bo to Cy:\x1b[0m\n\tsecret\n",
        [("Ann", "hi")],
    ),
    "zoom-recording": ("00:05:00\tAnn:\thi\n00:05:10\tBo (Privately):\tsecret\n", [("Ann", "hi")]),
    "not-zoom": ("15:05:00 Le An Binh: hi\n15:05:10 李致远: 好\n", [("Le An Binh", "hi"), ("李致远", "好")]),
    "teams-pane": (
        "Search\nAnn Ito started transcription\nAI\n\nAnn Ito\n0 minutes 3 seconds0:03\n"
        "Ann Ito 0 minutes 3 seconds\nI'll send it.\nAnn Ito 0 minutes 6 seconds\nIt takes 5 minutes\nBN\n\n"
        "Bo Ng\n1 hour 2 seconds1:00:02\nBo Ng 1 hour 2 seconds\nOK\nAnn Ito stopped transcription\n",
        [("Ann Ito", "I'll send it. It takes 5 minutes"), ("Bo Ng", "OK")],
    ),
    "teams-pane-chinese": (
        "陈静\n0 分钟 3 秒0:03\n陈静 0 分钟 3 秒\n周五给\n赵六\n1 分钟1:00\n赵六 1 分钟\n好\n",
        [("陈静", "周五给"), ("赵六", "好")],
    ),
    "display-names": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nAnn: a\n\n00:03.000 --> 00:04.000\nBo | Corp: b\n\n"
        "00:05.000 --> 00:06.000\n15550100: c\n",
        [("Ann", "a"), ("Bo | Corp", "b"), ("15550100", "c")],
    ),
    "teams-old": (
        "0:0:1.0 --> 0:0:2.0\nAnn\nhi\n0:0:3.0 --> 0:0:4.0\nBo\nyes\n",
        [("Ann", "hi"), ("Bo", "yes")],
    ),
    "teams-notice": (
        "Ann  0:03\nhi\n\nBo  0:09\nyes\n\nAnn stopped transcription\n",
        [("Ann", "hi"), ("Bo", "yes")],
    ),
    "nickname": ('13/03/2026, 15:05 - Bo "B" Ng: hi\n', [('Bo "B" Ng', "hi")]),
    "paste": (
        "13/03/2026, 15:05 - Ann: see\n01/03/2026, 10:00 - Cy: I will\n13/03/2026, 15:06 - Bo: ok\n",
        [("Ann", "see\n> 01/03/2026, 10:00 - Cy: I will"), ("Bo", "ok")],
    ),
    "label-in-body": ("陈静:\n分工：\n甲\n\n赵六:\n好\n", [("陈静", "分工：\n甲"), ("赵六", "好")]),
    "feishu": (
        "陈静 2026年3月13日 15:05\n明天给（已编辑）\n赵六 撤回了一条消息\n"
        "赵六 2026年3月13日 15:06\n回复 陈静: 明天给\n上线：2026年3月20日 18:00\n好\n",
        [("陈静", "明天给"), ("赵六", "上线：2026年3月20日 18:00\n好")],
    ),
    "time-in-first-line": (
        "陈静 2026年3月13日 15:05\n好\n赵六 2026年3月13日 15:06\n评审改到 2026年3月18日 14:00\n你来准备\n"
        "陈静 2026年3月13日 15:07\n行\n",
        [("陈静", "好"), ("赵六", "评审改到 2026年3月18日 14:00\n你来准备"), ("陈静", "行")],
    ),
    "owner-then-date": (
        MINUTES + "- 修复超时，负责人：王磊，3月18日前\n",
        [("Dana", "@王磊, 修复超时，3月18日前")],
    ),
    "schedule": (
        "陈静 3/13 15:05:00\n定了吗\n\n赵六 3/13 15:06:10\n如下\n提测 3/16 18:00\n上线 3/18 22:00\n我来\n\n"
        "陈静 3/13 15:10:00\n好\n\n陈静邀请孙七加入群聊\n",
        [("陈静", "定了吗"), ("赵六", "如下\n提测 3/16 18:00\n上线 3/18 22:00\n我来"), ("陈静", "好")],
    ),
    "copied-lines": (
        "13/03/2026, 15:05 - Ann: see\n[12/03, 09:15] Cy: I will\n13/03/2026, 15:06 - Bo: ok\n",
        [("Ann", "see\n> [12/03, 09:15] Cy: I will"), ("Bo", "ok")],
    ),
    "a-label-in-a-later-list": (
        "Sync\nLocation: HQ\nAttendees:\n- Ann Lee (Ops)\n- Bo\n\nNotes\n- Location: Dock 4\n"
        "Action items\n- Order tape (Ann Lee)\nNext meeting: Bo books it",
        [
            ("Dana", text)
            for text in ("Location: Dock 4", "@Ann Lee, Order tape", "Next meeting: Bo books it")
        ],
    ),
    "a-schedule-line-on-another-day": (
        "Ann 2026年3月13日 09:31\n船期如下\n截关 2026年3月18日 17:00\n我发资料\nBo 2026年3月13日 09:40\n好",
        [("Ann", "船期如下\n截关 2026年3月18日 17:00\n我发资料"), ("Bo", "好")],
    ),
    "a-report-that-ends-in-a-time": (
        "Ann 2026-03-13 09:01\n好了吗\nBo 2026-03-13 09:03\n装车完成 2026-03-13 08:50\n"
        "Cy 2026-03-13 16:02\n好",
        [("Ann", "好了吗"), ("Bo", "装车完成 2026-03-13 08:50"), ("Cy", "好")],
    ),
    "a-log-line-without-the-comma": (
        "13/03/2026, 09:00 - Ann: log\n13/03/2026 08:45 - Gate: out\nI'll write\n13/03/2026, 09:05 - Bo: ok",
        [("Ann", "log\n13/03/2026 08:45 - Gate: out\nI'll write"), ("Bo", "ok")],
    ),
    "a-sailing-to-the-second": (
        "Ann 2026-03-13 10:00:11\n船期\n开船 2026-04-02 08:00:00\n我发提单\nBo 2026-03-13 10:02:11\n收到",
        [("Ann", "船期\n开船 2026-04-02 08:00:00\n我发提单"), ("Bo", "收到")],
    ),
    "a-reply-that-is-only-a-time": (
        "Ann\n2026年3月13日 09:01\n几点？\n\nBo\n2026年3月13日 09:02\n7:30\n\n"
        "Ann\n2026年3月13日 09:03\n集合\n14:30",
        [("Ann", "几点？"), ("Bo", "7:30"), ("Ann", "集合\n14:30")],
    ),
    "an-attendee-by-first-name": (
        "Sync\nAttendees: Ann, Raj Patel\nNotes\nRaj: fine\n\nAction items\n- Raj: get quotes",
        [("Raj Patel", "fine"), ("Dana", "@Raj Patel, get quotes")],
    ),
    "a-schedule-after-a-paragraph": (
        "Ann 3-13 09:01\n安排\n\n进场 3-18 08:00\n我寄器材\nBo 3-13 09:10\n收到",
        [("Ann", "安排\n\n进场 3-18 08:00\n我寄器材"), ("Bo", "收到")],
    ),
    "an-odd-name-in-its-place": (
        "Ann 2026-03-13 09:00\n早\nBo 2026-03-13 09:01\n好\n平安是福！ 2026-03-13 09:07\n我交费",
        [("Ann", "早"), ("Bo", "好"), ("平安是福！", "我交费")],
    ),
    "topics-with-no-bullets": (
        "Sync\nAttendees: Ann, Bo\n\nBoiler: Bo will order it\nAnn: agreed",
        [("Dana", "Boiler: Bo will order it"), ("Ann", "agreed")],
    ),
    "a-log-in-android": (
        "13/03/2026, 12:15 - Ann: see\n2026-03-13 11:58:01 ERROR db: refused\n13/03/2026, 12:25 - Bo: ok",
        [("Ann", "see\n2026-03-13 11:58:01 ERROR db: refused"), ("Bo", "ok")],
    ),
    "a-long-log": (
        "Ann 3/13 09:12:01\n看\n" + "2026-03-13 09:05:40 db: timeout\n" * 4 + "\nBo 3/13 09:13:00\n好",
        [("Ann", "看" + "\n2026-03-13 09:05:40 db: timeout" * 4), ("Bo", "好")],
    ),
    "words-like-a-notice": (
        "Ann\n2026年3月13日 09:05\n进群了吗\n\nBo\n2026年3月13日 09:06\n我已经邀请小周加入了群聊",
        [("Ann", "进群了吗"), ("Bo", "我已经邀请小周加入了群聊")],
    ),
    "a-drawing": ("13/03/2026, 08:08 - Ann: top.dxf (file attached)", [("Ann", "[file] top.dxf")]),
    "shifts": (
        "—— 2026-03-13 ——\n\nAnn  09:01\n\n安排\n早班 06:00\n晚班 18:00\n\nBo  09:05\n\n好的",
        [("Ann", "安排\n早班 06:00\n晚班 18:00"), ("Bo", "好的")],
    ),
    "a-rota-of-members": (
        "Ann 3/13 09:01:02\n值班：\nBo 3/21 09:00\nCy 3/22 09:00\n找我\n\nBo 3/13 09:02:10\n收到",
        [("Ann", "值班：\nBo 3/21 09:00\nCy 3/22 09:00\n找我"), ("Bo", "收到")],
    ),
    "a-timeline-in-whatsapp": (
        "14/03/2026, 09:05 - Ann: Timeline:\n13/03/2026, 22:10 - alarm\nI'll write\n"
        "14/03/2026, 09:06 - Bo: ok",
        [("Ann", "Timeline:\n13/03/2026, 22:10 - alarm\nI'll write"), ("Bo", "ok")],
    ),
    "an-edited-header": (
        "Ann 2026年3月13日 15:05\n收到\n\nBo 2026年3月13日 15:09 （已编辑）\n我明天交表",
        [("Ann", "收到"), ("Bo", "我明天交表")],
    ),
    "two-speakers-in-a-cue": (
        "1\n00:00:01,000 --> 00:00:03,000\n- Ann: And me?\n- Bo: You sign.\n\n"
        "2\n00:00:03,000 --> 00:00:05,000\nOne more thing: the gate.\n\n"
        "3\n00:00:05,000 --> 00:00:06,000\nIt sticks.",
        [("Ann", "And me?"), ("Bo", "You sign. One more thing: the gate. It sticks.")],
    ),
    "topic-label": (
        "Minutes\nAttendees: Ann, Bo\nNotes\n- Budget: cut it\n- Ann: agreed\n",
        [("Dana", "Budget: cut it"), ("Ann", "agreed")],
    ),
    "boxes": (
        MINUTES + "[x] Ann: Pay\n☑ Ann: File\n☐ Bo: Call\nNext meeting: 2026-03-20\n",
        [("Dana", "@Bo, Call")],
    ),
    "tabs": (MINUTES + "Task\tOwner\nCall\tAnn、Bo\n", [("Dana", "@Ann, Call"), ("Dana", "@Bo, Call")]),
}


@pytest.mark.parametrize("case", CASES)
def test_words_go_to_whoever_said_them(read, case):
    content, said = CASES[case]
    got = read(content=content, start=START)
    assert ([(fact.sender, fact.text) for fact in got.facts], got.errors) == (said, [])


@pytest.mark.parametrize(
    "line",
    [
        *(f"{owners}: Call" for owners in ("Ann, Bo", "Ann and Bo", "Ann & Bo", "Ann/Bo", "Ann和Bo")),
        *("Call (Ann, Bo)", "Call\n  Owner: Ann, Bo", "Call 负责人：Ann、Bo", "@Ann @Bo Call"),
        "Ann: Call; Bo: Call",
    ],
)
def test_an_action_with_two_owners_is_asked_of_each(read, line):
    got = read(content=f"{MINUTES}- {line}\n- 王和平：压测\n- Pay (net, gross)", start=START)
    assert got.texts == ["@Ann, Call", "@Bo, Call", "@王和平, 压测", "Pay (net, gross)"]


def test_a_time_well_before_the_start_counts_from_it(read):
    got = read(content="Ann  7:00\nhi\n\nBo  12:00\nyes\n", start=START)
    assert got.times == [at("03-13 15:12"), at("03-13 15:17")]


def test_a_heading_that_is_only_a_date_and_time_is_the_start(read):
    got = read(content="Review\nMarch 13, 2026, 3:05PM\n12m 3s\n\nAnn  0:00\nhi\n\nBo  1:00\nyes\n")
    assert got.times == [at("03-13 15:05"), at("03-13 15:06")]


@pytest.mark.parametrize("start", [None, datetime(2026, 3, 1, 9)])
@pytest.mark.parametrize("stamp", ["昨天 09:07", "10:06"])
def test_a_recent_message_under_a_dated_one_needs_the_day_of_the_copy(read, stamp, start):
    content = f"Ann 2026年3月10日 09:05\nwho?\n\nBo {stamp}\nme\n"
    with pytest.raises(InputError, match="on which day the chat was copied"):
        read(content=content, start=start)
    assert read(content=content, start=START).times[1] in (at("03-12 09:07"), at("03-13 10:06"))


def test_a_cue_with_a_broken_arrow_is_reported(read):
    content = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>hi\n\n00:03.000 -> 00:04.000\n<v Bo>lost\n"
    got = read(content=content, start=START)
    assert got.texts == ["hi"] and "is no cue's timing" in str(got.errors)
