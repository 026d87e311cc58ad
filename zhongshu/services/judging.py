"""perceive → bind → score → adjudicate. The graph, a correction and the previews all judge through these."""

from collections.abc import Iterable, Sequence

from zhongshu.policy import adjudication, binding, scoring
from zhongshu.services.env import Env
from zhongshu.services.memory import concluding
from zhongshu.services.reading import readers
from zhongshu.state.cases import Binding, Case, Ruling
from zhongshu.state.signals import Perception, Signal


def perceive(env: Env, case: Case, given: Perception | None = None) -> tuple[Case, Perception]:
    """A reader's signals, and any conclusion that it missed. Nothing is added to what the owner taught."""
    case, perception = (case, given) if given else readers.read(env, case)
    perception = perception if given else _apart_from_history(env, case, perception)
    fact, signals = case.fact, perception.signals
    if perception.taught:
        signals = as_taught(signals)
    elif fact.is_said_by_a_person:
        signals = concluding.with_conclusions(env, case, perception)
    return case, perception.model_copy(update={"signals": signals})


def as_taught(signals: Iterable[Signal]) -> tuple[Signal, ...]:
    return tuple(signal.model_copy(update={"cue": "taught"}) for signal in signals)


def bind(env: Env, case: Case, signals: Iterable[Signal]) -> list[Binding]:
    return binding.bind(case, (concluding.placed(env, case, signal) for signal in signals))


def score(case: Case, bindings: Iterable[Binding]) -> list[Binding]:
    return [scoring.score(case, bound) for bound in bindings]


def adjudicate(case: Case, bindings: Sequence[Binding]) -> list[Ruling]:
    """An order has none: its handler says what it does."""
    return [] if case.fact.order else adjudication.adjudicate(case, bindings)


def rulings_on(env: Env, case: Case, signals: Iterable[Signal]) -> list[Ruling]:
    return adjudicate(case, score(case, bind(env, case, signals)))


def _apart_from_history(env: Env, case: Case, perception: Perception) -> Perception:
    """Beside a like item from a file, the local reader can take a new promise for that item's end."""
    old = {item.id for item in case.items.values() if not item.live}
    if not (old and case.fact.live) or perception.reader != "local" or perception.taught:
        return perception
    signals = perception.signals
    if _is_sure(signals, "open", "advance") or not any(s.item in old or s.label == "open" for s in signals):
        return perception
    live = {
        "items": tuple(item for item in case.scene.items if item.id not in old),
        "turns": tuple(turn for turn in case.scene.turns if turn.item not in old),
    }
    alone = case.model_copy(update={"scene": case.scene.model_copy(update=live)})
    afresh = env.perceiver().perceive(alone, may_spend=False)
    taken = {"signals": afresh.signals, "confidence": afresh.confidence}
    return perception.model_copy(update=taken) if _is_sure(afresh.signals, "open") else perception


def _is_sure(signals: Iterable[Signal], *labels: str) -> bool:
    return any(s.label in labels and s.confidence >= adjudication.SURE_TO_OPEN for s in signals)
