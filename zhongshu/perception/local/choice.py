"""Picks one reading from the odds."""

from typing import NamedTuple

from zhongshu.perception.local.context import FREE_ACTS, NEWS_ACTS, ORPHAN, Odds
from zhongshu.state.reading import ACTS, LABEL_OF, Act, Label

COLUMNS: dict[Label, list[int]] = {
    label: [
        place for acts in (FREE_ACTS, NEWS_ACTS) for place, act in enumerate(acts) if LABEL_OF[act] == label
    ]
    for label in ACTS
}
# Nothing is done about an orphan, so it counts as chat.
COLUMNS["chat"].append(ORPHAN)

# A doubtful opening is only watched and a doubtful close only holds back the chasing, so both cost little.
_LEANING: dict[Label, float] = {"open": 2.0, "close": 1.5, "remember": 0.8, "person": 0.8}
_COULD_END = 0.2


class Choice(NamedTuple):
    act: Act
    candidate: int | None
    probability: float
    """Of the act's label, and of the item if there is one."""


def faint_endings(odds: Odds) -> list[Choice]:
    """Each item that the words could end, however much likelier another reading is."""
    columns = COLUMNS["close"]
    shares = odds.news[:, columns]
    rows = (row for row in range(len(shares)) if shares[row].sum() >= _COULD_END)
    return [Choice(NEWS_ACTS[columns[shares[row].argmax()]], row, float(shares[row].sum())) for row in rows]


def choose(odds: Odds) -> Choice:
    """The likeliest label and item, and then the likeliest act under that label."""
    choices = []
    for label, columns in COLUMNS.items():
        if label in ("advance", "close"):
            if len(odds.news):
                row = int(odds.news[:, columns].sum(axis=1).argmax())
                shares = odds.news[row, columns]
                choices.append(Choice(NEWS_ACTS[columns[shares.argmax()]], row, float(shares.sum())))
        else:
            shares = odds.free[columns]
            act = "chat" if label == "chat" else FREE_ACTS[columns[shares.argmax()]]
            choices.append(Choice(act, None, min(float(shares.sum()), 1)))
    best = max(choices, key=lambda choice: choice.probability * _LEANING.get(LABEL_OF[choice.act], 1))
    # An opening in place of a likelier new date does cost: it doubles the item, and the old date stands.
    news = (one for one in choices if one.act == "redate" and one.probability > best.probability)
    return next(news, best) if LABEL_OF[best.act] == "open" else best
