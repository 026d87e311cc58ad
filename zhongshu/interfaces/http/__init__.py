"""The HTTP server: the API, webhooks, MCP and the console, behind one gate."""

from zhongshu.interfaces.http.app import create_app
from zhongshu.interfaces.http.guard import Guard
from zhongshu.interfaces.http.serving import serve

__all__ = ["Guard", "create_app", "serve"]
