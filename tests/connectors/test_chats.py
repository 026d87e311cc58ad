"""Chats and transcripts, as apps export them and as people paste them."""

import io
import json
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.connectors import chats
from tests.connectors.samples import zipped
from tests.support import at
from zhongshu import ingest_file
from zhongshu.policy.facts.stamping import derived_id
from zhongshu.state.errors import InputError

START = datetime(2026, 3, 13, 15, 5)
TIMES = [at("03-13 15:05"), at("03-13 15:06")]


def said(got):
    assert got.errors == []
    return [(fact.sender, fact.text) for fact in got.facts]


@pytest.mark.parametrize("app", chats.DATED)
def test_one_conversation_reads_the_same_from_each_app(read, app):
    windows = chats.DATED[app].replace("\n", "\r\n").encode("utf-8-sig")
    for got in (read(content=chats.DATED[app]), read(io.BytesIO(windows))):
        assert (said(got), got.times) == (chats.SAID, TIMES)


@pytest.mark.parametrize("form", [*chats.UNDATED, *chats.PLAIN])
def test_a_text_with_no_date_needs_its_start(read, form):
    content = (chats.UNDATED | chats.PLAIN)[form]
    with pytest.raises(InputError, match="--start"):
        read(content=content)
    got = read(content=content, start=START)
    assert said(got) == chats.SAID
    assert got.times == TIMES if form in chats.UNDATED else TIMES[0] == got.times[0] < got.times[1]


@pytest.mark.parametrize(
    "stamp",
    [
        "3/13/26, 3:{}\u202fPM", "13.03.26, 15:{}", "13/3/26, 3:{} p.\xa0m.", "13-03-2026 15:{}",
        "2026/3/13 下午3:{}", "26/3/13 下午3:{}", "13/3/26 下午3:{}",
        "2026/03/13 15:{}", "2026. 3. 13. 오후 3:{}", "13.3.2026 klo 15.{}",
        "13/03/26 15.{}", "13/03/2026 à 15:{}", "2026-03-13, 15 h {}", "13.03.26, 3:{} nachm.",
        "13/03/2026, 3:{} da tarde", "13/3/2569 15:{}", "١٣\u200f/٣\u200f/٢٠٢٦، ٣:{} م",
        "13.03.26 г., 15:{} ч.",
    ],
)  # fmt: skip
def test_whatsapps_dates_in_each_locale(read, stamp):
    got = read(content=chats.whatsapp(stamp))
    assert (said(got), got.times) == (chats.SAID, TIMES)


@pytest.mark.parametrize(
    ("written", "clock"),
    [
        ("12:05 AM", "00:05"),
        ("12:05 PM", "12:05"),
        ("凌晨12:05", "00:05"),
        ("中午1:05", "13:05"),
        ("晚上7:05", "19:05"),
    ],
)
def test_parts_of_the_day(read, written, clock):
    assert read(content=f"2026/3/13 {written} - Sam: hi").times == [at(f"03-13 {clock}")]


def days(*dates):
    return "".join(f"{date}, 10:00 - Sam: hi\n" for date in dates)


def test_day_and_month_are_settled_by_the_file_or_refused(read):
    with pytest.raises(InputError, match=r"03/02/2026.*--date-order"):
        read(content=days("03/02/2026", "04/02/2026"))
    assert read(content=days("03/02/2026"), date_order="mdy").times == [at("03-02 10:00")]
    assert read(content=days("03/02/2026", "01/03/2026")).times[0] == at("02-03 10:00")
    assert read(content=days("26/3/10", "26/3/11")).times[0] == at("03-10 10:00")
    got = read(content=days("13/03/2026", "32/03/2026"))
    assert (len(got.facts), got.errors[0].startswith("line 2")) == (1, True)


