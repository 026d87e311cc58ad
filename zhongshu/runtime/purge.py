"""The part of an erasure that no transaction can do. It stays on record until it has been done."""

import logging

from zhongshu.memory_store import erasure, files
from zhongshu.memory_store.tables.erasure import purges
from zhongshu.policy import caches
from zhongshu.runtime.engine import Engine
from zhongshu.state.errors import StorageError

log = logging.getLogger("zhongshu")


def purge(engine: Engine) -> bool:
    """Clear our checkpoints, the caches, free space and the log. False if it must be retried."""
    store = engine.env.store
    with store.read("") as tx:
        tenants = erasure.awaiting_purge(tx)
    if not tenants:
        return True
    engine.minilm().clear()
    caches.clear()
    try:
        for tenant in tenants:
            engine.threads.drop(tenant)
        if not files.compact(store):
            return False
    except StorageError as error:
        log.warning("erased text may remain in the database's free space: %s", error)
        return False
    for tenant in tenants:
        with store.write(tenant) as tx:
            tx.delete(purges)
    return True
