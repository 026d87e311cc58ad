"""Loads the labelled corpus and splits it by conversation."""

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zhongshu.state.reading import ACTS, Act

CORPUS = Path(__file__).parent.parent / "corpus"
FOLDS = 2
_ONE_IN = 12

Row = dict[str, Any]
Conversation = list[Row]


@dataclass
class Corpus:
    conversations: list[Conversation]
    singles: list[Row]
    """E-mail sentences, social chatter and work messages, with no conversation around them."""

    def __add__(self, other: "Corpus") -> "Corpus":
        return Corpus(self.conversations + other.conversations, self.singles + other.singles)

    def texts(self) -> list[str]:
        rows = [row for conversation in self.conversations for row in conversation] + self.singles
        return list(dict.fromkeys(part["text"] for row in rows for part in (row, *row.get("parts", ()))))


def load(folder: Path) -> Corpus:
    tenants: dict[str, Conversation] = defaultdict(list)
    singles = []
    for path in sorted(folder.glob("*.jsonl")):
        for line in path.read_text(encoding="utf-8").split("\n"):
            if line:
                row = json.loads(line)
                (tenants[row["tenant"]] if "tenant" in row else singles).append(row)
    return Corpus(list(tenants.values()), singles)


def split(corpus: Corpus) -> tuple[list[Corpus], Corpus]:
    """The training folds, and a validation set that no weights are fitted to."""
    shares = [Corpus([], []) for _ in range(FOLDS + 1)]

    def share(key: str) -> Corpus:
        number, rest = divmod(zlib.crc32(key.encode()), _ONE_IN)
        return shares[number % FOLDS if rest else FOLDS]

    for conversation in corpus.conversations:
        share(conversation[0]["tenant"]).conversations.append(conversation)
    for row in corpus.singles:
        share(row["text"]).singles.append(row)
    return shares[:FOLDS], shares[FOLDS]


def parts_of(row: Row) -> list[Row]:
    return row.get("parts") or [row]


def defensible(part: Row) -> set[Act]:
    """Every act under the part's label or under one of its `also` labels."""
    return {act for label in (part["expect"], *part.get("also", ())) for act in ACTS[label]}


def is_chinese(conversation: Conversation) -> bool:
    return sum(any("\u4e00" <= c <= "\u9fff" for c in row["text"]) for row in conversation) * 2 > len(
        conversation
    )
