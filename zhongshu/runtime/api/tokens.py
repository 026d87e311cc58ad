"""Bearer tokens, each bound to a tenant and a role."""

import secrets

from zhongshu.memory_store import tokens
from zhongshu.runtime.api.base import Area
from zhongshu.state.base import validating
from zhongshu.state.errors import InputError, NotFoundError
from zhongshu.state.facts import Principal
from zhongshu.state.tenants import Tenant
from zhongshu.state.tokens import IssuedToken, Token


class TokensArea(Area):
    def add_token(self, name: str, role: str = "agent") -> IssuedToken:
        """A new token for this tenant. `role` is `owner`, `agent` or `source`."""
        self._only_owner("add a token")
        given = {"name": name, "role": role, "tenant": self.env.tenant, "created_at": self.now()}
        with validating():
            issued = IssuedToken.model_validate(given | {"token": new_secret()})
        with self.env.store.write(self.env.tenant) as tx:
            tenant = self.env.stored_tenant(tx)
            if role != "owner":
                check_own_name(tenant, issued.name)
            if any(held.name.casefold() == issued.name.casefold() for held in tokens.listed(tx)):
                raise InputError(f"there is a token called {issued.name!r} already; revoke it first")
            tokens.add(tx, issued)
        return issued

    def tokens(self) -> list[Token]:
        self._only_owner("list tokens")
        with self._read() as tx:
            return tokens.listed(tx)

    def revoke_token(self, name: str) -> Token:
        """It stops working at once, on servers that are running too."""
        for held in self.tokens():
            if held.name.casefold() == name.casefold():
                with self.env.store.write(self.env.tenant) as tx:
                    tokens.remove(tx, held.name)
                return held
        raise NotFoundError(f"there is no token {name!r} in the tenant {self.env.tenant!r}")

    def token_holder(self, secret: str) -> Principal | None:
        """Whom a secret stands for, among the tenants that the caller may reach."""
        with self._read() as tx:
            held = tokens.with_secret(tx, secret)
        if held is None or self.env.principal.tenant not in (None, held.tenant):
            return None
        return Principal(role=held.role, name=held.name, tenant=held.tenant)


def new_secret() -> str:
    return f"zs_{secrets.token_urlsafe(32)}"


def check_own_name(tenant: Tenant, name: str) -> None:
    """An agent's or a source's name appears as an author, so it must not pass for the owner's."""
    if tenant.is_owner(name):
        raise InputError(f"{name!r} is the owner's name; an agent or a source goes by its own")
