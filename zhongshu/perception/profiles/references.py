"""Whether words mean a whole profile, what was just said, or some subject in it."""

import re
from pathlib import Path

from zhongshu.perception.examples import Examples
from zhongshu.state.ports import Encoder

_EXAMPLES = Examples(Path(__file__).with_suffix(".txt"))
_ABOUT = re.compile(r"\babout\b|关于|[说讲提]过的", re.I)


def kind_of(words: str, encoder: Encoder) -> str:
    """`everything`, `last` or `subject`."""
    return _EXAMPLES.kind_of_known(words) or _EXAMPLES.kind_of(words, encoder, lead=0.15) or "subject"


def topic_of(words: str) -> str:
    """The last two words of "everything I told you about my family"."""
    return _ABOUT.split(words)[-1].strip() or words
