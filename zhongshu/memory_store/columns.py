"""The schema's building blocks: a record's table follows from its model."""

from datetime import UTC, date, datetime
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import sqlalchemy as sa

from zhongshu.state.records import Record

metadata = sa.MetaData()
RECORD_TABLES: dict[type[Record], sa.Table] = {}


class Moment(sa.TypeDecorator[datetime]):
    """An aware time, kept in UTC because SQLite compares times as text."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# Text sorts by its bytes on both databases, whatever the server's locale.
Text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Json = sa.JSON(none_as_null=True)
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_SCALARS: dict[Any, Any] = {
    str: Text,
    Literal: Text,
    int: sa.Integer,
    float: sa.Float,
    bool: sa.Boolean,
    datetime: Moment,
    date: sa.Date,
}


def column(name: str, kind: Any = Text, *, key: bool = False, null: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=key, nullable=null)


def record_table(cls: type[Record], name: str, *indexes: str) -> sa.Table:
    """One column a field. Each index is a space-separated list of columns, after the tenant."""
    columns = [_column_for(field, info.annotation) for field, info in cls.model_fields.items()]
    table = sa.Table(name, metadata, *columns, sa.PrimaryKeyConstraint("tenant", "id"))
    for index in indexes:
        sa.Index(f"{name}_by_{index.replace(' ', '_')}", table.c.tenant, *(table.c[c] for c in index.split()))
    RECORD_TABLES[cls] = table
    return table


def _column_for(name: str, annotation: Any) -> sa.Column[Any]:
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    kind = next(option for option in options if option is not NoneType)
    return sa.Column(name, _SCALARS.get(get_origin(kind) or kind, Json), nullable=NoneType in options)
