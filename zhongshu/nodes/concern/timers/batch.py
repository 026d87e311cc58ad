"""The daily batch: one card with the items that may be over, and the readings that may be commitments."""

from datetime import timedelta

from zhongshu.language.text import clip
from zhongshu.nodes.concern.by_hand.orders import followed
from zhongshu.nodes.concern.closing import close_item
from zhongshu.policy.adjudication import WORTH_OFFERING, ending_of
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import lifecycle
from zhongshu.policy.sending import attention, messages, wording
from zhongshu.services import cards, routines
from zhongshu.services.env import Job
from zhongshu.services.staging import stage
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import AnswerOnItems, AskAboutItems
from zhongshu.state.items import OPEN_STATES, SUBJECTS, Item, ItemState
from zhongshu.state.records import Link

ASK, ANSWER = AskAboutItems.verb, AnswerOnItems.verb
A_CARD = 20
_BEFORE_THE_DIGEST = timedelta(minutes=1)


def _may_be_over(item: Item) -> bool:
    return item.is_open and item.next_action == "check"


def _is_doubtful(item: Item) -> bool:
    silent = item.state == "watching" and item.next_action == "expire" and item.act not in SUBJECTS
    return silent and item.scores.confidence >= WORTH_OFFERING and not (item.small or item.looks_over)


def _is_listed(item: Item) -> bool:
    return _may_be_over(item) or _is_doubtful(item)


def schedule(job: Job, writes: Writes) -> Writes:
    """Set the timer for what needs the owner's word, and take back a card that has nothing left to ask."""
    order, written = job.case.fact.order, {r.id: r for r in writes.records if isinstance(r, Item)}
    if not written or (order and order.verb == ANSWER):
        return writes
    for live in {item.live for item in written.values() if _is_listed(item)}:
        writes += _ensure(job, live=live)
    moved_on = any(item.version > 1 and not _is_listed(item) for item in written.values())
    for card in job.tx.find(Approval, verb=ANSWER, state="waiting") if moved_on else ():
        ids = [entry["item"] for entry in card.payload["entries"]]
        if written.keys() & ids and all(record.id != card.id for record in writes.records):
            now = (written.get(item.id, item) for item in job.tx.find(Item, id=tuple(ids)))
            if listed := {item.id for item in now if _is_listed(item)}:
                dealt = [n for n, one in enumerate(ids, 1) if one not in listed]
                stage(job, writes, card, summary=_with_marks(card, dealt))
            else:
                writes += cards.withdraw(job, card, "the situation has changed")
    return writes


def _with_marks(card: Approval, dealt_with: list[int]) -> str:
    """The lines keep their numbers, and those that need no answer any more say so."""
    mark, starts = wording.say(card.language, "check_dealt_with"), tuple(f"{n}. " for n in dealt_with)
    lines = (line.removesuffix(mark) for line in card.summary.split("\n"))
    return "\n".join(line + mark if line.startswith(starts) else line for line in lines)


def _ensure(job: Job, *, live: bool) -> Writes:
    case = job.case
    digest = attention.digest_time(
        case.tenant, job.env.zone_for(case.tenant), case.now + 2 * _BEFORE_THE_DIGEST
    )
    return routines.ensure(job, ASK, digest - _BEFORE_THE_DIGEST, live=live)


def _to_check(job: Job, *, live: bool) -> list[Item]:
    """Those that may be over come first, since they are not being chased."""
    case = job.case
    asked = {card.item for card in job.tx.find(Approval, kind="question", state="waiting")}
    found = (i for i in job.tx.find(Item, state=OPEN_STATES, live=live) if i.id not in asked)
    hers = [item for item in found if may_see(case.tenant, (case.owner,), item.audience)]
    doubtful = sorted(filter(_is_doubtful, hers), key=lambda item: -item.scores.confidence)
    return [*sorted(filter(_may_be_over, hers), key=lambda item: item.touched_at, reverse=True), *doubtful]


@handles
def ask(job: Job, command: AskAboutItems) -> Writes:
    """A card's numbers never change under its reader: a new list is a new card."""
    case, (routine, writes) = job.case, routines.fired(job, command)
    listed = _to_check(job, live=routine.live)[:A_CARD]
    waiting = job.tx.find(Approval, verb=ANSWER, state="waiting", live=routine.live)
    shown = {entry["item"] for card in waiting for entry in card.payload["entries"]}
    if all(item.id in shown for item in listed):
        return writes
    language, lines = listed[0].language, []
    for number, item in enumerate(listed, 1):
        if number == 1 or _may_be_over(item) != _may_be_over(listed[number - 2]):
            lines.append(wording.say(language, "check_over" if _may_be_over(item) else "check_doubtful"))
        words = clip(item.latest or "" if _may_be_over(item) else item.said, 60)
        called_off = _may_be_over(item) and ending_of(item.latest_act) != "done"
        note = wording.say(language, "check_called_off") if called_off else ""
        lines.append(wording.about(item, "check_line", number=number, text=words) + note)
    entries = [
        {"item": item.id, "over": _may_be_over(item), "as": ending_of(item.latest_act)} for item in listed
    ]
    summary = "\n".join([*lines, wording.say(language, "check_how")])
    about = {"audience": (case.owner,), "payload": {"entries": entries}}
    card = messages.card(case, "batch", "question", ANSWER, summary, listed[0], **about)
    writes += Writes.joined(cards.withdraw(job, old, "a later list replaced it") for old in waiting)
    links = [Link.between(card, "caused_by", item) for item in listed]
    return writes + Writes([card], links, reasons=[f"{len(listed)} items need the owner's word"])


@handles
def answer(job: Job, command: AnswerOnItems) -> Writes:
    """An item that has moved on since the card was made is left as it now is."""
    card, given, writes = cards.settle(job, command)
    entries = card.payload["entries"]
    chosen = cards.lines_chosen(card, given, len(entries))
    for number, entry in enumerate(entries, 1):
        item = job.tx.get(Item, entry["item"])
        # A hand-over since is no news of whether it is over.
        unheard_of = item and item.is_open and number in chosen and item.touched_at <= card.created_at
        if item and entry["over"] and (_may_be_over(item) or unheard_of):
            writes += _settle_over(
                job, item, entry.get("as") or ending_of(item.latest_act) if number in chosen else None
            )
        elif item and not entry["over"] and _is_doubtful(item):
            writes += _settle_doubtful(job, item, yes=number in chosen)
        elif item and item.is_open and entry["over"] and number in chosen:
            writes.reasons.append(f"“{item.goal}” has had news since, and stays open")
    listed = {entry["item"] for entry in entries}
    more = any(item.id not in listed for item in _to_check(job, live=card.live))
    return writes + _ensure(job, live=card.live) if more else writes


def _settle_over(job: Job, item: Item, ending: ItemState | None) -> Writes:
    """The ending is the one that the card showed, whatever has happened to the item since."""
    if ending:
        return close_item(job, item, ending) + Writes(reasons=[f"“{item.goal}” is over"])
    return Writes.of(
        "advance_concern", lifecycle.resumed(job.case, job.case.revise(item)), f"“{item.goal}” is not over"
    )


def _settle_doubtful(job: Job, item: Item, *, yes: bool) -> Writes:
    if yes:
        return followed(job, item)
    return close_item(job, item, "dismissed") + Writes(reasons=[f"“{item.goal}” is dismissed"])
