"""What stands before a colon: a speaker's name, or a label of minutes such as "Attendees"."""

import re

from zhongshu.connectors.files.chats.messages import may_be_name
from zhongshu.language.text import folded

_COLON = r"(?:：|:(?!//|\\)(?<!\d:(?=\d)))"  # not that of a link, a path or a time
_LABELLED = re.compile(
    rf"(?P<label>[^:：]{{1,100}}?)(?: ?[(（][^:：()（）]{{1,20}}[)）])? ?{_COLON}\s*(?P<words>.*)"
)
_LABELS = {
    "time": "date time when datetime 日期 时间 会议时间 会议日期 時間",
    "next": "nextmeeting nextmeetingdate nextsync nextcall 下次会议 下次会议时间 下次例会",
    "writer": "notetaker minutesby scribe 记录人 记录 会议记录人",
    "detail": """title subject topic location place where attendees attendee participants present absent
        apologies chair duration keywords 主题 会议主题 会议名称 地点 会议地点
        参会人 参会人员 与会人员 参与人 出席 缺席 关键词""",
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


def role_of(label: str) -> str | None:
    return _ROLES.get(folded(label[:40]))


def labelled(line: str) -> tuple[str, str] | None:
    """The label and the words of "Label: words"."""
    found = _LABELLED.fullmatch(line)
    label = found["label"].strip().lstrip("@") if found else ""
    is_short = len(label.split()) <= 4 and (label.isascii() or len(label) <= 20)
    return (
        (label, found["words"])
        if found and is_short and may_be_name(label) and label[0] not in ">#-"
        else None
    )


def display_name_in(line: str) -> tuple[str, str] | None:
    """For where a name is sure to stand: it may be long, hold a title and a firm, or be a phone number."""
    found = _LABELLED.fullmatch(line)
    return (found["label"].strip(), found["words"]) if found and not role_of(found["label"]) else None


def speaker_in(line: str) -> tuple[str, str] | None:
    found = labelled(line)
    return found if found and not role_of(found[0]) else None
