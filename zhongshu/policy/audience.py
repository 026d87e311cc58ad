"""Who may see what."""

from collections.abc import Iterable

from zhongshu.state.base import Audience
from zhongshu.state.tenants import Tenant


def may_see(tenant: Tenant, viewers: Audience, audience: Audience) -> bool:
    """Whether every viewer is in the audience. No viewers named means the whole tenant."""
    if audience is None:
        return True
    if viewers is None:
        return False
    return all(any(tenant.same_person(viewer, member) for member in audience) for viewer in viewers)


def narrowest(tenant: Tenant, audiences: Iterable[Audience]) -> Audience:
    """The audience of something derived from all of these."""
    limited = [audience for audience in audiences if audience is not None]
    if not limited:
        return None
    return tuple(name for name in limited[0] if all(may_see(tenant, (name,), other) for other in limited))
