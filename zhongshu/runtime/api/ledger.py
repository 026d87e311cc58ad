"""The decision ledger."""

from zhongshu.runtime.api.base import Area


class LedgerArea(Area):
    pass
