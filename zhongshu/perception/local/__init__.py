"""The reader that needs no chat model: a tuned encoder, n-grams, and a small network over the context."""

from zhongshu.perception.local.language import language_of
from zhongshu.perception.local.reader import LocalReader

__all__ = ["LocalReader", "language_of"]
