"""The Zhongshu object, which every interface is a thin layer over."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from zhongshu.runtime.api.agenda import AgendaArea
from zhongshu.runtime.api.attention import AttentionArea
from zhongshu.runtime.api.browsing import BrowsingArea
from zhongshu.runtime.api.inbox import InboxArea
from zhongshu.runtime.api.ledger import LedgerArea
from zhongshu.runtime.api.memory import MemoryArea
from zhongshu.runtime.api.opinions import OpinionsArea
from zhongshu.runtime.api.ownership import OwnershipArea
from zhongshu.runtime.api.parking import ParkingArea
from zhongshu.runtime.api.people import PeopleArea
from zhongshu.runtime.api.plans import PlansArea
from zhongshu.runtime.api.provenance import ProvenanceArea
from zhongshu.runtime.api.search import SearchArea
from zhongshu.runtime.api.team import TeamArea
from zhongshu.runtime.api.tenancy import TenancyArea
from zhongshu.runtime.api.tokens import TokensArea
from zhongshu.runtime.engine import Engine
from zhongshu.runtime.settings import Settings
from zhongshu.state.actions import Risk
from zhongshu.state.errors import InputError
from zhongshu.state.gaps import AskingPolicy
from zhongshu.state.ports import Budget, Clock, HostTool, Reader, Sender

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool


class Zhongshu(
    TeamArea,
    AgendaArea,
    BrowsingArea,
    InboxArea,
    AttentionArea,
    OpinionsArea,
    MemoryArea,
    ProvenanceArea,
    SearchArea,
    PeopleArea,
    LedgerArea,
    PlansArea,
    OwnershipArea,
    ParkingArea,
    TokensArea,
    TenancyArea,
):
    """It runs as the owner. What is left out comes from the `ZHONGSHU_*` settings."""

    def __init__(
        self,
        db: str | Path | None = None,
        owner: str | Sequence[str] | None = None,
        *,
        tenant: str | None = None,
        tz: str | None = None,
        now: datetime | str | None = None,
        model: "str | BaseChatModel | None" = None,
        model_timeout: float | None = None,
        encoder: str | Path | None = None,
        token: str | None = None,
        clock: Clock | None = None,
        sender: Sender | None = None,
        reader: Reader | None = None,
        budget: Budget | None = None,
        asking: AskingPolicy | None = None,
    ) -> None:
        settings = Settings.load(
            db=db,
            owner=owner if owner is None or isinstance(owner, str) else ",".join(owner),
            tenant=tenant,
            tz=tz,
            now=now,
            model=model if isinstance(model, str) else None,
            model_timeout=model_timeout,
            encoder=encoder,
            token=token,
        )
        chat_model = None if isinstance(model, str) else model
        self.engine = Engine(
            settings,
            model=chat_model,
            reader=reader,
            clock=clock,
            sender=sender,
            budget=budget,
            asking=asking,
        )
        self.env = self.engine.env

    def register_tool(self, tool: "BaseTool | Callable[..., Any]", *, risk: Risk = "high") -> None:
        """Offer the chat model a tool. Unless it is low-risk, each call waits for the owner."""
        from langchain_core.tools import BaseTool, StructuredTool

        from zhongshu.nodes.tools import BUILT_IN

        made = tool if isinstance(tool, BaseTool) else StructuredTool.from_function(tool)
        if made.name in BUILT_IN:
            raise InputError(f"{made.name!r} is the name of a built-in tool")
        self.engine.tools[made.name] = HostTool(made, "low" if risk == "low" else "high")

    def close(self) -> None:
        self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
