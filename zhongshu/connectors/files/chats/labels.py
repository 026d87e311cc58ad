"""What stands before a colon: a speaker's name, or a label of minutes such as "Attendees"."""

import re

from zhongshu.connectors.files.chats.messages import may_be_name
from zhongshu.language.text import folded

_COLON = r"(?:：|:(?!//|\\)(?<!\d:(?=\d)))"  # not that of a link, a path or a time
_LABELLED = re.compile(
    rf"(?P<label>[^:：]{{1,100}}?)(?P<aside> ?[(（][^:：()（）]{{1,20}}[)）])? ?{_COLON}\s*(?P<words>.*)"
)
_LABELS = {
    "time": "date time when datetime 日期 时间 会议时间 会议日期 時間",
    "next": "previousmeeting lastmeeting 上次会议 nextmeeting nextmeetingdate nextsync nextcall "
    "下次会议 下次会议时间 下次例会",
    "writer": "notetaker minutesby scribe 记录人 记录 会议记录人",
    "detail": """title subject topic location place where duration keywords
        主题 会议主题 会议名称 地点 会议地点 关键词""",
    "people": """attendees attendee participants present absent apologies chair
        参会 参会人 参会人员 参会者 与会 与会人 与会人员 参加 参加人 参加人员 参与人 出席 出席人 列席
        主持 主持人 请假 缺席""",
    "actions": """action actions actionitem actionitems nextsteps todo todos tasks followups
        待办 待办事项 行动项 行动计划 后续行动 下一步 下一步计划 任务 任务分工""",
    "section": """minutes meetingminutes meetingnotes agenda note notes summary discussion decision
        decisions risks update ps fyi
        会议纪要 纪要 议题 议程 会议内容 讨论 结论 会议结论 决议 决定 风险
        注意 文字记录""",
    "owner": "owner assignee who 负责人 责任人",
    "remark": "due duedate eta deadline status link 备注 注 截止 截止时间 截止日期 链接",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_FIELD_NAMES = """url address venue room budget cost price total amount quantity phone tel mobile email
    website login username password code ref reference order invoice version priority error warning example
    reason result reminder important edit cc attachment client customer project task
    goal context question answer
    yesterday today tomorrow lastweek thisweek nextweek monday tuesday wednesday thursday friday saturday
    sunday done doing inprogress progress plan plans next blocker blockers blocked issue issues problem
    地址 预算 费用 价格 金额 合计 数量 电话 手机 邮箱 网址 账号 密码 单号 订单号 版本 优先级 报错 原因
    结果 提醒 附件 状态 进度 联系人 收件人 客户 项目 目标 背景 问题 计划 阻塞 卡点 已完成 进行中
    frontend backend design marketing sales finance legal ops qa 前端 后端 测试 产品 设计 运维 市场 运营
    昨天 今天 明天 昨日 今日 明日 上周 本周 下周 周一 周二 周三 周四 周五 周六 周日"""
_FIELDS = frozenset(_FIELD_NAMES.split())
"""Labels that people put in a message, and that are nobody's name."""
_A_POINT = re.compile(
    r"第[一二三四五六七八九十\d]+[点条步个]?|首先|其次|最后|.{2,}是|(?:first|second|third)\b.*", re.I
)


def role_of(label: str) -> str | None:
    return _ROLES.get(folded(label[:40]))


def labelled(line: str) -> tuple[str, str] | None:
    """The label and the words of "Label: words"."""
    found = _LABELLED.fullmatch(line)
    label = found["label"].strip().lstrip("@") if found else ""
    is_short = len(label.split()) <= 4 and (label.isascii() or len(label) <= 20)
    if not (found and is_short and may_be_name(label)) or label[0] in ">#-" or _is_field(label):
        return None
    return _in_full(label, found), found["words"]


def _is_field(label: str) -> bool:
    """Also a pair of them, such as "Today's plan" or 本周计划."""
    word = folded(label.replace("'s ", " "))
    if _A_POINT.fullmatch(label):
        return True
    return word in _FIELDS or any(word[:n] in _FIELDS and word[n:] in _FIELDS for n in range(len(word)))


def _in_full(label: str, found: re.Match[str]) -> str:
    """A bracket such as "(Finance)" tells namesakes apart. Pronouns, as in "(she/her)", do not."""
    aside = found["aside"] or ""
    return label if role_of(label) or "/" in aside else label + aside


def display_name_in(line: str) -> tuple[str, str] | None:
    """For where a name is sure to stand: it may be long, hold a title and a firm, or be a phone number."""
    found = _LABELLED.fullmatch(line)
    if found is None or role_of(found["label"]):
        return None
    return _in_full(found["label"].strip(), found), found["words"]


def speaker_in(line: str) -> tuple[str, str] | None:
    found = labelled(line)
    if not found or role_of(found[0]):
        return None
    first, *rest = found[0].split()
    opens_a_sentence = first.istitle() and len(rest) > 1 and all(word.islower() for word in rest)
    return None if opens_a_sentence else found
