"""What the connectors themselves say."""

import re

from zhongshu.policy.wording import Phrasebook

# The forms in which Slack, Feishu, DingTalk, WeCom, Discord and their like call someone.
_CALL = re.compile(r"<(?=[!@#]|/?at\b)|@(?=_?all|everyone|here|channel|room|所有人|全体成员)", re.IGNORECASE)

say = Phrasebook(
    {
        "approve": ("Approve", "同意"),
        "reject": ("Reject", "拒绝"),
        "done": ("Done", "已完成"),
        "new_date": ("New date", "改期"),
        "not_mine": ("Not mine", "不是我的"),
        "stop": ("Stop", "别再提醒"),
        "noted": ("Noted: {choice}", "已记下：{choice}"),
        "working": ("Got it. This is taking a moment.", "收到，正在处理。"),
        "hello": (
            "Hello, I'm Zhongshu, {owner}'s assistant. I read this channel to keep track of what people "
            "promise, and I follow up in private. I read only the channels that I am invited to, and I "
            "erase a message when you delete it. Remove me from the channel and I stop.",
            "大家好，我是{owner}的助手中枢。我会阅读本群消息，记下大家答应的事，到期后私下提醒。"
            "我只读邀请我加入的群；你撤回的消息，我也会删除。把我移出本群，我就不再读了。",
        ),
        "down": (
            "I have lost {platform} and cannot read its messages: {cause}. I keep trying, and will fetch "
            "what I missed. `zhongshu doctor` shows how to mend it.",
            "与 {platform} 的连接断了，暂时读不到消息：{cause}。我会继续重连，并补读漏掉的消息。"
            "可运行 `zhongshu doctor` 查看修复方法。",
        ),
        "test": ("This is a test from `zhongshu doctor`.", "这是 `zhongshu doctor` 发出的测试消息。"),
    }
)


def inert(text: str) -> str:
    """It reads the same, and calls nobody: a zero-width space breaks each mention."""
    return _CALL.sub(lambda match: f"{match[0]}\u200b", text)
