"""Marking verdicts against labels."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zhongshu import Fact, Verdict
from zhongshu.state.reading import ACTS
from zhongshu.state.verdicts import Outcome

Row = dict[str, Any]
ON_ITEMS = ("open", "advance", "close")
WEIGHTY = (*ON_ITEMS, "remember", "escalate")
_LABELS = {
    "person_update": "person",
    "direct_action": "act",
    "close_concern": "close",
    "propose_memory": "remember",
    "propose_decision": "remember",
    "escalate": "escalate",
}


def load(paths: Iterable[Path]) -> list[Row]:
    """Rows of labelled conversations, from files or from each folder's `.jsonl` files."""
    rows = []
    for file in (f for path in paths for f in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])):
        for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):
            row = json.loads(line) if line.strip() else {}
            if "sender" in row and row.get("expect") not in ACTS:
                raise ValueError(f"{file}, line {number}: expect must be one of {', '.join(ACTS)}")
            if "sender" in row:
                rows.append(row)
    return rows


def fact_of(row: Row) -> Fact:
    """The message without its labels."""
    return Fact.model_validate({name: row[name] for name in Fact.model_fields if name in row})


@dataclass
class Mark:
    row: Row
    right: bool
    got: str
    confidence: float


@dataclass
class Marker:
    """Marks one tenant's messages in order, keeping track of which item stands for which labelled one."""

    labelled_as: dict[str, str | None] = field(default_factory=dict)
    hits: Counter[str] = field(default_factory=Counter)
    tries: Counter[str] = field(default_factory=Counter)

    def count(self, figure: str, hit: object) -> None:
        self.tries[figure] += 1
        self.hits[figure] += bool(hit)

    def mark(self, row: Row, verdict: Verdict) -> Mark:
        parts: list[Row] = row.get("parts", [row])
        done = self._handlings(parts, verdict.outcomes)

        def allows(part: Row, label: str, outcome: Outcome) -> bool:
            same = label not in ON_ITEMS or self.labelled_as.get(outcome.item or "") == part.get("item")
            return same and label in (part["expect"], *part.get("also", ()))

        def met(part: Row) -> bool:
            optional = "chat" in (part["expect"], *part.get("also", ())) and (not done or len(parts) > 1)
            return optional or any(allows(part, *handling) for handling in done)

        uncalled_for = [h for h in done if h[0] in WEIGHTY and not any(allows(part, *h) for part in parts)]
        right = all(map(met, parts)) and not uncalled_for
        self.count("handled", right)
        if not any(label in WEIGHTY for part in parts for label in (part["expect"], *part.get("also", ()))):
            self.count("false_alarms", uncalled_for)
        for handling in done:
            if handling[0] == "close":
                self.count("wrong_closes", handling in uncalled_for)
        for part in parts:
            self._details(part, next((o for label, o in done if allows(part, label, o)), None))
        if len(parts) > 1:
            self.count("two_parts", right)
        return Mark(row, right, done[0][0] if done else "chat", verdict.scores.confidence)

    def _handlings(self, parts: list[Row], outcomes: Iterable[Outcome]) -> list[tuple[str, Outcome]]:
        unopened = [part.get("item") for part in sorted(parts, key=lambda part: part["expect"] != "open")]
        done = []
        for outcome in outcomes:
            label = _LABELS.get(outcome.type)
            if outcome.item and label is None:
                label = "advance" if outcome.item in self.labelled_as else "open"
            if label == "open" and outcome.item:
                letter = unopened.pop(0) if unopened else None
                self.count("duplicates", letter and letter in self.labelled_as.values())
                self.labelled_as[outcome.item] = letter
            if label:
                done.append((label, outcome))
        return done

    def _details(self, part: Row, outcome: Outcome | None) -> None:
        if part["expect"] == "close":
            self.count("closed", outcome)
        if part["expect"] == "open":
            self.count("tracked", outcome)
        if outcome is None or outcome.item is None:
            return
        if part["expect"] == "open":
            self.count("who", outcome.who == part.get("who"))
        if part.get("due"):
            self.count("due", outcome.due and str(outcome.due.date()) == part["due"])
        elif part["expect"] == "open":
            self.count("invented_dates", outcome.due and not outcome.assumed)


def figures(markers: Iterable[Marker]) -> dict[str, float]:
    hits: Counter[str] = Counter()
    tries: Counter[str] = Counter()
    for marker in markers:
        hits.update(marker.hits)
        tries.update(marker.tries)
    return {name: round(hits[name] / tries[name], 3) for name in sorted(tries)}