def test_a_date_with_no_year_is_the_latest_that_has_come_or_the_first_from_the_start(read):
    content = "Sam 12/30 10:00:00\nhi\n\nLi 1/2 10:00:00\nhello\n"
    assert [fact.at.year for fact in read(content=content).facts] == [2025, 2026]
    assert [fact.at.year for fact in read(content=content, start=datetime(2023, 12, 30)).facts] == [
        2023,
        2024,
    ]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("13/03/2026, 15:05 - Sam: lease v2.pdf (file attached)\nlease v2.pdf", "[file] lease v2.pdf"),
        ("13/03/2026, 15:05 - Sam: IMG-20260313-WA0001.jpg (liite)\nThe roof", "[image]\nThe roof"),
        ("13/03/2026, 15:05 - Sam: lease.pdf (second draft)", "lease.pdf (second draft)"),
        ("13/03/2026, 15:05 - Sam: <Medien ausgeschlossen>", "[file]"),
        ("13/03/2026, 15:05 - Sam: By Friday <This message was edited>", "By Friday"),
        ("13/03/2026, 15:05 - ~\u202fSam: @\u2068Li\u2069 use <div>", "@Li use <div>"),
        ("\u200e[13/03/2026, 15:05:00] Sam: a.pdf • 3 页 <attached: 00000012-a.pdf>", "[file] a.pdf"),
        ("\u200e[13/03/2026, 15:05:00] Sam: a.pdf • \u200e3 pages \u200edocument omitted", "[file] a.pdf"),
        ("\u200e[13/03/2026, 15:05:00] Sam: \u200eimage omitted", "[image]"),
        ("[13/03/2026, 15:05:00] Pay: \u200eMessages and calls are end-to-end encrypted.", None),
        ("13/03/2026, 15:05 - Sam: This message was deleted", None),
        ('13/03/2026, 15:05 - Sam changed the group name to "Pay: I will ship it"', None),
    ],
)  # fmt: skip
def test_whatsapps_attachments_edits_and_notices(read, line, text):
    got = read(content=f"{line}\n" + line.partition("15:05")[0].lstrip("\u200e") + _tail(line))
    assert said(got) == [("Sam", text)] * bool(text) + [("Li", "ok")]


def _tail(line):
    return "15:06:00] Li: ok" if "[" in line[:2] else "15:06 - Li: ok"


def test_a_zip_and_its_folder_are_one_chat_without_the_attachments(read, tmp_path):
    members = {"_chat.txt": chats.DATED["whatsapp-ios"].encode(), "00000003-notes.txt": b"Li: not said here"}
    got = read(content=zipped(members), name="WhatsApp Chat - Pay (1).zip")
    assert (said(got), got.facts[0].channel) == (chats.SAID, "Pay")
    (folder := tmp_path / "WhatsApp Chat - Pay").mkdir()
    for name, content in members.items():
        (folder / name).write_bytes(content)
    assert read(folder).facts == got.facts


def test_the_same_words_twice_in_a_minute_are_two_messages_in_their_order(read):
    lines = ("Sam: ok", "Li: and the lease?", "Sam: ok", "Li: thanks")
    got = read(content="".join(f"13/03/2026, 15:05 - {line}\n" for line in lines))
    assert [": ".join(one) for one in said(got)] == list(lines)
    assert len({derived_id(fact, fact.at) for fact in got.facts}) == 4


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("line", ["会议改到 15:00", "上线时间 2026-03-20 18:00", "2026-03-20"])
def test_a_line_that_only_looks_like_a_header_stays_in_its_message(read, gap, line):
    bodies = {"王磊 {}5": line, "李四 {}6": f"收到\n{line}", "王磊 {}7": "好"}
    content = gap.join(f"{head.format('2026-03-13 15:0')}\n{body}\n" for head, body in bodies.items())
    assert said(read(content=content)) == [("王磊", line), ("李四", f"收到\n{line}"), ("王磊", "好")]


