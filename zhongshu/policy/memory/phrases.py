"""What memory says, and the short answers that its cards take."""

from typing import Literal

from zhongshu.policy.text import folded, yes_or_no
from zhongshu.policy.wording import Phrasebook

Choice = Literal["yes", "no", "reference", "both", "archive"]

_CHOICES: dict[Choice, tuple[str, ...]] = {
    "yes": ("confirm", "renew", "replace", "确认", "续期", "替换"),
    "no": ("reject", "拒绝", "不存"),
    "reference": ("reference", "keepasreference", "参考", "仅供参考", "作为参考"),
    "both": ("both", "keepboth", "都保留", "都留", "两条都留"),
    "archive": ("archive", "归档"),
}

say = Phrasebook(
    {
        "propose": ("Remember this? {text}", "记住这条？{text}"),
        "replace": ("Replace “{old}” with this? {text}", "「{old}」要改成这条吗？{text}"),
        "rival": (
            "Remember this? {text} (It conflicts with “{old}”, which also waits.)",
            "记住这条？{text}（与待确认的「{old}」冲突）",
        ),
        "dispute": (
            "“{text}” conflicts with “{old}”. Approve to archive “{old}”, or reject to keep both.",
            "「{text}」与「{old}」冲突。同意则归档「{old}」，拒绝则两条都保留。",
        ),
        "expired": (
            "“{text}” has expired. Approve to renew it, edit to update it, or reject to archive it.",
            "「{text}」已到期。同意则续期，修改则更新，拒绝则归档。",
        ),
        "condition": (
            "“{text}” was to last until: {condition}. {sender} said: “{said}”. "
            "Approve to keep it, edit to update it, or reject to archive it.",
            "「{text}」的时效条件是：{condition}。{sender}说：「{said}」。同意则保留，修改则更新，拒绝则归档。",
        ),
        "departure": (
            "You confirmed “{text}” on {day}, but {sender} said: “{said}”. Does it still hold? "
            "Approve if so, edit to update it, or answer “archive”.",
            "你在{day}确认过「{text}」，但{sender}说：「{said}」。这条还有效吗？有效请同意，也可以修改，或回复「归档」。",
        ),
        "will_propose": ("I'll remember it once {owner} confirms.", "{owner}确认后我就记住。"),
        "will_propose_you": ("I'll remember it once you confirm.", "你确认后我就记住。"),
        "known": ("I already remember that.", "这条我已经记着了。"),
        "declined": (
            "{owner} has declined that before, so I have not asked again.",
            "这条{owner}之前没有同意，我就不再问了。",
        ),
        "declined_you": (
            "You have declined that before, so I have not asked again.",
            "这条你之前没有同意，我就不再问了。",
        ),
        "unseen": (
            "Only {owner} can confirm that, and cannot see this chat. Say it where {owner} can.",
            "只有{owner}能确认，但{owner}看不到这个对话，请在{owner}能看到的地方再说一次。",
        ),
        "offer": ("This may bear on what you just raised:", "这个话题和之前确认的内容有关，需要参考吗？"),
        "said": ("{sender} said it in {channel} on {day}.", "{sender}于{day}在 {channel} 提出。"),
        "proposed": ("{sender} proposed it on {day}.", "{sender}于{day}提议。"),
        "typed": ("{sender} typed it on {day}.", "{sender}于{day}手动录入。"),
    }
)


def choice(text: str) -> Choice | None:
    if (agreed := yes_or_no(text)) is not None:
        return "yes" if agreed else "no"
    return next((name for name, words in _CHOICES.items() if folded(text) in words), None)
