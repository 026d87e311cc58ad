"""A backlog of open tasks, and an owner with time for only a few questions: which should they be?"""

import shutil
from collections import Counter
from pathlib import Path

from evals.asking.recurring import assistant
from evals.asking.world import Owner

BACKLOG = 40


def run(folder: Path, seed: int, budget: int) -> dict[str, list[float]]:
    """For each order, the demand-weighted confidence repaired after each question.

    Demand is the simulation's own count of the waiting needs, and not Zhongshu's figure.
    """
    owner, backlog = Owner(seed), folder / "backlog" / "z.db"
    demand, arrival = Counter(), {}
    with assistant(backlog, owner) as zs:
        for number in range(1, BACKLOG + 1):
            for statement in owner.live_on():
                zs.remember(statement)
            for need in zs.plan(owner.next_task(number).as_plan()).steps[0].needs:
                demand[need.gap] += 1
                arrival.setdefault(need.gap, len(arrival))
    orders = {
        "priority": lambda gaps: gaps[0],
        "first come": lambda gaps: min(gaps, key=lambda g: arrival[g.id]),
        # It reads the very figure that is scored, so it shows about how much there is to gain.
        "oracle": lambda gaps: max(gaps, key=lambda g: demand[g.id] * (1 - g.confidence)),
    }

    def lacking(gaps) -> float:
        return sum(demand[gap.id] * (1 - gap.confidence) for gap in gaps)

    repaired = {}
    for name, choose in orders.items():
        with assistant(shutil.copytree(backlog.parent, folder / name) / backlog.name, owner) as zs:
            gaps, repaired[name] = zs.gaps(), []
            before = lacking(gaps)
            for _ in range(budget):
                gap = choose(gaps)
                zs.answer(gap.id, owner.reply(gap.requirement, gap.candidate, choice=bool(gap.options)))
                gaps = zs.gaps()
                repaired[name].append(before - lacking(gaps))
    return repaired
