"""What SQLite and PostgreSQL each provide."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import sqlalchemy as sa
from pydantic_core import to_jsonable_python

from zhongshu.state.errors import StorageError

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

LOCK_WAIT = 10.0
EXPENDABLE_WAIT_MS = 250
dump_json = partial(json.dumps, ensure_ascii=False, default=to_jsonable_python)


class Backend(ABC):
    """One kind of database. Its connections commit each statement, until a transaction is begun."""

    name: str
    """For messages. It holds no password."""
    files: tuple[Path, ...] = ()
    errors: ClassVar[type[Exception]]
    out_of_reach: ClassVar[tuple[str, ...]] = ()
    """Where erased text may remain after `compact`."""
    serves_a_fleet: ClassVar[bool] = False
    """Whether many processes take turns with many tenants."""
    snapshot: ClassVar[str]
    """Begins a transaction whose reads all see one moment."""

    def __init__(self, dialect: str, **pool: Any) -> None:
        self.engine = sa.create_engine(
            f"{dialect}://",
            creator=self.connect,
            poolclass=sa.QueuePool,
            max_overflow=-1,
            hide_parameters=True,
            json_serializer=dump_json,
            **pool,
        )

    @abstractmethod
    def connect(self) -> Any: ...

    @abstractmethod
    def writing(self, tenant: str, *, synced: bool = True) -> AbstractContextManager[sa.Connection]:
        """A begun transaction, beside which nobody writes to the tenant. The tenant "" is all of them.

        One that is not `synced` reaches the disk with the next that is.
        """

    @abstractmethod
    def turn(self, tenant: str) -> AbstractContextManager[object]:
        """Keeps other processes from judging the tenant's Facts meanwhile."""

    def give_way(self) -> None:  # noqa: B027 - where writers queue, there is nothing to do
        """Between two batches of a long job: let in whoever waits to write."""

    @abstractmethod
    def lock(self, name: str) -> AbstractContextManager[bool]:
        """Whether no other process had it. It does not wait, and it ends with the process."""

    def in_hand(self, tenants: Collection[str]) -> set[str]:
        """Those whose turn some process has at this moment, where the database can tell."""
        return set()

    @staticmethod
    @abstractmethod
    def expendable_write(conn: sa.Connection) -> AbstractContextManager[None]:
        """A transaction that waits for no disk, and only briefly for a lock."""

    @abstractmethod
    def checkpointer(self, stack: ExitStack) -> "BaseCheckpointSaver[str]":
        """With its tables made. The stack closes it."""

    @abstractmethod
    def copy(self, target: Path) -> None:
        """One whole SQLite file, taken while others go on writing."""

    @abstractmethod
    def compact(self) -> bool:
        """Clear away deleted rows. False if it must be tried again."""

    @abstractmethod
    def explain(self, error: Any) -> Exception:
        """Our error for one of the driver's."""

    def unusable(self, cause: object) -> StorageError:
        return StorageError(f"cannot use the database {self.name}: {cause}")

    def locked(self) -> StorageError:
        return self.unusable(f"it has been locked by another program for {LOCK_WAIT:.0f} s; try again")
