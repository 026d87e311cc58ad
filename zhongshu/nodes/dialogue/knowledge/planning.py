"""A job of several steps becomes a plan, whose questions are asked and answered in the conversation."""

from collections.abc import Sequence
from datetime import timedelta

from zhongshu.language.clauses import is_question
from zhongshu.language.text import clip, value_in
from zhongshu.nodes.dialogue.understanding import candidates, errands
from zhongshu.nodes.dialogue.understanding.orders import instead, show_cards
from zhongshu.nodes.plans import drafting, matching
from zhongshu.perception.plans import replies
from zhongshu.perception.references import SURE, fits, pointer_in
from zhongshu.policy.items import changes
from zhongshu.policy.plans import asking
from zhongshu.policy.plans.asking import say
from zhongshu.policy.plans.gaps import Survey
from zhongshu.policy.sending import wording
from zhongshu.services import surveying
from zhongshu.services.dialogue import Turn, on
from zhongshu.services.dialogue.earlier import Earlier
from zhongshu.services.staging import Draft
from zhongshu.state.actions import Approval
from zhongshu.state.commands.plans import AnswerOnGap, ChangeAnswer, DropPlan, MakePlan, TakeBackAnswers
from zhongshu.state.gaps import Gap, Need, Topic
from zhongshu.state.items import Item
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.plans import MAX_TITLE, Objective

SHOWN = 12
_ANOTHER_JOB = 0.25
_CORRECTING: tuple[Intent, ...] = (
    "change", "move", "rename", "reassign", "amend", "move_reminder", "fragment", "no", "decide", "rule",
)  # fmt: skip
_FRESH_CARD = timedelta(hours=2)


@on("plan")
def plan(turn: Turn, meaning: Meaning) -> None:
    case, said = turn.case, meaning.text.strip()
    if turn.hosted or not errands.is_taken(turn, meaning):
        return turn.pass_on()
    start = said.find(errands.stretch(meaning, "text"))  # what stands before it is "please" or 帮我
    end = start + len(errands.stretch(meaning, "text"))
    asked = said[:end] if start >= 0 and said[end : end + 1] in (",", "，") and is_question(said) else said
    goal = clip(asked[start:] if 0 < 2 * start < len(said) else asked, MAX_TITLE).rstrip("。.?？")
    drafted = drafting.for_goal(turn.env, case.viewers, goal, case.now, said=turn.words)
    writes = turn.plan(MakePlan(drafted.outline, drafted.origin, drafted.inferred, drafted.procedure))
    objective = turn.tx.need(Objective, next(one.record for one in writes.outcomes if one.record))
    if objective.state == "proposed":
        return show_cards(turn, writes)
    steps = [turn.tx.need(Item, objective.item_id(step.id)) for step in objective.outline.steps]
    lines = [
        changes.with_note(
            turn.language, step.goal, changes.due(turn.language, step, case.now) if step.due else ""
        )
        for step in steps[:SHOWN]
    ]
    heading = say(turn.language, "started" if writes.records else "under_way", objective=objective.title)
    turn.reply("\n".join([heading, *changes.numbered(lines)]), about=steps)
    survey, needs = _survey(turn, objective.id)
    known = {
        need.requirement: value_in(survey.standings[need.topic].values[0])
        for need in needs
        if turn.sees(need) and survey.standings[need.topic].anchored
    }
    if known:
        turn.reply(say(turn.language, "going_with", known=_listed(turn, known)))
    return _ask(turn, objective.id, first=True)


def drops(turn: Turn, meaning: Meaning) -> bool:
    """Whether the words call off a whole plan: they fit its title, and none of its steps as well."""
    plans = turn.view.find(Objective, state="active") if turn.case.by_owner and not turn.answered else []
    words = pointer_in(meaning.words("ref") or meaning.text).words
    scores = fits(words, [(one.title,) for one in plans], None, loose=True)
    if not scores or (best := max(scores)) < SURE or scores.count(best) > 1:
        return False
    if max(fits(words, [(item.goal,) for item in candidates.followed(turn)], None), default=0) >= SURE:
        return False
    chosen = plans[scores.index(best)]
    turn.confirm(turn.say("drop_the_plan", title=chosen.title))
    turn.plan(DropPlan(chosen.id))
    turn.reply(turn.say("plan_dropped", title=chosen.title))
    return True


@on("q_gaps")
def still_needed(turn: Turn, meaning: Meaning) -> None:
    plans = turn.view.find(Objective, state="active")
    if not (plans and turn.case.by_owner):
        instead(turn, meaning, "q_blocked")
    scores = fits(pointer_in(meaning.words("ref") or "").words, [(one.title,) for one in plans], None)
    _ask(turn, max(zip(scores, plans, strict=True), key=lambda pair: (pair[0], pair[1].created_at))[1].id)


