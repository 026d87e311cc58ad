"""Zhongshu as an MCP server. Whoever calls it is an agent."""

from zhongshu.interfaces.mcp.server import as_agent, create_server

__all__ = ["as_agent", "create_server"]
