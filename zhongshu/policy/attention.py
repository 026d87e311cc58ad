"""When the digest comes, and how it reads."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo

from zhongshu.policy.text import clip
from zhongshu.policy.wording import Phrasebook
from zhongshu.state.actions import Approval
from zhongshu.state.digest import Digest
from zhongshu.state.memory import Entry
from zhongshu.state.records import Language
from zhongshu.state.tenants import Tenant

LISTED = 10
INSTANT = timedelta(microseconds=1)
"""News is due an instant after it happens, so what arrives with one digest goes in the next."""

say = Phrasebook(
    {
        "notice": ("This needs you now: {summary} ({id})", "这件事需要你尽快处理：{summary}（{id}）"),
        "cards": ("Waiting for you ({count}):", "等你处理（{count}）："),
        "added": ("Added to memory ({count}):", "新增记忆（{count}）："),
        "dormant": ("Gone dormant ({count}):", "进入休眠（{count}）："),
        "more": ("…and {count} more.", "……还有{count}条。"),
        "earlier": ("Earlier cards still in the inbox: {count}.", "收件箱里还有{count}张之前的卡片。"),
        "nothing": ("Nothing new since the last digest.", "上次摘要之后没有新内容。"),
    }
)


def interruptions_for(tenant: Tenant, card: Approval) -> int:
    """How far into the day's budget a card may reach. The last is kept for a call to step in."""
    return tenant.preferences.urgent_cards - (card.kind != "review")


def digest_time(tenant: Tenant, zone: tzinfo, earliest: datetime) -> datetime:
    local = earliest.astimezone(zone)
    today = datetime.combine(local.date(), tenant.preferences.digest_at, zone)
    return today if today >= local else today + timedelta(days=1)


def compose(
    language: Language,
    cards: Sequence[Approval],
    added: Sequence[Entry],
    dormant: Sequence[Entry],
    earlier: int,
) -> Digest:
    cards = sorted(cards, key=lambda card: not card.urgent)
    lines = []
    for heading, records in (("cards", cards), ("added", added), ("dormant", dormant)):
        if records:
            lines.append(say(language, heading, count=len(records)))
            lines += [f"· {clip(record.label, 160)} ({record.id})" for record in records[:LISTED]]
        if len(records) > LISTED:
            lines.append(say(language, "more", count=len(records) - LISTED))
    lines = lines or [say(language, "nothing")]
    if earlier:
        lines.append(say(language, "earlier", count=earlier))
    parts = {"cards": cards, "added": added, "dormant": dormant}
    return Digest.model_validate({"text": "\n".join(lines), "still_waiting": earlier, **parts})
