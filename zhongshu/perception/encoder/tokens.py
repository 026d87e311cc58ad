"""Turns text into the model's token ids."""

from pathlib import Path

from sentencepiece import SentencePieceProcessor

MAX_TOKENS = 128
"""The length that the model was trained on, with the start and end marks."""

_START, _END, _UNKNOWN = 0, 2, 3
# No token is longer than 16 characters, so the rest of a long text need not be split up.
_MAX_CHARACTERS = 16 * MAX_TOKENS


class Tokeniser:
    def __init__(self, vocabulary: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=vocabulary.read_bytes())

    def __call__(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids, and each one's span of characters. The start and end marks have empty spans."""
        # A lone surrogate, which JSON can carry, becomes "?" and keeps its place.
        text = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        found = self._pieces.encode(text, return_type="offset_mapping")
        # The model's vocabulary is sentencepiece's moved up by one, to make room for padding.
        ids = [piece + 1 if piece else _UNKNOWN for piece in found["ids"][: MAX_TOKENS - 2]]
        spans = found["offsets"][: MAX_TOKENS - 2]
        end = spans[-1][1] if spans else 0
        return [_START, *ids, _END], [(0, 0), *spans, (end, end)]
