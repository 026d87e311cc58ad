"""A long list, a page at a time."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, Field

T = TypeVar("T")
Limit = Annotated[int, Field(ge=1, le=500, description="The most results to give.")]
Offset = Annotated[int, Field(ge=0, le=10**9, description="The `next_offset` of the page before.")]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_offset: int | None = Field(description="Null on the last page.")


def page(values: Iterable[T], limit: int, offset: int) -> Page[T]:
    taken = list(islice(values, offset, offset + limit + 1))
    return Page(items=taken[:limit], next_offset=offset + limit if len(taken) > limit else None)
