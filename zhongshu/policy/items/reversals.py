"""Saying what an undo or a redo does. It names records and quotes nobody, since verdicts survive erasure."""

from zhongshu.language.catalogs import Catalog
from zhongshu.policy.sending import wording
from zhongshu.state.actions import Action, Approval
from zhongshu.state.items import Item
from zhongshu.state.records import Language, Record

say = Catalog("undo")


def described(language: Language, changes: list[tuple[Record, Record]]) -> str:
    """Each pair is a record as it is, and as it will be."""
    said = []
    for now, then in changes:
        fields: dict[str, object] = {"id": then.id, "kind": then.KIND.replace("_", " ")}
        if isinstance(then, Item):
            due, next_at = (
                wording.when(language, then.due, timed=then.timed),
                wording.when(language, then.next_at),
            )
            fields |= {"who": wording.debtor(then, language), "due": due, "next_at": next_at}
        said += [say(language, line, **fields) for line in _lines(now, then)]
    return say(language, "and").join(dict.fromkeys(said))


def _lines(now: Record, then: Record) -> list[str]:
    if isinstance(now, Item) and isinstance(then, Item):
        return _of_item(now, then)
    if isinstance(then, Approval):
        return ["card_back" if then.state == "waiting" else "card_gone"]
    if isinstance(now, Action) and isinstance(then, Action):
        behind_a_card = "awaiting_approval" in (now.status, then.status)
        return [] if behind_a_card else ["message_back" if then.status == "queued" else "message_gone"]
    if then.KIND == "correction":
        return ["lesson_back" if getattr(then, "active", False) else "lesson_gone"]
    return ["other"]


def _of_item(now: Item, then: Item) -> list[str]:
    if then.state == "dismissed":
        return ["dismissed"]
    if now.is_open != then.is_open:
        return ["reopened" if then.is_open else "closed"]
    lines = [name for name in ("due", "who", "goal") if getattr(now, name) != getattr(then, name)]
    if now.pinned != then.pinned:
        lines.append("pinned" if then.pinned else "unpinned")
    return lines or ["next_at" if then.next_at and now.next_at != then.next_at else "news"]
