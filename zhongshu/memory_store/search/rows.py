"""The index as stored. An erasure is a plain delete: no text, segment or shadow table exists."""

import secrets
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from zhongshu.memory_store.provenance.links import batches
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.tables.search import documents, heads
from zhongshu.policy.search.documents import Document
from zhongshu.policy.search.terms import number

_PAGE = 20_000
_HEAD = sa.select(heads.c.edition, heads.c.last).where(where(heads, "kind"))
_ADVANCE = heads.update().where(where(heads, "kind")).values(last=heads.c.last + 1).returning(heads.c.last)
LOADED = ("seq", "id", "at", "thread", "length", "terms", "model", "vector")
_AFTER = (
    sa.select(*documents.c[LOADED])
    .where(where(documents, "kind"), documents.c.seq > sa.bindparam("_seq"))
    .order_by(documents.c.seq)
    .limit(_PAGE)
)
_UP_TO = documents.delete().where(where(documents, "kind"), documents.c.seq <= sa.bindparam("_seq"))
_NAMED = (
    documents.delete()
    .where(where(documents), documents.c.id.in_(sa.bindparam("_ids", expanding=True)))
    .returning(documents.c.kind)
)


class Head(NamedTuple):
    edition: str
    """It changes when rows are erased or rewritten, so that every process drops its copy."""
    last: int


class Vector(NamedTuple):
    model: int
    """Stands for the encoder that made it."""
    data: bytes


def head(tx: Tx, kind: str) -> Head | None:
    return next(map(Head._make, tx.plain(_HEAD, kind=kind)), None)


def lasts(tx: Tx) -> dict[str, int]:
    return {row.kind: row.last for row in tx.rows(heads)}


def put(tx: Tx, document: Document, vector: Vector) -> None:
    """Writers queue on the head's row, so rows become visible in the order of their numbers."""
    seq = tx.run(_ADVANCE, kind=document.kind).scalar()
    if seq is None:
        tx.insert(heads, kind=document.kind, edition=_edition(), last=(seq := 1))
    terms = [*map(number, document.words), *document.facets]
    tx.delete(documents, id=document.id, kind=document.kind)
    tx.insert(
        documents,
        kind=document.kind,
        seq=seq,
        id=document.id,
        at=document.at.timestamp(),
        thread=document.thread,
        length=len(document.words),
        # Sorted, so that the row does not spell out the sentence.
        terms=struct.pack(f"<{len(terms)}I", *sorted(terms)),
        model=vector.model,
        vector=vector.data,
    )


def skip(tx: Tx, kind: str) -> None:
    """A number that no row takes tells every process that records of this kind have changed in place."""
    tx.run(_ADVANCE, kind=kind).all()


def after(tx: Tx, kind: str, seq: int) -> Iterator[Sequence[tuple[Any, ...]]]:
    """Rows of the LOADED columns."""
    while page := tx.plain(_AFTER, kind=kind, seq=seq):
        yield page
        seq = page[-1][0]


def vectors_of(tx: Tx, ids: Sequence[str]) -> dict[str, Vector]:
    found = (row for batch in batches(ids) for row in tx.rows(documents, id=tuple(batch)))
    return {row.id: Vector(row.model, row.vector) for row in found}


def set_vectors(tx: Tx, kind: str, vectors: Iterable[tuple[int, Vector]]) -> None:
    for seq, vector in vectors:
        tx.update(documents, {"model": vector.model, "vector": vector.data}, kind=kind, seq=seq)
    _reissue(tx, kind)


def remove(tx: Tx, ids: Sequence[str]) -> None:
    kinds = {kind for batch in batches(ids) for kind in tx.run(_NAMED, ids=batch).scalars()}
    for kind in kinds:
        _reissue(tx, kind)


def remove_up_to(tx: Tx, kind: str, seq: int) -> None:
    tx.run(_UP_TO, kind=kind, seq=seq)
    _reissue(tx, kind)


def remove_all(tx: Tx) -> None:
    tx.delete(documents)
    tx.delete(heads)


def _reissue(tx: Tx, kind: str) -> None:
    tx.update(heads, {"edition": _edition()}, kind=kind)


def _edition() -> str:
    return secrets.token_hex(8)
