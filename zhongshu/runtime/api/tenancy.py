"""Views of the same brain for another tenant or caller, and a tenant's settings."""

import copy
from dataclasses import replace
from typing import Any, Self

from pydantic import ValidationError

from zhongshu.memory_store import tenants
from zhongshu.policy.workdays import WorkCalendar
from zhongshu.runtime.api.base import Area
from zhongshu.runtime.settings import checked_zone, split_names
from zhongshu.state.base import explain
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.facts import Principal
from zhongshu.state.tenants import Preferences, Tenant


class TenancyArea(Area):
    def for_tenant(self, name: str) -> Self:
        if self.env.principal.tenant not in (None, name):
            raise RefusedError(f"this caller is bound to the tenant {self.env.principal.tenant!r}")
        return self._with(tenant=name)

    def acting_as(self, principal: Principal) -> Self:
        """A view for a caller that an entry point has verified. All that it sends carries that stamp."""
        self._only_owner("act as someone else")
        bound = self.for_tenant(principal.tenant or self.env.tenant)
        return bound._with(principal=principal.model_copy(update={"tenant": bound.env.tenant}))

    def _with(self, **changed: Any) -> Self:
        view = copy.copy(self)
        view.env = replace(self.env, **changed)
        return view

    def tenants(self) -> list[str]:
        with self._read() as tx:
            return [name for name in tenants.names(tx) if self.env.principal.tenant in (None, name)]

    def configure(self, *, owner: str | None = None, zone: str | None = None, **preferences: Any) -> Tenant:
        """Change the tenant's owner, its zone, or any field of its Preferences."""
        self._only_owner("change settings")
        if unknown := preferences.keys() - Preferences.model_fields.keys():
            known = ", ".join(["owner", "zone", *Preferences.model_fields])
            raise InputError(f"there is no setting {min(unknown)!r}; choose from {known}")
        owners = split_names(owner or "")
        with self.env.store.write(self.env.tenant) as tx:
            held = replace(self.env, owners=owners or self.env.owners).stored_tenant(tx)
            try:
                chosen = Preferences.model_validate(dict(held.preferences) | preferences)
                WorkCalendar(chosen.country).is_working(self.env.clock().date())
            except ValueError as error:
                raise InputError(
                    explain(error) if isinstance(error, ValidationError) else str(error)
                ) from error
            zone = checked_zone(zone or held.zone)
            tenant = Tenant(name=held.name, owners=owners or held.owners, zone=zone, preferences=chosen)
            tenants.save(tx, tenant)
        if chosen.retention_days not in (None, held.preferences.retention_days):
            self._order("retention.start")
        return tenant
