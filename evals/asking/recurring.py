"""A year of recurring tasks: how many questions they cost, and how many assumptions were wrong."""

from dataclasses import dataclass
from pathlib import Path

from evals.asking.world import FACT_NAMED, Owner
from zhongshu import Zhongshu


@dataclass
class Tally:
    """One task, as the simulated owner counts it."""

    needs: int
    questions: int = 0
    closed: int = 0
    assumed: int = 0
    wrong: int = 0
    unknown: int = 0
    """Needs that were neither asked about nor assumed."""


def assistant(db: Path, owner: Owner, **options) -> Zhongshu:
    return Zhongshu(db, "Dana", tz="Europe/Lisbon", clock=lambda: owner.now, **options)


def run(db: Path, seed: int, tasks: int) -> list[Tally]:
    owner, tallies = Owner(seed), []
    with assistant(db, owner) as zs:
        for number in range(1, tasks + 1):
            for statement in owner.live_on():
                zs.remember(statement)
            list(zs.tick())
            task = owner.next_task(number)
            plan, tally = zs.plan(task.as_plan()), Tally(len(task.needs))
            item = plan.steps[0].item
            asked = _answer_cards(zs, owner, tally)
            for need in task.unforeseen:
                zs.need(item, need["requirement"], blocking=need["blocking"])
                asked |= _answer_cards(zs, owner, tally)
            (step,) = zs.progress(plan.id).steps
            assert step.state != "blocked", f"{task.title} was never resumed"
            for need in (need for need in step.needs if need.gap not in asked):
                tally.unknown += need.value is None
                tally.assumed += need.value is not None
                if need.value is not None and not owner.is_right(need.requirement, need.value):
                    # The owner sees the result, and puts it right.
                    tally.wrong += 1
                    zs.remember(owner.statement(FACT_NAMED[need.requirement]))
            zs.close_item(item)
            tallies.append(tally)
    return tallies


def _answer_cards(zs: Zhongshu, owner: Owner, tally: Tally) -> set[str]:
    asked = set()
    while gap := next((gap for gap in zs.gaps() if gap.card), None):
        zs.answer(gap.card, owner.reply(gap.requirement, gap.candidate, choice=bool(gap.options)))
        asked.add(gap.id)
        tally.questions += 1
        tally.closed += gap.closed
    return asked
