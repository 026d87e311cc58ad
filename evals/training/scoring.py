"""Scores the reader alone, on the history that it produces itself."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from evals.training.corpus import Conversation, Row, parts_of
from evals.training.replay import Team
from zhongshu.perception.local import LocalReader
from zhongshu.state.reading import ACTS, LABEL_OF, Part, Reading, Scene

_WEIGHTY = {"open", "advance", "close", "remember", "escalate"}


@dataclass
class Judged:
    row: Row
    scene: Scene
    reading: Reading
    right: bool
    """As the reader put it, before a doubtful close is turned into a question."""


@dataclass
class Score:
    counts: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    judged: list[Judged] = field(default_factory=list)

    def figures(self) -> dict[str, float]:
        figures = {name: float(np.mean(hits)) for name, hits in sorted(self.counts.items())}
        sure = np.array([each.reading.parts[0].confidence for each in self.judged])
        right = np.array([each.right for each in self.judged])
        gaps = np.bincount((sure * 9.999).astype(int), sure - right)
        return figures | {
            "calibration_error": float(np.abs(gaps).sum() / len(sure)),
            "under_0.9": float((sure < 0.9).mean()),
            "right_over_0.9": float(right[sure >= 0.9].sum() / max((sure >= 0.9).sum(), 1)),
        }

    def __str__(self) -> str:
        return " ".join(f"{name}={value:.3f}" for name, value in self.figures().items())


def score(conversations: Iterable[Conversation], reader: LocalReader) -> Score:
    result = Score()
    for conversation in conversations:
        team = Team()
        for row in conversation:
            scene = team.scene(row)
            reading = reader.read(scene)
            known = set(team.letters.values())
            parts = team.apply(row, scene.message, reading.parts)
            _count(result.counts, row, parts, team, known)
            meant = [
                said.model_copy(update={"item": part.item})
                for said, part in zip(reading.parts, parts, strict=True)
            ]
            result.judged.append(Judged(row, scene, reading, _handled(row, meant, team)))
        opened = [part for row in conversation for part in parts_of(row) if part["expect"] == "open"]
        result.counts["tracked"] += [part["item"] in team.letters.values() for part in opened]
    return result


def _fits(label: Row, part: Part, team: Team) -> bool:
    allowed = LABEL_OF[part.act] in (label["expect"], *label.get("also", ()))
    return allowed and (part.item is None or team.letters[part.item] == label.get("item"))


def _handled(row: Row, parts: Sequence[Part], team: Team) -> bool:
    labels = parts_of(row)
    if len(labels) == 1:
        return all(_fits(row, part, team) for part in parts)
    needed = [label for label in labels if label["expect"] in _WEIGHTY]
    found = all(any(_fits(label, part, team) for part in parts) for label in needed)
    return found and all(any(_fits(label, part, team) for label in labels) for part in parts)


def _count(counts: dict[str, list[bool]], row: Row, parts: Sequence[Part], team: Team, known: set) -> None:
    labels, right = parts_of(row), _handled(row, parts, team)
    counts["handled"].append(right)
    counts["two_parts" if len(labels) > 1 else f"label_{row['expect']}"].append(right)
    if len(labels) == 1:
        counts["false_split"].append(len(parts) > 1)
    if not {name for label in labels for name in (label["expect"], *label.get("also", ()))} & _WEIGHTY:
        counts["false_alarm"].append(any(LABEL_OF[part.act] in _WEIGHTY for part in parts))
    for part in parts:
        letter = team.letters.get(part.item or "")
        if part.act in ACTS["close"]:
            counts["wrong_close"].append(not (letter and any(_fits(label, part, team) for label in labels)))
        if part.act in ACTS["open"]:
            counts["duplicates"].append(letter is not None and letter in known)
            owed = [label["who"] for label in labels if label["expect"] == "open" and label["item"] == letter]
            counts["who"] += [part.who == who for who in owed]