def _survey(turn: Turn, objective: str | None = None) -> tuple[Survey, list[Need]]:
    draft = Draft(turn.tx, turn.tx.planned)
    needs = [need for need in surveying.open_needs(draft) if objective in (None, need.objective)]
    needs.sort(key=lambda need: (need.created_at, need.place))
    return surveying.survey(draft, (need.topic for need in needs), turn.case.now), needs


def _open(turn: Turn, objective: str | None = None) -> list[tuple[Gap, Topic]]:
    """In the order that the plans need them. A candidate is for the owner's eyes only."""
    survey, needs = _survey(turn, objective)
    gaps = {gap.id: gap for gap in survey.queue(needs)}
    found = [(gaps[one], survey.topics[one]) for one in dict.fromkeys(n.topic for n in needs) if one in gaps]
    hidden = {"candidate": None, "options": (), "sources": ()}
    return [(gap if turn.sees(topic) else gap.model_copy(update=hidden), topic) for gap, topic in found]


def _listed(turn: Turn, values: dict[str, str]) -> str:
    pairs = (say(turn.language, "pair", need=need, value=clip(value, 100)) for need, value in values.items())
    return ("；" if turn.language == "zh" else "; ").join(pairs)


def _ask(turn: Turn, objective: str, *, first: bool = False) -> None:
    """It names all that is missing, and ends on one question, so that a bare answer has one meaning."""
    language, missing = turn.language, _open(turn, objective)
    asked = [(gap, topic) for gap, topic in missing if not _was_declined(turn, topic)]
    if not asked:
        names = wording.listed(language, [topic.name for _, topic in missing])
        return turn.reply(say(language, "left_open" if missing else "all_known", needs=names))
    gap, topic = asked[0]
    if len(asked) > 1:
        turn.reply(
            say(
                language,
                "to_know" if first else "still_to_know",
                needs=wording.listed(language, [one.name for _, one in asked]),
            )
        )
    question = asking.question(gap, topic.model_copy(update={"language": language}))
    return turn.reply(question, listing=[topic for _, topic in asked])


def _was_declined(turn: Turn, topic: Topic) -> bool:
    card = turn.tx.get(Approval, topic.card or "")
    return topic.asked is not None and (card is None or card.state != "waiting")


def was_just_asked(earlier: Earlier) -> bool:
    return any(one.startswith(f"{Topic.PREFIX}_") for one in earlier.just_listed)


def hear(turn: Turn, meanings: Sequence[Meaning]) -> Sequence[Meaning]:
    """Take the owner's answers to her plans' questions. The result is what else the turn does."""
    if not turn.case.by_owner or turn.hosted or turn.earlier.question:
        return meanings
    just_asked = was_just_asked(turn.earlier)
    if not (turn.addressed or just_asked):
        return meanings
    read = meanings if turn.addressed else turn.env.turns().read(turn.words)
    if turn.addressed and len(read) == 1 and _corrects(turn, read[0]):
        return []
    said = [
        one
        for one in read
        if not errands.is_order(one, "change", "leave", "back") or _names_a_need(turn, one)
    ]
    said = [one for one in said if one.odds_of("plan") < _ANOTHER_JOB]
    if not said or not (missing := {gap.id: (gap, topic) for gap, topic in _open(turn)}):
        return meanings
    by_card = _fresh_card(turn, list(missing.values())) if not just_asked else []
    waiting = by_card or [one for one in turn.earlier.listed if one in missing]
    # The latest plan is the likeliest to be meant.
    order = dict.fromkeys(
        (*waiting, *sorted(missing, key=lambda one: missing[one][1].needed_at, reverse=True))
    )
    wanted = [_wanted(turn, *missing[one], asked=one in waiting) for one in order]
    text = turn.words if len(said) == len(read) else " ".join(one.text.strip() for one in said)
    short = all(one.odds_of("fragment", "yes", "no") >= 0.5 for one in said)
    bare = bool(just_asked or by_card) and (turn.addressed or short)
    given = replies.shared_out(text, said, wanted, matching.judge_for(turn.job), turn.case.now, bare=bare)
    if (
        not given
        and just_asked
        and turn.addressed
        and waiting
        and all(one.odds_of("fragment", "change", "no") >= 0.5 for one in said)
    ):
        turn.reply(say(turn.language, "no_answer", need=missing[waiting[0]][1].name))
        _ask(turn, missing[waiting[0]][0].provenance.plan)
        return [one for one in meanings if one not in said and one in read]
    # After other talk, a time or a number may belong to that.
    if not given or (not (bare or just_asked) and turn.earlier.just_changed and "when" in said[0].slots):
        return meanings
    turn.addressed = True
    _take(turn, {one: (missing[one][1], words) for one, words in given.items()})
    _ask(turn, missing[next(iter(given))][0].provenance.plan)
    turn.focus = tuple(given)
    return [one for one in meanings if one not in said and one in read]