def test_quotes_become_replies_and_notices_are_nobodys_words(read):
    rule = " ".join("-" * 15)
    content = (
        "王磊 3/13 15:05:00\n我周五给方案\n\n李四撤回了一条消息\n\n"
        f"李四 3/13 15:06:00\n「王磊：我周五给方案」\n{rule}\n好\n\n"
        '李四 3/13 15:07:00\n"赵六：\n我来付款"\n------\n谁说的\n\n李四 3/13 15:08:00\n[图片]\n'
    )
    got = read(content=content)
    assert got.texts == ["我周五给方案", "好", "> 赵六：\n> 我来付款\n谁说的", "[图片]"]
    assert got.facts[1].reply_to == derived_id(got.facts[0], got.facts[0].at)


def test_labels_links_and_lists_inside_a_message_name_no_speaker(read):
    rest = "Plan for 10:30\nNote: bring the lease\nhttps://corp.test/a\n- Li: slides"
    got = read(content=f"Sam: {rest}\nLi: see you at 15:00\nSam: ok at 15:00", start=START)
    assert said(got) == [("Sam", rest), ("Li", "see you at 15:00"), ("Sam", "ok at 15:00")]


def test_each_point_of_the_minutes_is_a_message_and_an_action_is_asked_of_its_owner(read):
    got = read(io.BytesIO(chats.MINUTES.encode()))
    assert said(got) == [
        ("Dana", "The refund queue is slow"),
        ("Li", "I'll look at the index tomorrow"),
        ("Dana", "@Sam, send the lease by Friday"),
        ("Dana", "@Li book the room\nfor ten people"),
    ]
    assert got.times[0] == at("03-13 15:00")
    chinese = (
        "支付周会\n时间：2026年3月13日\n记录人：陈静\n一、待办事项\n1、王磊：周五前出方案\n2、张伟负责压测"
    )
    assert said(read(content=chinese)) == [("陈静", "@王磊, 周五前出方案"), ("陈静", "张伟负责压测")]


def test_minutes_may_be_a_titled_list_with_a_table(read):
    table = "| # | Task | Owner | Due |\n|--|--|--|--|\n| 1 | Send the lease | Sam, Li | Friday |"
    content = f"Team notes 2026-03-13\n- Prices stay\n- We hire\n- We move\n- We ship\n{table}"
    assert read(content=content).texts[-2:] == ["@Sam, Send the lease Friday", "@Li, Send the lease Friday"]


def test_a_line_with_only_a_date_dates_the_lines_below_it(read):
    got = read(content="2026年3月13日 15:05\n王磊：明天给\n李四：好\n\n2026-03-14\n王磊：给了")
    assert (got.texts, got.times[::2]) == (["明天给", "好", "给了"], [TIMES[0], at("03-14 09:00")])


def test_a_speakers_cues_are_joined_until_a_pause(read):
    teams, zoom = read(content=chats.TEAMS, start=START), read(content=chats.ZOOM, start=START)
    assert said(teams) == [("Ito, Sam", "I'll send the R&D budget by Friday."), ("Li", "Note: thanks.")]
    assert said(zoom) == [("王磊", "方案我周五前给"), ("王磊", "还有一件事"), ("说话人 2", "好")]
    assert teams.times[1] == zoom.times[2] == TIMES[1]


def test_a_transcript_needs_its_start_unless_zoom_named_it(read):
    with pytest.raises(InputError, match="--start"):
        read(content=chats.TEAMS)
    assert read(content=chats.TEAMS, name="GMT20260313-070500_Recording.transcript.vtt").times[1] == TIMES[1]


def test_a_bad_cue_costs_only_itself(read):
    got = read(content=chats.TEAMS.replace("0:0:7.5", "soon"), start=START)
    assert (len(got.facts), got.errors[0].startswith("line 10: ")) == (2, True)


