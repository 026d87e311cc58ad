"""Zhongshu as an MCP server. Whoever calls it is an agent."""

from zhongshu.interfaces.agents import as_agent
from zhongshu.interfaces.mcp.server import create_server

__all__ = ["as_agent", "create_server"]
