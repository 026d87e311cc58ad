"""The API's routes, one file an area. Each names the least role that it takes, and calls one method."""

from zhongshu.interfaces.http.routes import agenda, facts, inbox, ledger, memory, plans, webhooks

ROUTERS = tuple(area.router for area in (facts, agenda, inbox, memory, ledger, plans, webhooks))