@pytest.mark.parametrize("app", chats.EXPORTS)
def test_an_export_keeps_replies_attachments_and_forwards(read, app):
    got = read(content=chats.EXPORTS[app])
    first, reply, forward, picture = got.facts
    assert (first.sender, first.channel, first.text, first.audience) == ("Sam", "Pay", "By Friday", None)
    assert (reply.text, reply.reply_to, picture.text) == ("Here\n[file] a.pdf", first.id, "[image]")
    assert forward.text.endswith("\n> I'll pay") and forward.reply_to is None
    assert (f"{first.at:%H:%M%z}", got.errors) == ("15:05+0800", [])
    assert read(content=json.dumps(json.loads(chats.EXPORTS[app]), sort_keys=True)).facts == got.facts
    cut = read(content=chats.EXPORTS[app].rpartition("I'll pay")[0])
    assert (len(cut.facts), cut.errors[0].startswith("message 4: ")) == (2, True)


def test_direct_chats_and_a_whole_account_are_for_those_who_spoke(read):
    direct = chats.DISCORD | {"channel": {"type": "DirectTextChat", "name": "Sam"}}
    other = chats.TELEGRAM | {"id": 43, "messages": [chats.telegram_message(2, "Hi", **{"from": "Mum"})]}
    account = {"about": "", "contacts": {"list": []}, "chats": {"about": "", "list": [chats.TELEGRAM, other]}}
    assert "Sam" in read(content=json.dumps(direct)).facts[0].audience
    facts = read(content=json.dumps(account)).facts
    assert {fact.audience for fact in facts} == {("Dana", "Sam"), ("Dana", "Mum")}
    assert len({fact.id for fact in facts}) == 5


def test_a_chat_is_ingested_from_python_once_and_follows_an_edit(team, tmp_path):
    def exported(text, **renamed):
        export = chats.TELEGRAM | renamed | {"messages": [chats.telegram_message(1, text)]}
        return io.BytesIO(json.dumps(export).encode())

    assert ingest_file(team.zs, exported("Lunch at noon")).new == 1
    assert ingest_file(team.zs, exported("Lunch at noon")).duplicates == 1
    assert ingest_file(team.zs, exported("Lunch at one", name="A new name")).new == 1
    assert [fact.id for fact in team.zs.facts()] == ["telegram:42:1", "telegram:42:1:edit:1"]


def test_the_command_takes_a_start_and_a_channel(cli, tmp_path):
    (tmp_path / "call.vtt").write_text(chats.TEAMS)
    cli("ingest", "call.vtt", "--start", "2026-03-13 15:05", "--channel", "pay")
    last = [fact for fact in cli.json("facts") if fact["kind"] == "message"][-1]
    assert (last["at"], last["channel"]) == ("2026-03-13T15:06:00+08:00", "pay")


SEEDS = [
    *(chats.DATED | chats.UNDATED | chats.PLAIN | chats.EXPORTS).values(),
    chats.TEAMS,
    chats.ZOOM,
    chats.MINUTES,
]
SPLICES = st.text(max_size=4) | st.sampled_from(["\n", ":", "99", "0", "/", " ", "[", "null", "\n\n", "-->"])


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(SEEDS), st.lists(st.tuples(st.integers(0, 999), st.integers(0, 5), SPLICES), max_size=3)
)
def test_a_damaged_chat_gives_storable_facts_or_a_plain_error(read, content, splices):
    for place, cut, inserted in splices:
        start = place % (len(content) + 1)
        content = content[:start] + inserted + content[start + cut :]
    with suppress(InputError):
        assert all(fact.model_dump_json() for fact in read(content=content, start=START).facts)


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_last_line_that_may_be_a_sender_or_a_schedule_is_named(team, gap):
    text = (
        f"Ann 2026-03-13 09:00\n早\n{gap}Bo 2026-03-13 09:05\n消防\n{gap}下次检查 2026-03-15 10:00\n我来准备"
    )
    (doubt,) = ingest_file(team.zs, io.BytesIO(text.encode())).doubts
    assert doubt.startswith(f"line {5 + 2 * len(gap)}: '下次检查'")