def _corrects(turn: Turn, meaning: Meaning) -> bool:
    """Take a new value for something that the latest plan knows already."""
    plans = turn.view.find(Objective, state="active") if meaning.odds_of(*_CORRECTING) >= 0.5 else []
    if not plans:
        return False
    (survey, needs), slots = _survey(turn, plans[-1].id), plans[-1].outline.slots
    topics = {need.topic: survey.topics[need.topic] for need in needs if turn.sees(need)}
    kinds = {one: slot.kind if (slot := slots.get(topic.name)) else None for one, topic in topics.items()}
    known = [one for one in topics if survey.standings[one].anchored]
    # A bare value is a correction only amid talk of the plan, and if no open question could take it.
    amid = not topics.keys().isdisjoint((*turn.earlier.listed, *turn.earlier.just_changed))
    asked = {kind for one, kind in kinds.items() if one not in known}
    given = replies.corrected(
        turn.words,
        [replies.Wanted(one, topics[one].name, kinds[one], False, False) for one in known],
        matching.judge_for(turn.job),
        turn.case.now,
        unnamed=[kind for kind in kinds.values() if kind and amid and kind not in asked],
    )
    for one, words in given.items():
        turn.plan(ChangeAnswer(one, clip(words, MAX_TITLE)))
        old, new = (value_in(each.standings[one].values[0]) for each in (survey, _survey(turn)[0]))
        turn.reply(say(turn.language, "changed", need=topics[one].name, old=old, new=new))
    if given:
        _ask(turn, plans[-1].id)
        turn.focus = tuple(given)
    return bool(given)


def take_back(turn: Turn, fact_id: str) -> None:
    writes = turn.plan(TakeBackAnswers(fact_id))
    topics = [record for record in writes.records if isinstance(record, Topic)]
    survey, needs = _survey(turn)
    back = {
        topic.name: value_in(standing.values[0])
        for topic in topics
        if turn.sees(topic) and (standing := survey.standings.get(topic.id)) and standing.anchored
    }
    turn.reply(say(turn.language, "taken_back"))
    if back:
        turn.reply(say(turn.language, "going_with", known=_listed(turn, back)))
    if objective := next((need.objective for need in needs if need.topic == topics[0].id), None):
        _ask(turn, objective)


def _names_a_need(turn: Turn, meaning: Meaning) -> bool:
    """As "venue: Luigi's" does, which also reads like giving an item to Luigi."""
    text = meaning.text.strip()
    if value_in(text) == text:
        return False
    judge = matching.judge_for(turn.job)
    return any(judge.labels(topic.name, text) for _, topic in _open(turn))


def _fresh_card(turn: Turn, missing: Sequence[tuple[Gap, Topic]]) -> list[str]:
    """A lone question that came as a card since the last reply is the one that a bare answer is to."""
    cards = turn.tx.find(
        Approval, id=tuple(topic.card for _, topic in missing if topic.card), state="waiting"
    )
    since = max([turn.case.now - _FRESH_CARD, *(reply.created_at for reply in turn.earlier.replies[:1])])
    return [cards[0].subject or ""] if len(cards) == 1 and cards[0].created_at >= since else []


def _wanted(turn: Turn, gap: Gap, topic: Topic, *, asked: bool) -> replies.Wanted:
    objective = turn.tx.get(Objective, gap.provenance.plan)
    slot = objective.outline.slots.get(topic.name) if objective else None
    return replies.Wanted(gap.id, topic.name, slot.kind if slot else None, asked, gap.closed, not topic.once)


def _take(turn: Turn, given: dict[str, tuple[Topic, str]]) -> None:
    for gap_id, (_, words) in given.items():
        turn.plan(AnswerOnGap(id=gap_id, type="respond", text=words))
    standings = _survey(turn)[0].standings
    noted = {
        topic.name: value_in(standings[one].values[0]) if turn.sees(topic) else words
        for one, (topic, words) in given.items()
        if standings[one].anchored
    }
    if noted:
        turn.reply(say(turn.language, "noted", known=_listed(turn, noted)))
