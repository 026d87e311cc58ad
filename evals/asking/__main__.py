"""Run the simulation: `python -m evals.asking`."""

import argparse
import tempfile
from pathlib import Path

from evals.asking import ranking, recurring

BUDGETS = (3, 5, 10)


def questions(seeds: range, tasks: int) -> None:
    print("seed quarter needs questions closed fewer assumed wrong unknown")
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            tallies = recurring.run(Path(folder) / "z.db", seed, tasks)
        for quarter in range(4):
            some = tallies[quarter * tasks // 4 : (quarter + 1) * tasks // 4]
            total = {name: sum(vars(tally)[name] for tally in some) for name in vars(some[0])}
            fewer = total["needs"] / max(total["questions"], 1)
            row = "{needs:5} {questions:9} {closed:6} {fewer:4.1f}x {assumed:7} {wrong:5} {unknown:7}"
            print(f"{seed:4} {quarter + 1:7} {row.format(fewer=fewer, **total)}", flush=True)


def repairs(seeds: range) -> None:
    runs = []
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            runs.append(ranking.run(Path(folder), seed, max(BUDGETS)))
    print("budget priority first-come ratio oracle  by seed")
    for budget in BUDGETS:
        ranked, plain, best = ([run[order][budget - 1] for run in runs] for order in runs[0])
        each = " ".join(f"{one / other:.1f}" for one, other in zip(ranked, plain, strict=True))
        ratios = f"{sum(ranked) / sum(plain):4.2f}x {sum(best) / sum(plain):5.2f}x"
        print(f"{budget:6} {sum(ranked):8.1f} {sum(plain):10.1f} {ratios}  {each}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=("questions", "ranking"))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tasks", type=int, default=200)
    options = parser.parse_args()
    if options.part != "ranking":
        questions(range(options.seeds), max(options.tasks, 4))
    if options.part != "questions":
        repairs(range(options.seeds))


main()
