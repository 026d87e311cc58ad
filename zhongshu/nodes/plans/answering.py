"""The owner's answer to a gap, by its card or by its own id. It is a confirmation, so it becomes an entry."""

from collections.abc import Sequence
from datetime import datetime

from zhongshu.language.clauses import clauses
from zhongshu.language.text import folded, value_in, yes_or_no
from zhongshu.memory_store.provenance import journal
from zhongshu.nodes.plans import matching, questions
from zhongshu.perception.memory import drafting
from zhongshu.perception.plans import answers, particulars
from zhongshu.policy.items import lifecycle
from zhongshu.policy.memory import precedence
from zhongshu.policy.plans import steps
from zhongshu.policy.plans.reliability import words_of
from zhongshu.services import cards, surveying
from zhongshu.services.env import Job
from zhongshu.services.staging import Draft
from zhongshu.state.actions import Answer, Approval
from zhongshu.state.base import zone_named
from zhongshu.state.cases import Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.plans import AnswerOnGap, ChangeAnswer, TakeBackAnswers
from zhongshu.state.errors import RefusedError
from zhongshu.state.gaps import ONE_OFF, Gap, Need, Source, Topic
from zhongshu.state.items import Item
from zhongshu.state.memory import Entry
from zhongshu.state.plans import Objective, Outline
from zhongshu.state.records import Link, Record

SURE = 0.7
LASTS = 0.9


@handles
def answer(job: Job, command: AnswerOnGap) -> Writes:
    topic, given, writes = _addressed(job, command)
    draft = Draft(job.tx, writes)
    needs = [need for need in surveying.open_needs(draft) if need.topic == topic.id]
    survey = surveying.survey(draft, [topic.id], job.case.now)
    gap = next(iter(survey.queue(needs)), None)
    text = (given.text or "").strip()
    if given.type in ("edit", "respond") and not text:
        raise RefusedError("an answer needs some text")
    if gap is None:
        known = survey.standings[topic.id]
        present = f"It now reads: {known.values[0]}" if known.short is None else "No open step needs it."
        raise RefusedError(f"{topic.id} is no open gap. {present}")
    if not writes.records:
        questions.count(job, draft, topic, needs)
    sources = survey.standings[topic.id].sources
    yes, text = _read(job, text, closed=gap.closed) if text else (given.type == "approve", "")
    unknown = bool(text) and yes is None and answers.withholds(text, job.env.encoder())
    if given.type == "reject" or unknown or (gap.closed and yes is False):
        _decline(job, draft, topic, gap, wrong=yes is False)
    elif (chosen := _chosen(gap, text, yes=bool(yes))) is not None:
        _confirm(job, draft, topic, gap, sources[chosen])
    else:
        dated = _date_plans(job, draft, needs, text)
        _store(job, draft, topic, dated or text, None, lasting=topic.once and _is_a_habit(job, text))
    return draft.writes


@handles
def change(job: Job, command: ChangeAnswer) -> Writes:
    draft, topic = Draft(job.tx), job.tx.need(Topic, command.id)
    if not (needs := [need for need in surveying.open_needs(draft) if need.topic == topic.id]):
        raise RefusedError(f"no open step needs {topic.id}")
    _store(job, draft, topic, _date_plans(job, draft, needs, command.text) or command.text, None)
    return draft.writes


@handles
def take_back(job: Job, command: TakeBackAnswers) -> Writes:
    made = [step for step in journal.find(job.tx, fact=command.id) if not step.undone]
    if not any(step.kind == Topic.KIND and step.before for step in made):
        raise RefusedError(f"there is nothing to undo in {command.id}")
    draft = Draft(job.tx, Writes(reasons=["the answer is taken back"]))
    for step in made:
        record = job.tx.any_record(step.record)
        before = journal.fields_before(step) if step.before else {"state": "outdated"}
        if isinstance(record, Topic | Entry | Objective | Item) and (
            step.before or isinstance(record, Entry)
        ):
            changed = journal.fields_changed(job.tx, step) - {"asked", "card"} if step.before else {"state"}
            draft.change(job.case, record, **{name: before[name] for name in changed})
            draft.writes.undoes.append((step.record, step.version))
    return draft.writes


def _read(job: Job, text: str, *, closed: bool) -> tuple[bool | None, str]:
    """Whether it is a yes or a no, and its value. To a candidate, "no, window" is the answer "window"."""
    first, *rest = clauses(text) or [text]
    if closed and rest and yes_or_no(first) is not None:
        return _read(job, text[text.index(rest[0], len(first)) :], closed=closed)
    if (yes := yes_or_no(text)) is not None or not closed:
        return yes, text
    agrees = all(meaning.odds_of("yes") >= SURE for meaning in job.env.turns().read(text))
    return agrees or None, text


def _is_a_habit(job: Job, text: str) -> bool:
    """As in "we always go to Mario's", which holds for the next task too."""
    return any(
        one.odds_of("self", "standing", "rule", "remember") >= LASTS for one in job.env.turns().read(text)
    )


def take_given(job: Job, draft: Draft, outline: Outline) -> None:
    """Store the answers that came with a plan."""
    needs = {need.topic: need for need in draft.pending(Need)}
    for topic in draft.load(Topic, needs).values():
        if (slot := outline.slots.get(needs[topic.id].requirement)) and slot.value:
            _store(job, draft, topic, slot.value, None)


