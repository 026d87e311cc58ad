"""Looking for words where a thief would: in the raw bytes of every file."""

import json
from io import BytesIO


def files_holding(folder, *texts):
    forms = [form for text in texts for form in (text.encode(), json.dumps(text)[1:-1].encode())]
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if any(form in path.read_bytes() for form in forms)]


def exported(zs, **options):
    out = BytesIO()
    zs.export(out, **options)
    return out.getvalue().decode()


def confirmed(team, text, sender="Dana", **fields):
    """The entry that a message becomes once the owner approves its card, and that message's id."""
    verdict = team.read_as("note", sender, f"zhongshu, remember: {text}", **fields)
    team.zs.approve(verdict.cards[0].id)
    return next(entry for entry in team.zs.entries() if text in entry.conclusion), verdict.fact


def promised(team, sender, text, **fields):
    """The id of the item that a promise opens, and of its message."""
    verdict = team.read_as("promise", sender, text, **fields)
    return verdict.outcomes[0].item, verdict.fact


def item_of(team, item_id):
    return next(item for item in team.zs.items(closed_too=True) if item.id == item_id)


def said(team):
    return [fact.text for fact in team.zs.facts() if not fact.order]
