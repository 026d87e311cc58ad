"""Opening, advancing and closing items."""

from zhongshu.language.text import clip, is_addressed
from zhongshu.nodes.concern import edits, groups
from zhongshu.nodes.concern.closing import close_item, will_hear
from zhongshu.policy.adjudication import SURE_TO_CLOSE, SURE_TO_PROMOTE, WORTH_ASKING, ending_of
from zhongshu.policy.audience import is_reserved, may_see, narrowest
from zhongshu.policy.binding import is_member, only_claims
from zhongshu.policy.history import taken_up
from zhongshu.policy.items import lifecycle
from zhongshu.policy.sending import messages, wording
from zhongshu.policy.sending.risk import risk_of
from zhongshu.services import cards
from zhongshu.services.env import Job, RulingHandler
from zhongshu.state.actions import Permission
from zhongshu.state.cases import Binding, Ruling, Writes
from zhongshu.state.items import Item
from zhongshu.state.people import Person, person_id
from zhongshu.state.records import Link


def track(job: Job, ruling: Ruling) -> Writes:
    binding = ruling.bound
    if binding.item:
        return _advance(job, ruling, binding, binding.item)
    item = lifecycle.opened(job.case, binding, ruling.key, watch=ruling.type == "agenda_watch")
    if earlier := edits.earlier_item(job, ruling):
        return edits.follow(job, earlier, item)
    return Writes.of(ruling.type, item, facts=item.facts) + _acknowledge(job, item, binding)


def _advance(job: Job, ruling: Ruling, binding: Binding, item: Item) -> Writes:
    case, signal = job.case, binding.signal
    if item.is_group and signal.act == "done" and not ruling.doubt:
        return groups.ticked(job, item, case.fact.sender)
    if ruling.quiet:
        after = lifecycle.doubted(case, signal, item)
        return Writes([after] if after is not item else [])
    promote, take_date = ruling.type == "create_concern", ruling.doubt is None
    after = lifecycle.advanced(
        case, binding, item, promote=promote, take_date=take_date, reworded=edits.rewords_its_date(job, item)
    )
    after = taken_up(case, signal, after)
    # A doubt about the words goes to the daily batch. One about the speaker's right has a card of its own.
    misread = signal.label == "close" and case.fact.kind == "message" and signal.confidence < SURE_TO_CLOSE
    misread &= not only_claims(case, item)
    pressing = signal.confidence >= WORTH_ASKING or (item.due is not None and item.due <= case.now)
    if misread and after.looks_over and pressing and item.state != "watching":
        after = lifecycle.held(after)
    writes = Writes.of(ruling.type, after, facts=(*item.opened_by, case.fact.id) if promote else ())
    if ruling.doubt or (after.next_at, after.who, after.live) != (item.next_at, item.who, item.live):
        writes += cards.call_off(job, item, f"there is news of {item.id}")
    if ruling.doubt and not misread and item.state != "watching":
        writes += _ask_owner(job, ruling, after)
    answered_to = item.called or (None if is_member(case, item.who) else item.who)
    if answered_to and after.who == case.fact.sender != item.who and signal.act != "handover":
        writes += (
            _learn_alias(job, after.who, answered_to) if signal.confidence >= SURE_TO_PROMOTE else Writes()
        )
    return writes + _acknowledge(job, after, binding) if signal.act == "chase" else writes


def _learn_alias(job: Job, name: str, alias: str) -> Writes:
    person = job.tx.get(Person, person_id(name))
    if person is None or is_reserved(job.case.tenant, name) or alias.casefold() in job.case.aliases:
        return Writes()
    return Writes([job.case.revise(person, aliases=(*person.aliases, alias))])


def _ask_owner(job: Job, ruling: Ruling, item: Item) -> Writes:
    case, signal = job.case, ruling.bound.signal
    due = wording.when(item.language, signal.due, timed=signal.timed)
    summary = wording.about(
        item, f"card_{ruling.doubt}", sender=case.fact.sender, text=clip(signal.text), due=due
    )
    told, names = ("", []) if ruling.doubt == "date" else will_hear(job, item)
    card = messages.card(
        case,
        ruling.key,
        "question",
        "item.answer",
        summary + told,
        item,
        item=item.id,
        audience=narrowest(case.tenant, (item.audience, case.fact.audience)),
        payload={
            "doubt": ruling.doubt,
            "to": names,
            **signal.model_dump(mode="json", include={"due", "assumed", "timed"}),
        },
    )
    return Writes([card], [Link.between(card, "caused_by", item)])


def _acknowledge(job: Job, item: Item, binding: Binding) -> Writes:
    """Committed with the item, so "noted" is never said of something that was not stored."""
    case, fact = job.case, job.case.fact
    followed = item.state != "watching" and item.next_at is not None
    told = is_addressed(fact) or binding.signal.act in ("remind", "delegate")
    if not (item.who and told and followed and may_see(case.tenant, fact.audience, item.audience)):
        return Writes()
    reminding = item.next_action == "remind"
    lines = [("will_remind" if item.due else "no_time") if reminding else "tracking"]
    if binding.signal.repeats:
        lines.append("only_once")
    if not case.tenant.same_person(item.who, fact.sender):
        lines.append("will_read")
    if risk_of(case, "reminder" if reminding else "nudge", item.who, item, job.tx.find(Permission)) == "high":
        lines.append("needs_approval")
    fields = {
        "due": wording.when(case.language, item.next_at),
        "who": item.who,
        "text": wording.follow_up(item),
    }
    return messages.reply(case, "".join(wording.say.answering(case, line, **fields) for line in lines))


def close(job: Job, ruling: Ruling) -> Writes:
    binding = ruling.bound
    assert binding.item is not None
    item = binding.item.model_copy(update={"who": binding.who})
    # When thanks close the item, also cite the message that looked like its delivery.
    earlier = [item.latest_fact, job.case.fact.id] if item.looks_over and item.latest_fact else []
    return close_item(job, item, ending_of(binding.signal.act), earlier)


RULINGS: dict[str, RulingHandler] = {
    "agenda_watch": track,
    "create_concern": track,
    "advance_concern": track,
    "close_concern": close,
}
