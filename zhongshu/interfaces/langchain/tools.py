"""An agent's tools, as LangChain tools."""

import inspect
from collections.abc import Callable
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.runtime import get_runtime
from pydantic import create_model
from pydantic_core import to_json

from zhongshu.interfaces import agent_tools
from zhongshu.interfaces.agents import as_agent
from zhongshu.interfaces.langchain.users import User, name_of
from zhongshu.runtime.zhongshu import Zhongshu
from zhongshu.state.errors import InputError, NotFoundError, RefusedError


def zhongshu_tools(
    zs: Zhongshu, *, name: str = "agent", user: User | None = None, read_only: bool = False
) -> list[BaseTool]:
    """Tools that read and propose under the agent's `name`. None approves or speaks as the owner.

    They see what the whole tenant sees. With `user` they see what that person sees, and write as privately.
    """
    shared = as_agent(zs, name)

    def view() -> Zhongshu:
        if user is None:
            return shared
        return as_agent(zs, name, (name_of(user, get_runtime().context if callable(user) else None),))

    offered = agent_tools.READING if read_only else (*agent_tools.READING, *agent_tools.WRITING)
    return [_bound(tool, view) for tool in offered]


def _bound(tool: Callable[..., Any], view: Callable[[], Zhongshu]) -> BaseTool:
    def call(**arguments: Any) -> str:
        zs = view()
        try:
            return to_json(tool(zs, **arguments), exclude_none=True).decode()
        except (InputError, NotFoundError, RefusedError) as error:
            raise ToolException(str(error)) from error  # the model can mend these; the host hears of the rest

    _, *parameters = inspect.signature(tool).parameters.values()
    fields: dict[str, Any] = {
        one.name: (one.annotation, ... if one.default is one.empty else one.default) for one in parameters
    }
    return StructuredTool(
        name=tool.__name__,
        description=inspect.getdoc(tool) or "",
        args_schema=create_model(tool.__name__, **fields),
        func=call,
        handle_tool_error=True,
    )
