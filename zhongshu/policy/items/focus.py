"""The agenda: what comes first, and why."""

from collections.abc import Iterable
from datetime import datetime

from zhongshu.policy.conflicts import rank
from zhongshu.policy.scoring import urgency
from zhongshu.state.items import AgendaEntry, Item

_CLOSES_WHEN = {
    "remind": "it is done, or three working days after the reminder",
    "risk": "it has been looked into, or has gone away",
    "worry": "it has been looked into, or has gone away",
}


def priority(item: Item, now: datetime) -> float:
    scores = item.scores
    return round(0.5 * urgency(item.due, now)[0] + 0.35 * scores.impact + 0.15 * scores.scope, 3)


def in_focus_order(items: Iterable[Item], now: datetime) -> list[AgendaEntry]:
    def place(item: Item) -> tuple[int, float, datetime]:
        origin = "pinned" if item.pinned else "watch" if item.state == "watching" else "concern"
        return rank("focus", origin), -priority(item, now), item.due or item.created_at

    return [entry_of(item, now) for item in sorted(items, key=place)]


def entry_of(item: Item, now: datetime) -> AgendaEntry:
    watching = item.state == "watching"
    promotes = "sure news of it arrives" + (", or its time passes" if item.next_action == "promote" else "")
    return AgendaEntry(
        item=item.id,
        kind="watch" if watching else "concern",
        goal=item.goal,
        words=item.said,
        who=item.who,
        asker=item.asker,
        channel=item.channel,
        state=item.state,
        due=item.due,
        assumed=item.assumed,
        overdue=is_overdue(item, now),
        looks_over=item.looks_over,
        priority=priority(item, now),
        why_now="pinned by the owner" if item.pinned else urgency(item.due, now)[1],
        close_condition=_CLOSES_WHEN.get(
            item.act, f"{item.who or 'someone'} delivers it, or it is called off"
        ),
        promote_condition=promotes if watching else None,
        expires_at=item.next_at if item.next_action == "expire" else None,
        next_action=item.next_action,
        next_at=item.next_at,
        live=item.live,
        flag=item.flag,
    )


def is_overdue(item: Item, now: datetime) -> bool:
    chased = item.is_open and item.state not in ("watching", "reminded")
    return chased and item.due is not None and not item.assumed and item.due <= now


def state_in_words(state: str) -> str:
    """A timer sets "chased" and "reminded", whether or not a message then left, so a list claims neither."""
    return {"chased": "nudge due", "reminded": "time has come"}.get(state, state)
