"""Builds the run-time files once, in the user's cache."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import safe_open
from safetensors.numpy import load_file

from zhongshu.perception.encoder.graph import build_graphs
from zhongshu.perception.encoder.network import GRAPHS, PIECES, POSITIONS, SCALES, TABLE
from zhongshu.perception.encoder.source import locate, unavailable
from zhongshu.perception.encoder.tokens import MAX_TOKENS

ADAPTER = Path(__file__).with_name("adapter.safetensors")
_LAYOUT = 3
_ROWS_AT_ONCE = 8192


def folder_for(source: str | None, adapter: Path = ADAPTER, cache: Path | None = None) -> Path:
    """Where the run-time files are, or will be. A source may hold them ready, from `prepare`."""
    if source and (ready := Path(source) / _name(None, adapter)).is_dir():
        return ready
    return (cache or user_cache_path("zhongshu")) / _name(source, adapter)


def built(source: str | None, adapter: Path = ADAPTER, cache: Path | None = None) -> Path:
    """The folder of run-time files for this source and adapter. Once it exists, the source is not read."""
    return _build(source, adapter, folder_for(source, adapter, cache))


def prepare(source: str | None, target: Path) -> Path:
    """Build in `target`, which is then a source that needs no network, no cache and no right to write."""
    folder = target / _name(None, ADAPTER)
    if (held := folder_for(source)).is_dir() and not folder.is_dir():
        with _drafting(folder) as draft:
            shutil.copytree(held, draft, dirs_exist_ok=True)
    return _build(source, ADAPTER, folder)


def prune(kept: Path) -> None:
    """Delete the builds beside this one. Never unasked, as another installation may be using one."""
    for other in kept.parent.glob("encoder-" + "[0-9a-f]" * 16):
        if other != kept:
            shutil.rmtree(other)


def _name(source: str | None, adapter: Path) -> str:
    key = hashlib.sha256(f"{_LAYOUT} {source}".encode() + adapter.read_bytes()).hexdigest()[:16]
    return f"encoder-{key}"


def _build(source: str | None, adapter: Path, folder: Path) -> Path:
    if folder.is_dir():
        return folder
    # The download is nearly four times the size of the build, so it is kept only until that is whole.
    downloads = folder.parent / "encoder-download"
    with _drafting(folder) as draft:
        if not folder.is_dir():  # another process may have held the lock
            weights, vocabulary = locate(source, downloads)
            shutil.copyfile(vocabulary, draft / PIECES)
            _convert(weights, adapter, draft)
            shutil.rmtree(downloads, ignore_errors=True)
    return folder


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    """An empty folder that becomes `folder` once it is whole. One process drafts at a time."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "encoder.lock"):
            draft = folder.parent / "encoder-draft"
            shutil.rmtree(draft, ignore_errors=True)  # left by a build that was killed
            draft.mkdir()
            try:
                yield draft
                if not folder.is_dir():
                    draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise unavailable(f"it cannot be written to {folder.parent} ({error.strerror})") from error


def _convert(weights: Path, adapter: Path, folder: Path) -> None:
    updates = {name: tensor.astype(np.float32) for name, tensor in load_file(adapter).items()}
    with safe_open(weights, "np") as tensors:
        for name, graph in zip(GRAPHS, build_graphs(tensors.get_tensor, updates), strict=True):
            (folder / name).write_bytes(graph)
        positions = tensors.get_tensor("embeddings.position_embeddings.weight")[:MAX_TOKENS]
        segment = tensors.get_tensor("embeddings.token_type_embeddings.weight")[0]
        np.save(folder / POSITIONS, positions + segment)
        words = tensors.get_slice("embeddings.word_embeddings.weight")
        count, width = words.get_shape()
        table, scales = np.empty((count, width), np.int8), np.empty((count, 1), np.float32)
        for start in range(0, count, _ROWS_AT_ONCE):
            rows = slice(start, min(start + _ROWS_AT_ONCE, count))
            block = words[rows]
            scales[rows] = np.maximum(np.abs(block).max(axis=1, keepdims=True), 1e-8) / 127
            table[rows] = np.rint(block / scales[rows])
    np.save(folder / TABLE, table)
    np.save(folder / SCALES, scales)
