"""Whether words mean a whole profile, what was just said, or some subject in it."""

import re
from functools import cache
from pathlib import Path

from zhongshu.perception.examples import Examples
from zhongshu.perception.references import pointer_in
from zhongshu.state.ports import Encoder

_EXAMPLES = Examples(Path(__file__).with_suffix(".txt"))
_ABOUT = re.compile(r"\babout\b|关于|[说讲提]过的", re.I)


def kind_of(words: str, encoder: Encoder) -> str:
    """`everything`, `last` or `subject`."""
    kind = _EXAMPLES.kind_of_known(words) or _EXAMPLES.kind_of(words, encoder, lead=0.15) or "subject"
    # A rare word looks like nothing to the sorter. It names a subject, and is no way to say "that" or "all".
    is_usual = _words_of(kind).issuperset(_words(words)) or (kind == "everything" and pointer_in(words).every)
    return kind if is_usual else "subject"


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|[^\W\d_a-z]", text.casefold())


@cache
def _words_of(kind: str) -> frozenset[str]:
    return frozenset(
        word for said, its in _EXAMPLES.labelled().items() if its == kind for word in _words(said)
    )


def topic_of(words: str) -> str:
    """The last two words of "everything I told you about my family"."""
    return _ABOUT.split(words)[-1].strip() or words
