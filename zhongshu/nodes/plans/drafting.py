"""From a goal to a plan: a confirmed procedure if one fits, else the chat model's, else a starter."""

import logging
from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from zhongshu.language.deadlines import find_deadline
from zhongshu.language.text import language_of_turn
from zhongshu.perception.plans import particulars, procedures, starters
from zhongshu.policy.audience import may_see
from zhongshu.policy.search import terms
from zhongshu.services.env import Env, Job
from zhongshu.state.base import Audience
from zhongshu.state.errors import InputError, ModelError
from zhongshu.state.gaps import Need, Topic
from zhongshu.state.memory import Entry
from zhongshu.state.plans import Drafted, Outline, Slot, parse_outline

FITS = 0.6
MAY_FIT = 0.42
KNOWN_NAMES = 60
log = logging.getLogger("zhongshu")


def for_goal(env: Env, viewers: Audience, goal: str, now: datetime, *, said: str | None = None) -> Drafted:
    """`said` is the whole request, if it was made in chat. There even a job of no known kind gets a plan."""
    drafted = _drafted(env, viewers, goal, now, said)
    return drafted._replace(outline=_filled(env, drafted.outline, said or goal, now))


def _drafted(env: Env, viewers: Audience, goal: str, now: datetime, said: str | None) -> Drafted:
    found = _from_procedure(env, viewers, goal)
    if found and not found.inferred:
        return found
    try:
        return _from_model(env, viewers, goal)
    except (InputError, ModelError):
        if found:
            return found
        undated = particulars.without(
            said or goal, [date.words for date in particulars.dates_in(said or goal, now)]
        )
        name = starters.name_for(undated.strip(", ，"), env.encoder())
        if name == starters.GENERAL and said is None:
            raise
        return Drafted(starters.outline(name, goal, language_of_turn(goal, "en")), "starter")


def _filled(env: Env, outline: Outline, said: str, now: datetime) -> Outline:
    """With what the request says: its dates in order, and a count, amount or place if it names just one."""

    def with_kind(slot: Slot) -> Slot:
        return slot.model_copy(
            update={"kind": slot.kind or particulars.kind_of(slot.requirement, env.encoder())}
        )

    outline, dates = outline.with_needs(with_kind), particulars.dates_in(said, now)
    found = particulars.found_in(said, now, env.encoder())
    # "Next month" dates the steps for now, and the day is still asked for.
    found["date"] = [*map(particulars.written, takewhile(lambda date: not date.assumed, dates))]
    values: dict[str, str] = {}
    for kind, given in found.items():
        names = [name for name, slot in outline.slots.items() if slot.kind == kind and slot.once is not False]
        if kind == "date" or len(given) == len(names) == 1:
            values |= zip(names, given, strict=False)
    outline = outline.with_needs(lambda slot: slot.model_copy(update={"value": values.get(slot.requirement)}))
    due = dates[0] if dates and outline.day else find_deadline(said, now)
    return outline.model_copy(update={"deadline": due.at}) if due else outline


def _from_procedure(env: Env, viewers: Audience, goal: str) -> Drafted | None:
    from zhongshu.perception.nearness import nearness
    from zhongshu.services.search import indexing

    with env.store.read(env.tenant) as tx:
        tenant = env.tenant_in(tx)
        near = tuple(match.id for match in indexing.nearest(env, tx, Entry.KIND, goal, 20))
        entries = [*tx.find(Entry, id=near), *tx.find(Entry, type="procedure")]
    usable = [
        (entry, outline)
        for entry in entries
        if (entry.trust, entry.state) == ("confirmed", "active")
        and not entry.filed_apart
        and may_see(tenant, viewers, entry.audience)
        and (outline := procedures.outline_in(entry, goal))
    ]
    if not usable:
        return None
    cosines = nearness(env.encoder(), [procedures.title_of(entry) for entry, _ in usable], [goal])
    cosine, (entry, outline) = max(
        zip(cosines, usable, strict=True), key=lambda p: (p[0], p[1][0].updated_at)
    )
    named = {*terms.of(procedures.title_of(entry))} <= {*terms.of(goal)}
    if cosine < MAY_FIT and not named:
        return None
    return Drafted(outline, "procedure", entry.id, inferred=cosine < FITS and not named)


def _from_model(env: Env, viewers: Audience, goal: str) -> Drafted:
    if (model := env.model()) is None:
        raise InputError(
            "no confirmed procedure fits that goal, and no chat model is set: "
            "give a plan with --file, or set ZHONGSHU_MODEL"
        )
    from zhongshu.perception import planner

    with env.store.read(env.tenant) as tx:
        tenant, topics = env.stored_tenant(tx), tx.find(Topic)
    if not env.may_spend(tenant):
        raise ModelError("the chat model's budget for today is spent: give a plan with --file")
    visible = (topic for topic in topics if may_see(tenant, viewers, topic.audience))
    known = [topic.requirement for topic in sorted(visible, key=lambda topic: topic.needed_at)[-KNOWN_NAMES:]]
    answered = planner.draft_plan(model, goal, known, env.now_in(tenant))
    env.spend(tenant, answered.tokens)
    try:
        return Drafted(parse_outline(answered.json() | {"objective": goal}), "model")
    except InputError as error:
        raise ModelError(f"the model's reply was refused: {error}") from error


def false_gaps(job: Job, needs: Sequence[Need]) -> list[Need]:
    """Those that the chat model strikes. It has no say over a HARD need, and its failure strikes none."""
    doubted, tenant = [need for need in needs if need.blocking != "HARD"], job.case.tenant
    if not doubted or (model := job.env.model()) is None or not job.env.may_spend(tenant):
        return []
    from zhongshu.perception import planner

    lines = [f"{need.objective_title} / {need.step_title}: {need.requirement}" for need in doubted]
    try:
        answered = planner.find_false_gaps(model, lines)
        job.env.spend(tenant, answered.tokens)
        struck = answered.json().get("strike")
    except ModelError as error:
        log.warning("no gap was struck: %s", error)
        return []
    return [need for n, need in enumerate(doubted, 1) if isinstance(struck, list) and n in struck]
