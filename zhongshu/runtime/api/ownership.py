"""The owner's rights over the data: export, import and forget."""

from zhongshu.runtime.api.base import Area


class OwnershipArea(Area):
    pass
