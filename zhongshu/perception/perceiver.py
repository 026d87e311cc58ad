"""Which reader reads a Fact: a rule, the local reader, or the chat model where it pays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from zhongshu.language.deadlines import find_deadline
from zhongshu.perception import marks, signals
from zhongshu.perception.local import language_of
from zhongshu.policy.sending.hours import calendar_of
from zhongshu.state.base import zone_name
from zhongshu.state.cases import Case
from zhongshu.state.ports import Reader
from zhongshu.state.reading import LABEL_OF, Reading, Scene
from zhongshu.state.signals import Perception, ReaderName

if TYPE_CHECKING:
    from zhongshu.perception.chat_model import ChatModel

SURE_ENOUGH = 0.93
HIGH_STAKES = ("close", "escalate")
InBatch = Callable[[Reading | None, bool], tuple[Reading | None, int]]
"""Given the local reading and whether that needs the model: a batch's reading, if any, and its tokens."""


def wants_model(local: Reading | None) -> bool:
    return local is None or any(
        part.confidence < SURE_ENOUGH or LABEL_OF[part.act] in HIGH_STAKES for part in local.parts
    )


@dataclass(frozen=True)
class Perceiver:
    reader: Reader
    model: "ChatModel | None" = None

    def perceive(self, case: Case, *, may_spend: bool = True, in_batch: InBatch | None = None) -> Perception:
        fact = case.fact
        if fact.order or fact.by_assistant:
            return Perception()
        if fact.kind != "message":
            return Perception(signals=signals.from_event(fact))
        if not fact.text.strip():
            return Perception()
        calendar = calendar_of(case.tenant, zone_name(fact.at))
        if (marked := marks.signals_of(case, calendar)) is not None:
            return Perception(signals=marked)
        named = find_deadline(fact.text, fact.at, calendar)
        reading = None if language_of(fact.text) == "other" else self.reader.read(case.scene)
        reader: ReaderName = "local" if reading else "none"
        tokens, degraded = 0, False
        if self.model and not (reading and reading.taught):
            wanted = wants_model(reading)
            better, tokens = in_batch(reading, wanted) if in_batch else (None, 0)
            if better is None and wanted and may_spend:
                better, more = _read_alone(self.model, case.scene, reading)
                tokens += more
            reading, reader = better or reading, "model" if better else reader
            degraded = wanted and better is None
        return Perception(
            signals=signals.from_reading(fact, reading, named, calendar) if reading else (),
            due=named.at if named else None,
            confidence=min(part.confidence for part in reading.parts) if reading else 0.0,
            reader=reader,
            degraded=degraded,
            unread=reading is None,
            taught=bool(reading and reading.taught),
            tokens=tokens,
        )


def _read_alone(model: "ChatModel", scene: Scene, local: Reading | None) -> tuple[Reading | None, int]:
    """The model's reading, or None if it gave no usable one, and the tokens that it cost."""
    from zhongshu.perception import model_reader

    drafts, tokens = model_reader.read(model, model_reader.batch_of([scene], local))
    draft = drafts.get(scene.message.id)
    return model_reader.reading_of(draft, scene, local) if draft else None, tokens
