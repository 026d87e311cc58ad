"""Deliveries so plain that the networks' doubt, learnt from longer talk, is misplaced."""

import re

from zhongshu.perception.local.choice import LABELS
from zhongshu.perception.local.gist import Gist
from zhongshu.perception.local.names import same_person
from zhongshu.policy.text import folded
from zhongshu.state.reading import Part, Scene

_PLAIN = 0.85
_BARE = re.compile(
    r"(?:ok|its|all)?(?:done|sent(?:it)?|finished|submitted|uploaded|merged)+(?:now)?"
    r"|已经?(?:完成|发送?|提交|搞定)了?|(?:搞定|完成|做完|弄好|发你|发过去)了|搞定"
)


def mended(scene: Scene, gist: Gist, part: Part) -> Part:
    """Only for the sender's own item, where nothing else can be meant."""
    owed = [item.id for item in scene.items if same_person(scene.message.sender, item.who)]
    before = scene.quoted or (scene.turns[-1] if scene.turns else None)
    if before and before.item in owed and _is_bare(part.text):
        return Part(act="done", text=part.text, item=before.item, confidence=_PLAIN)
    worded_so = part.act == "done" and part.confidence > 0.65 and gist.labels[LABELS.index("close")] > 0.9
    if worded_so and owed == [part.item]:
        return part.model_copy(update={"confidence": max(part.confidence, _PLAIN)})
    return part


def _is_bare(text: str) -> bool:
    return len(text) < 30 and not {"?", "？"} & set(text) and _BARE.fullmatch(folded(text)) is not None
