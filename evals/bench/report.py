"""The tables and the chart of docs/speed.md."""

import os
import platform
import re
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure

from evals.bench.programs import Took
from evals.bench.racing import ROOT, Costs

PAGE, CHART = ROOT / "docs/speed.md", ROOT / "docs/speed.svg"
SYSTEMS = ("Zhongshu", "mem0 (FAISS)", "LangMem")


class Compared(NamedTuple):
    """Each list is in the order of SYSTEMS."""

    empty: Costs
    real: list[Costs]
    empty_beside_real: Costs
    imported: Took
    """For each message."""
    few: list[Costs]
    many: list[Costs]
    idle: list[Costs]
    search: list[Costs]
    counted: Costs
    remember: Costs
    with_model: Costs

    @property
    def searches(self) -> list[float]:
        return [statistics.median(costs.each) for costs in self.search]

    def sent(self, what: str) -> list[float]:
        return [costs.served_each(what) for costs in (self.with_model, *self.few[1:])]


class Alone(NamedTuple):
    smaller: Costs
    larger: Costs
    cold: dict[str, Took]
    at_size: dict[str, float]
    """Seconds of CPU, among 100,000 Facts."""
    disk: float
    memory: int


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def replace_section(name: str, text: str) -> None:
    marked = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.S)
    page = marked.sub(lambda found: f"{found[1]}{text}\n{found[2]}", PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")


def machine() -> str:
    system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    return f"Measured on {os.cpu_count()} cores ({system}), at a load average of {os.getloadavg()[0]:.1f}."


def _whole(costs: Costs) -> float:
    return costs.mean + costs.served_each("embedding")


def _cell(costs: Costs) -> str:
    return f"{_whole(costs):.1f}" + (f" ({costs.mean:.1f})" if costs.served["embedding"] else "")


def comparison(found: Compared) -> str:
    return table(
        ("", *SYSTEMS),
        [
            ("a real message, 50 memories stored, ms", *map(_cell, found.real)),
            ("a short message, 50 memories stored, ms", *map(_cell, found.few)),
            ("a short message, 10,000 stored, ms", *map(_cell, found.many)),
            ("small talk that leaves no memory, 10,000 stored, ms", *map(_cell, found.idle)),
            ("`remember`, 10,000 stored, ms", _cell(found.remember), "", ""),
            (
                "a short message with a chat model set, 50 stored, ms",
                _cell(found.with_model),
                "as above",
                "as above",
            ),
            ("search in 10,000, ms", *(f"{median:.2f}" for median in found.searches)),
            ("with the later write of its uses, ms", f"{statistics.median(found.counted.each):.2f}", "", ""),
            ("model calls a message, with a model set", *(f"{n:.2f}" for n in found.sent("calls"))),
            ("prompt characters a message, likewise", *(f"{n:,.0f}" for n in found.sent("characters"))),
        ],
    )


def _targets(found: Compared, alone: Alone) -> str:
    def row(what: str, figure: float, sign: str, goal: float, unit: str, detail: str = "") -> list[str]:
        met = figure <= goal if sign == "≤" else figure >= goal
        measured = f"{figure:.3g}{unit}" + (f" ({detail})" if detail else "")
        return [what, f"{sign} {goal}{unit}", measured, "met" if met else "**missed**"]

    ours, *peers = found.many
    smaller, larger, empty = alone.smaller.mean, alone.larger.mean, found.empty.mean
    bare, imported = found.empty_beside_real.mean, found.imported
    against, cores = (
        "against the empty graph",
        f"{1000 * imported.seconds:.1f} ms, on {imported.cpu / imported.seconds:.1f} cores",
    )
    rows = [
        (f"a real message, {against}", found.real[0].mean / bare, "≤", 6, "x", f"of {bare:.1f} ms"),
        ("the same in an import, in wall time", 1000 * imported.seconds / bare, "≤", 5, "x", cores),
        (f"a short message, {against}", found.few[0].mean / empty, "≤", 4, "x", f"of {empty:.1f} ms"),
        (
            "the better peer's add against ours, 10,000 stored",
            min(map(_whole, peers)) / ours.mean,
            "≥",
            10,
            "x",
        ),
        ("mem0's search against `recall`", found.searches[1] / found.searches[0], "≥", 2, "x"),
        *((f"`{name}` from a cold start", took.seconds, "≤", 0.4, " s") for name, took in alone.cold.items()),
        ("a process's first search, among 100,000 Facts", alone.at_size["search_history"], "≤", 0.2, " s"),
        ("`export` of those", alone.at_size["export"], "≤", 1, " s"),
        ("`forget --person` among those", alone.at_size["forget_person"], "≤", 1, " s"),
        (
            "a message among 100,000 Facts against 10,000",
            larger / smaller,
            "≤",
            1.1,
            "x",
            f"{larger:.1f} and {smaller:.1f} ms",
        ),
        ("a server's memory", alone.memory / 1e6, "≤", 600, " MB"),
        ("disk for a Fact", alone.disk / 1000, "≤", 3, " KB"),
    ]
    return table(("", "target", "measured", ""), (row(*given) for given in rows))


def _draw(found: Compared) -> None:
    panels = {
        "A real message, 50 stored (CPU ms)": [*map(_whole, found.real)],
        "A short message, 10,000 stored (CPU ms)": [*map(_whole, found.many)],
        "Search in 10,000 (CPU ms)": found.searches,
        "Prompt characters a message": found.sent("characters"),
    }
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, (title, values) in zip(figure.subplots(2, 2).flat, panels.items(), strict=True):
        bars = axes.barh(SYSTEMS, values, color=("#1f6feb", "#9aa4b1", "#9aa4b1"))
        axes.bar_label(bars, [f"{value:,.{int(value < 100)}f}" for value in values], padding=3)
        axes.set_title(title, loc="left", fontsize=11)
        axes.set(xticks=[], xlim=(0, 1.2 * max(values)), frame_on=False)
        axes.tick_params(length=0)
        axes.invert_yaxis()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(CHART, metadata={"Date": None, "Creator": None})


def write(found: Compared, alone: Alone) -> str:
    """Gives the table of targets."""
    _draw(found)
    replace_section("peers", f"{comparison(found)}\n\n{machine()}")
    replace_section("targets", targets := _targets(found, alone))
    return targets
