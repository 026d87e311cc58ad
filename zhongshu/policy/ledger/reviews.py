"""Judging a process by what was known at the time, and its result apart from that."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from zhongshu.policy.text import clip
from zhongshu.policy.wording import Phrasebook
from zhongshu.state.items import Item
from zhongshu.state.ledger import Decision
from zhongshu.state.records import Record
from zhongshu.state.reflection import UNSETTLED, Dissent, Finding

say = Phrasebook(
    {
        "dated": ("it had a firm date", "有明确的期限"),
        "warned": ("the change was flagged before the deadline", "变化在到期前就说明了"),
        "silent": ("the deadline passed with no word beforehand", "到期前没有任何说明"),
        "undated": ("it never had a firm date", "一直没有明确的期限"),
        "overruled": ("it went ahead with an objection unanswered", "异议尚未得到回应就推进了"),
        "grounded": ("its grounds were recorded", "记录了依据"),
        "ungrounded": ("no grounds were recorded", "没有记录依据"),
        "on_time": ("delivered on time", "按时交付"),
        "delivered": ("delivered", "已交付"),
        "late": ("delivered after the first date", "晚于最初的期限交付"),
        "cancelled": ("called off", "已取消"),
        "holds": ("it holds", "仍然有效"),
        "drifted": ("its basis has changed", "依据已经变化"),
        "replaced": ("it was replaced", "已被取代"),
        "remind_silent": (
            "For work like “{title}”, check in a day early.",
            "类似「{title}」的事，可以提前一天问一下。",
        ),
        "remind_undated": (
            "For work like “{title}”, agree a date at the start.",
            "类似「{title}」的事，可以一开始就定好日期。",
        ),
        "remind_overruled": ("Look again at the objection to “{title}”.", "可以再看看对「{title}」的异议。"),
        "remind_drifted": ("Confirm or change “{title}”.", "请确认或修改「{title}」。"),
        "evidence": ("“{title}”: {process}; {result}.", "「{title}」：{process}；{result}。"),
        "weekly": (
            "The week's review covered {count}. To keep in mind:",
            "本周复盘了 {count} 项，值得留意：",
        ),
    }
)
_WEAK = ("silent", "undated", "overruled", "ungrounded")
_RESULTS: dict[str, Literal["good", "poor"]] = {
    "on_time": "good",
    "delivered": "good",
    "holds": "good",
    "late": "poor",
    "drifted": "poor",
    "replaced": "poor",
}


def of_concern(history: Sequence[Item], dissents: Sequence[Dissent]) -> Finding:
    """`history` is each version of a closed concern, oldest first."""
    item = history[-1]
    first_due = next((version.due for version in history if version.due and not version.assumed), None)
    if first_due is None:
        process, result = "undated", "delivered"
    elif item.touched_at <= first_due:
        process, result = "dated", "on_time"
    else:
        process, result = "warned" if _warned(history, first_due) else "silent", "late"
    process = "overruled" if _unanswered(dissents) else process
    # A missing date is worth a reminder only where it cost a chase.
    reminds = process in ("silent", "overruled") or (process == "undated" and item.nudges > 0)
    return _finding(
        item, process, "cancelled" if item.state == "cancelled" else result, process if reminds else None
    )


def _warned(history: Sequence[Item], due: datetime) -> bool:
    before = (version for version in history if version.updated_at <= due)
    return any(v.latest_act == "block" or (v.due and v.due > due and not v.assumed) for v in before)


def of_decision(decision: Decision, dissents: Sequence[Dissent]) -> Finding:
    grounded = "grounded" if decision.basis or decision.reason else "ungrounded"
    process = "overruled" if _unanswered(dissents) else grounded
    result = "replaced" if decision.state == "superseded" else "drifted" if decision.flag else "holds"
    reminder = (
        "drifted"
        if result == "drifted"
        else "overruled"
        if process == "overruled" and decision.binds
        else None
    )
    return _finding(decision, process, result, reminder)


def _unanswered(dissents: Sequence[Dissent]) -> bool:
    return any(dissent.stance in UNSETTLED and dissent.kind != "preference" for dissent in dissents)


def _finding(subject: Record, process: str, result: str, reminder: str | None) -> Finding:
    language = subject.language
    return Finding(
        process="weak" if process in _WEAK else "sound",
        process_note=say(language, process),
        result=_RESULTS.get(result, "neutral"),
        result_note=say(language, result),
        reminder=reminder and say(language, f"remind_{reminder}", title=clip(subject.label, 60)),
    )
