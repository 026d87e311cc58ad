"""Moves the odds towards what the owner said about a similar message."""

import numpy as np

from zhongshu.perception.local.choice import COLUMNS
from zhongshu.perception.local.context import FOR_ASSISTANT, FREE_ACTS, NEWS_ACTS, Odds
from zhongshu.perception.local.features import Gists
from zhongshu.perception.local.gist import Gist, rarity
from zhongshu.perception.local.weights import Weights
from zhongshu.state.reading import LABEL_OF, Lesson, Scene

# Two unrelated promises for the same day are about 0.6 alike.
_UNRELATED, _SAME = 0.58, 0.8
_MOST_WEIGHT = 0.95
_NEAREST = 5
# "ok" and "done" mean something new each time, so a lesson needs this much in it to count in full.
_TELLING_RARITY = 2.5


def likeness(one: Gist, other: Gist, weights: Weights) -> float:
    shared = rarity(one.terms & other.terms, weights) / max((one.rarity * other.rarity) ** 0.5, 1e-6)
    return float(0.4 * one.vector @ other.vector + 0.3 * one.topic @ other.topic + 0.3 * shared)


def heed(odds: Odds, scene: Scene, gist: Gist, gists: Gists, addressed: bool, weights: Weights) -> Odds:
    """Follows the most similar lesson; of equals, the last."""
    if not scene.lessons:
        return odds
    taught = [gists(lesson.text) for lesson in scene.lessons]
    nearest = (np.array([each.vector for each in taught]) @ gist.vector).argsort(kind="stable")[-_NEAREST:]
    alike, index = max((likeness(gist, taught[index], weights), index) for index in nearest)
    weight = _MOST_WEIGHT * min((alike - _UNRELATED) / (_SAME - _UNRELATED), 1)
    weight *= min(taught[index].rarity / _TELLING_RARITY, 1)
    if weight <= 0:
        return odds
    lesson = _as_taught(odds, scene, scene.lessons[index], gists, addressed, weights)
    total = float(lesson.free.sum() + lesson.news.sum())
    if not total:
        return odds
    return Odds(*((1 - weight) * old + weight / total * new for old, new in zip(odds, lesson, strict=True)))


def _as_taught(
    odds: Odds, scene: Scene, lesson: Lesson, gists: Gists, addressed: bool, weights: Weights
) -> Odds:
    """The part of the odds that agrees with the lesson. It is empty where the lesson cannot apply."""
    free, news = np.zeros_like(odds.free), np.zeros_like(odds.news)
    columns = COLUMNS[LABEL_OF[lesson.act]]
    if lesson.act not in NEWS_ACTS:
        free[columns] = odds.free[columns] + 1e-12
        free[FREE_ACTS.index(lesson.act)] += free.sum()
        if not addressed:
            free[FOR_ASSISTANT] = 0
        return Odds(free, news)
    for row, item in enumerate(scene.items):
        # A lesson never closes an item other than the one that it was about, or one much like it.
        if lesson.about is None:
            news[row, columns] = odds.news[row, columns] * (odds.news[row].sum() > 0.2)
        elif (alike := likeness(gists(lesson.about), gists(item.text), weights)) > _SAME:
            news[row, NEWS_ACTS.index(lesson.act)] = alike**50
    return Odds(free, news)