def _date_plans(job: Job, draft: Draft, needs: Sequence[Need], text: str) -> str | None:
    """A date is kept as a date, since "Friday" would not stay true. A plan's own day dates its steps."""
    case = job.case
    objective = job.tx.get(Objective, needs[0].objective)
    slot = objective and objective.outline.slots.get(needs[0].requirement)
    if not (objective and slot and slot.kind == "date"):
        return None
    day = objective.outline.day == slot
    # "Back on the 25th" is counted from the day of leaving.
    start = objective.outline.deadline if isinstance(objective.outline.deadline, datetime) else None
    found = particulars.dates_in(text, case.now, None if day else start)
    if len(found) != 1:
        return None
    if day:
        _date_steps(job, draft, objective, found[0].at)
    return particulars.written(found[0])


def _date_steps(job: Job, draft: Draft, objective: Objective, day: datetime) -> None:
    """A step that was given a date of its own keeps it."""
    case, zone = job.case, zone_named(objective.zone)
    outline = objective.outline.model_copy(update={"deadline": day})
    planned = steps.deadlines(objective.outline, zone, objective.updated_at)
    draft.change(case, objective, outline=outline)
    for step_id, due in steps.deadlines(outline, zone, case.now).items():
        item = draft.get(Item, objective.item_id(step_id))
        if item and item.is_open and item.due != due and item.due in (None, planned[step_id]):
            dated = draft.change(case, item, due=due)
            draft.put(dated if steps.is_held(dated) else lifecycle.restarted(case, dated, case.now))


def _addressed(job: Job, command: AnswerOnGap) -> tuple[Topic, Answer, Writes]:
    """The topic meant, the answer, and the writes that close its card if it has one."""
    given, topic = command, job.tx.get(Topic, command.id)
    card = job.tx.get(Approval, (topic.card or "") if topic else command.id)
    if topic and (card is None or card.state != "waiting"):
        return topic, given, Writes()
    if card and card.state == "lapsed":  # however late
        late = Writes([job.case.revise(card, state="answered")])
        return job.tx.need(Topic, card.subject or ""), given, late
    on_card = command.replacing(id=card.id if card else "", version=None if topic else command.version)
    card, _, writes = cards.settle(job, on_card)
    return job.tx.need(Topic, card.subject or ""), given, writes


def _chosen(gap: Gap, text: str, *, yes: bool) -> int | None:
    """Which of the gap's sources the owner chose; None when the text is an answer of its own."""
    if not text and not gap.closed:
        raise RefusedError(
            f"there is nothing to approve: use `answer {gap.id} TEXT` to give {gap.requirement}"
        )
    if not gap.options:
        return 0 if gap.closed and (yes or text == gap.candidate) else None
    if yes:
        raise RefusedError(f"choose by number, or give another answer: {'; '.join(gap.options)}")
    exact = [place for place, option in enumerate(gap.options) if folded(option) == folded(text)]
    numbered = [place for place in range(len(gap.options)) if text == str(place + 1)]
    return next(iter(exact + numbered), None)


def _decline(job: Job, draft: Draft, topic: Topic, gap: Gap, *, wrong: bool) -> None:
    """No to a candidate leaves an open question. No to a question leaves silence until another plan asks."""
    rejected = (*topic.rejected, *gap.sources) if wrong else topic.rejected
    sources = tuple(source for source in topic.sources if source.id not in rejected)
    asked = questions.signature(gap)
    draft.change(job.case, topic, rejected=rejected, sources=sources, asked=asked, card=None)
    if wrong and gap.gap_type == "stale":
        for entry in draft.load(Entry, gap.sources).values():
            draft.change(job.case, entry, state="outdated")
    draft.writes.reasons.append("the gap stays open")


def _confirm(job: Job, draft: Draft, topic: Topic, gap: Gap, source: Record) -> None:
    if not isinstance(source, Entry) or gap.gap_type == "missing":
        entry = _store(job, draft, topic, value_in(words_of(source)), source)
        if not isinstance(source, Entry):  # what rests on the guess now rests on a confirmation
            draft.writes.links.append(Link.between(source, "supports", entry))
        return
    now = job.case.now
    renewed = {"trust": "confirmed", "state": "active", "expires_at": precedence.renewed_until(source, now)}
    _settle(job, draft, topic, draft.change(job.case, source, confirmed_at=now, **renewed))


def _store(
    job: Job, draft: Draft, topic: Topic, value: str, basis: Record | None, *, lasting: bool = False
) -> Entry:
    fields = drafting.fields(answers.statement(topic.name if lasting else topic.requirement, value))
    fields["tags"] += (ONE_OFF,) * (topic.once and not lasting)
    entry = job.case.new(Entry, topic.id, like=topic, confirmed_at=job.case.now, **fields)
    draft.put(entry, Link.between(topic, "depends_on", entry))
    if isinstance(basis, Entry):
        draft.writes.links.append(Link.between(entry, "derived_from", basis))
    _settle(job, draft, topic, entry)
    return entry


def _settle(job: Job, draft: Draft, topic: Topic, entry: Entry) -> None:
    """The entry is now the topic's answer, and replaces the entries that gave another."""
    others = draft.load(Record, (s.id for s in topic.sources if s.sure and s.id != entry.id)).values()
    judge = matching.judge_for(job)
    beaten = [old for old in others if not judge.agree(topic.requirement, words_of(old), entry.conclusion)]
    for old in beaten:
        if isinstance(old, Entry):
            draft.change(job.case, old, state="outdated", superseded_by=entry.id)
            draft.writes.links.append(Link.between(entry, "supersedes", old))
    rejected = (*topic.rejected, *(old.id for old in beaten))
    draft.change(job.case, topic, sources=(Source(id=entry.id, sure=True),), rejected=rejected, asked=None)
    draft.writes.outcomes.append(outcome_on("record_only", entry))
    draft.writes.reasons.append("the answer is remembered")
