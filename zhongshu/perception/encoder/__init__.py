"""The sentence encoder: multilingual MiniLM on onnxruntime, with a branch tuned to read work chat."""

from zhongshu.perception.encoder.minilm import MiniLM
from zhongshu.perception.encoder.network import Encoding

__all__ = ["Encoding", "MiniLM"]
