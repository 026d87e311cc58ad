"""Bearer tokens, each bound to a tenant and a role."""

from zhongshu.runtime.api.base import Area


class TokensArea(Area):
    pass
