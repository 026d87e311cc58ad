"""Every turn gets a reply. One that no node answered is told what became of it."""

from zhongshu.language.text import without_vocative
from zhongshu.policy.facts.editing import original_of
from zhongshu.policy.items import changes
from zhongshu.policy.sending import messages
from zhongshu.services.dialogue.turn import Turn
from zhongshu.services.env import Job
from zhongshu.state.actions import Action, Approval
from zhongshu.state.cases import Writes
from zhongshu.state.items import Item


def answer(job: Job, writes: Writes) -> Writes:
    case, fact = job.case, job.case.fact
    called = fact.direct or without_vocative(fact.text) != fact.text.strip()
    if fact.kind != "message" or not called or fact.by_assistant:
        return writes
    turn = Turn(job.env, job.tx, case)
    replies = [one for one in writes.records if isinstance(one, Action) and one.type == "reply"]
    said = "\n".join(reply.text for reply in replies)
    # Beside a reply, only what the message reader's rulings did is still untold.
    ruled = {ruling.type for ruling in job.rulings if not ruling.quiet} - {"direct_action", "session_update"}
    if original_of(fact):  # an edit changes its item with no ruling of its own
        ruled |= {outcome.type for outcome in writes.outcomes if outcome.item}
    if not turn.talks or (replies and not (ruled and all(reply.args for reply in replies))):
        return writes
    for outcome in (one for one in writes.outcomes if one.type in ruled):
        record = next((r for r in writes.records if r.id == (outcome.item or outcome.record)), None)
        if (
            isinstance(record, Item)
            and turn.sees(record)
            and changes.quoted(case.language, record) not in said
        ):
            lines = changes.described(case.language, job.tx.get(Item, record.id), record, case.now)
            turn.lines += lines or [turn.say("news_noted", item=changes.named(case.language, [record]))]
        elif isinstance(record, Approval) and turn.sees(record):
            turn.reply(turn.say("waits", card=record.summary))
        elif outcome.type == "person_update":
            turn.reply(turn.say("about_you", text=without_vocative(fact.text)[:200]))
        elif not outcome.item and outcome.type.startswith("propose"):
            turn.reply(turn.say("proposed"))
    # A faint sign of an item's end is no outcome, but it does hold back the chasing.
    faint = {ruling.bound.item.id for ruling in job.rulings if ruling.quiet and ruling.bound.item}
    for item in (one for one in writes.records if isinstance(one, Item) and one.id in faint):
        if turn.sees(item):
            turn.lines += changes.described(case.language, job.tx.get(Item, item.id), item, case.now)
    # The review may have raised a card that no ruling asked for, such as one on drift.
    for card in (one for one in writes.records if isinstance(one, Approval) and not (replies or turn.lines)):
        if card.state == "waiting" and card.version == 1 and turn.sees(card):
            turn.reply(turn.say("waits", card=card.summary))
    text = turn.text or ("" if replies else turn.say("chat"))
    return writes + messages.reply(case, text) if text else writes
