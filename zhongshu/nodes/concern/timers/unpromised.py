"""The timers of expected work, and of a question that was put for someone."""

from zhongshu.language.text import clip
from zhongshu.nodes.concern.closing import close_item
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import attending, lifecycle
from zhongshu.policy.items.attending import say
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.state.cases import Writes
from zhongshu.state.items import Item


def wake(job: Job, item: Item) -> Writes | None:
    """None for what climbs the usual ladder."""
    if (item.act, item.next_action) == ("expectation", "promote"):
        return _raise(job, item)
    if (item.act, item.next_action) in (("inquiry", "nudge"), ("inquiry", "ask_date")) and not item.nudges:
        return _ask_again(job, item)
    return None


def _raise(job: Job, item: Item) -> Writes:
    """Nobody owes it, so the owner is told and nobody is chased."""
    case, owner = job.case, job.case.owner_in(item.language)
    if item.looks_over or not may_see(case.tenant, (owner,), item.audience):
        return close_item(job, item, "expired") + Writes(reasons=["it expired with no further news"])
    raised = case.revise(item, state="escalated", next_action=None, next_at=None)
    writes = Writes.of(
        "create_concern", raised, "the watch item's time has come with no news", item.opened_by
    )
    due = wording.when(item.language, item.due, timed=item.timed)
    text = say(item.language, "not_seen", who=item.who, said=clip(item.said, 200), due=due)
    return writes + messages.message(case, "report", owner, text, about=item, meant_for=item.next_at)


def _ask_again(job: Job, item: Item) -> Writes:
    """Whoever asked hears by the time that they named, even if it is only that there is no answer."""
    case, who = job.case, item.who or ""
    after = lifecycle.climbed(case, item.model_copy(update={"next_action": "nudge"}))
    writes = Writes.of("advance_concern", after, "the answer is still to come")
    writes += cards.call_off(job, item, "a later nudge replaced it", only_actions=True)
    writes += messages.message(case, "nudge", who, attending.question(item), about=item)
    text = say(item.language, "no_answer", who=who, question=item.goal)
    return writes + messages.message(case, "report", item.asker or case.owner, text, about=item)
