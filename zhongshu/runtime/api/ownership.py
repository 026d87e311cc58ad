"""The owner's rights over the data: export, import, backup and forget."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from zhongshu.memory_store import facts, files, transfer
from zhongshu.memory_store.columns import RECORD_TABLES
from zhongshu.policy.erasure.blanking import textless
from zhongshu.runtime import archive, readable
from zhongshu.runtime.api.base import Area
from zhongshu.runtime.purge import purge
from zhongshu.state.errors import InputError, NotFoundError, RefusedError
from zhongshu.state.facts import Order, StoredFact
from zhongshu.state.ownership import OUT_OF_REACH, Erasure, Fate, Trace, Transfer
from zhongshu.state.records import Record

_Thing = StoredFact | Record
_Found = Iterable[tuple[_Thing, Fate]]


class OwnershipArea(Area):
    def forget(self, any_id: str, *, preview: bool = False) -> Erasure:
        """Erase a Fact, or a record with the Facts that it came from. A preview changes nothing."""
        self._only_owner("erase")
        with self._read() as tx:
            if not facts.get(tx, any_id) and facts.has_tombstone(tx, any_id):
                raise NotFoundError(f"{textless(any_id)} has been erased already")
        return self._forget(Order(verb="forget", subject=self._resolve(any_id)), preview)

    def forget_person(self, name: str, *, preview: bool = False) -> Erasure:
        """Erase all that someone said and all that is held about them. What they owe stays, flagged."""
        self._only_owner("erase")
        if not name.strip():
            raise InputError("name the person to forget")
        return self._forget(Order(verb="forget", args={"person": name.strip()}), preview)

    def forget_tenant(self, *, preview: bool = False) -> Erasure:
        """Erase this tenant with its settings. Only its tombstones remain."""
        self._only_owner("erase")
        with self._read() as tx:
            if tx.tenant not in transfer.tenant_names(tx):
                raise NotFoundError(f"there is no tenant {tx.tenant!r}")
        return self._erase(Order(verb="forget.tenant"), self._everything(), preview)

    def _everything(self) -> _Found:
        with self._read() as tx:
            records = (record for cls in RECORD_TABLES for record in tx.find(cls))
            yield from ((fact, "erased") for fact in facts.scan(tx))
            yield from ((record, "erased") for record in records)

    def retract(self, fact_id: str) -> bool:
        """Erase a message that was recalled in chat. For a source, the member who sent it, or the owner.

        False if it had been erased already, as a platform may report a recall twice.
        """
        with self._read() as tx:
            if not facts.get(tx, fact_id) and facts.has_tombstone(tx, fact_id):
                return False
        self._order("fact.retract", fact_id)
        purge(self.engine)
        return True

    def _forget(self, order: Order, preview: bool) -> Erasure:
        from zhongshu.nodes.erasure import carry_out, orders
        from zhongshu.nodes.erasure.copies import Copies

        # Searching here holds up nobody, not even the tenant's next Fact.
        sieve = orders.sieve_for(self.env, self.env.tenant, order)
        with files.snapshot(self.env.store, self.env.tenant) as tx:
            copies = Copies(orders.scope_of(tx, self.env.tenant_in(tx), order), sieve)
            if not preview:
                carry_out.rehearse(self.env, copies)
        gone: list[_Thing] = [*copies.scope.records.values(), *copies.scope.facts.values()]
        found: list[tuple[_Thing, Fate]] = [(thing, "erased") for thing in gone]
        found += carry_out.survivors(copies)
        found += [(thing, "kept") for thing in copies.kept.values()]
        return self._erase(order, found, preview)

    def _erase(self, order: Order, found: _Found, preview: bool) -> Erasure:
        sees = self._sees(None)

        def trace(thing: _Thing, fate: Fate) -> Trace:
            kind, text = (thing.KIND, thing.label) if isinstance(thing, Record) else ("fact", thing.text)
            return Trace(
                id=thing.id, kind=kind, fate=fate, text=text if preview and sees(thing.audience) else None
            )

        traces = tuple(trace(thing, fate) for thing, fate in found)
        beyond = (*OUT_OF_REACH, *self.env.store.backend.out_of_reach)
        if preview:
            return Erasure(traces=traces, out_of_reach=beyond)
        self._order(order.verb, order.subject, **order.args)
        return Erasure(traces=traces, done=True, purged=purge(self.engine), out_of_reach=beyond)

    def export(
        self, target: str | Path | IO[bytes], *, markdown: bool = False, all_tenants: bool = False
    ) -> Transfer:
        """Write this tenant, or all of them, as JSON that `import_` reads back, or as Markdown."""
        self._only_owner("export")
        if isinstance(target, str | Path):
            with archive.replacing(self.env.store, target) as partial, partial.open("wb") as out:
                return self.export(out, markdown=markdown, all_tenants=all_tenants)
        with self._read() as tx:
            held = [name for name in transfer.tenant_names(tx) if self.env.principal.tenant in (None, name)]
        if held and not all_tenants and self.env.tenant not in held:
            raise NotFoundError(f"there is no tenant {self.env.tenant!r}; there are: {', '.join(held[:20])}")
        names = held if all_tenants else [self.env.tenant]
        if markdown:
            return readable.write(self.env, names, target)
        return archive.write(self.env.store, names, target)

    def import_(self, source: str | Path, *, into: str | None = None) -> Transfer:
        """Add an export's tenants under their own names, or its one tenant `into` another name."""
        self._only_owner("import")
        imported = archive.read(self.env, source, into)
        purge(self.engine)
        return imported

    def backup(self, target: str | Path) -> Path:
        """Copy the whole database, while it is in use. The copy is a SQLite file; `db=` opens it."""
        self._only_owner("back up")
        if self.env.principal.tenant:
            raise RefusedError("a backup holds every tenant, and this caller is bound to one; use export")
        purge(self.engine)
        with archive.replacing(self.env.store, target) as partial:
            files.copy(self.env.store, partial)
        return Path(target).expanduser().resolve()
