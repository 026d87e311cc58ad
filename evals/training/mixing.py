"""Makes the corpus's tidy conversations more like real chat: crowded, and mostly noise."""

import random
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from evals.training.corpus import Conversation, Corpus, Row, is_chinese

_LOUNGE_TURNS = 20
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e)\b|我")
_CHAT = {"expect": "chat", "act": "chat"}


def social(corpus: Corpus, language: str) -> list[str]:
    return [
        row["text"]
        for row in corpus.singles
        if row["kind"] in ("social", "office") and row["lang"] == language
    ]


def lounges(corpus: Corpus, chance: random.Random, *, odd: bool = False) -> list[Conversation]:
    """Two people who only chat, a minute apart. If `odd`, some of it misleads the text models."""
    start = datetime(2026, 5, 6, 12, tzinfo=UTC)
    found = []
    for language in ("zh", "en"):
        texts = social(corpus, language)
        if odd:
            texts = _with_oddities(texts, corpus, language, chance)
        chance.shuffle(texts)
        for first in range(0, len(texts), _LOUNGE_TURNS):
            rows = [
                {"tenant": f"lounge-{language}", "id": str(n), "channel": "lounge", "text": text, **_CHAT}
                | {"at": (start + timedelta(minutes=n)).isoformat(), "sender": ("Sam", "Kit")[n % 2]}
                for n, text in enumerate(texts[first : first + _LOUNGE_TURNS])
            ]
            found.append(rows)
    return found


def _with_oddities(texts: list[str], corpus: Corpus, language: str, chance: random.Random) -> list[str]:
    """Real small talk is stranger than the corpus's: it rambles, and reports news and worries."""
    rambles = [" ".join(chance.sample(texts, 2)) for _ in range(len(texts) // 5)]
    mail = [row for row in corpus.singles if row["kind"] == "email" and row["lang"] == language]
    statements = [row["text"] for row in mail if not row["asks"] and not _FIRST_PERSON.search(row["text"])]
    conversations = [each for each in corpus.conversations if is_chinese(each) == (language == "zh")]
    worries = [row["text"] for each in conversations for row in each if row["act"] == "risk"]
    return texts + rambles + statements + worries[::2]


def alone(corpus: Corpus) -> list[Conversation]:
    """Each single work message as the first thing ever said."""
    place = {"tenant": "alone", "id": "1", "at": "2026-05-06T10:00:00+00:00", "channel": "team"}
    return [[place | row] for row in corpus.singles if row["kind"] == "work"]


def with_chatter(conversation: Conversation, chatter: Sequence[str], chance: random.Random) -> Conversation:
    """The same people also say idle things, now and then between a request and its answer."""
    people = sorted({row["sender"] for row in conversation})
    rows, noise = [], chance.choice((0.1, 0.1, 0.2, 0.65))
    for row in conversation:
        rows.append(row)
        while chatter and chance.random() < noise:
            place = {key: row[key] for key in ("tenant", "at", "channel")}
            said = {"id": f"x{len(rows)}", "sender": chance.choice(people), "text": chance.choice(chatter)}
            rows.append(place | said | _CHAT)
    return rows


def crowded(corpus: Corpus, chance: random.Random) -> list[Conversation]:
    """Several conversations at once in one team, so that many items are open together."""
    teams = []
    for language in ("zh", "en"):
        waiting = [each for each in corpus.conversations if is_chinese(each) == (language == "zh")]
        chance.shuffle(waiting)
        idle = [row for row in corpus.singles if row.get("act") == "chat" and row["lang"] == language]
        chatter = social(corpus, language) + 3 * [row["text"] for row in idle]
        while waiting:
            size = chance.choice((2, 3, 6, 14))
            group, waiting = waiting[:size], waiting[size:]
            teams.append(_merged([with_chatter(each, chatter, chance) for each in group], chance))
    return teams


def _merged(group: list[Conversation], chance: random.Random) -> Conversation:
    start = datetime.fromisoformat(group[0][0]["at"])
    rows = []
    for index, conversation in enumerate(group):
        # Whole weeks, so that "Friday" still falls as many days ahead.
        weeks = round((start - datetime.fromisoformat(conversation[0]["at"])) / timedelta(weeks=1))
        room = f"room{index - 1 if chance.random() < 0.2 else index}"
        channels = {conversation[0]["channel"]: room}
        for row in conversation:
            at = datetime.fromisoformat(row["at"]) + timedelta(weeks=weeks)
            channel = channels.get(row["channel"], f"{index}:{row['channel']}")
            rows.append(_renamed(row, f"{index}:") | {"at": at.isoformat(), "channel": channel})
    return sorted(rows, key=lambda row: datetime.fromisoformat(row["at"]))


def _renamed(row: Row, prefix: str) -> Row:
    renamed = row | {key: prefix + row[key] for key in ("id", "reply_to", "item") if key in row}
    if "parts" in row:
        renamed["parts"] = [_renamed(part, prefix) for part in row["parts"]]
    return renamed
