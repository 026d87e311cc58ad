"""Confirmed memory: adding, reading, correcting and retiring entries."""

from datetime import datetime
from typing import Any, get_args

from zhongshu.memory_store import entries, facts, journal
from zhongshu.memory_store.records import class_of
from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.actions import Answer, Approval
from zhongshu.state.base import Audience, validating
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.facts import MAX_TEXT, StoredFact
from zhongshu.state.memory import Entry, EntryFields, EntryState


class MemoryArea(Area):
    def remember(self, /, text: str, **fields: Any) -> Entry:
        """Store an entry. The owner's call is its confirmation. `fields` are those of EntryFields.

        If it contradicts a confirmed entry, both stand, `contested`, and a card asks which is right.
        """
        return self._written(
            Entry, self._order("memory.add", text=_words(text), fields=self._entry_fields(fields))
        )

    def propose_memory(self, text: str, *, audience: Audience = None) -> Approval:
        """Ask the owner to confirm something. Anyone may; the card's `state` says whether it waits."""
        words = _words(text)
        card = self._written(Approval, self._order("memory.propose", text=words, audience=audience))
        if self._sees(None)(card.audience):
            return card
        # The card may quote a private entry that these words would replace.
        own: dict[str, Any] = {"summary": words, "text": words, "subject": None, "note": None, "payload": {}}
        return card.model_copy(update=own | {"audience": audience})

    def propose_filing(self, entry_id: str, address: tuple[str, ...], text: str) -> Approval:
        """Propose the words under a host's key. `entry_id` is that key's entry, now or to be."""
        if class_of(entry_id) is not Entry:
            raise InputError(f"{entry_id!r} is not the id of an entry")
        with self._read() as tx:
            held = tx.get(Entry, entry_id)
        if held and not self._sees(None)(held.audience):
            raise RefusedError(f"{entry_id} is not this caller's to change")
        return self._written(
            Approval, self._order("memory.file", entry_id, text=_words(text), address=address)
        )

    def keep_as_reference(self, card: str) -> Entry:
        """Store a proposal without vouching for it: it ranks lower, and replaces nothing confirmed."""
        held = self._need(Approval, card)
        if held.verb != "memory.answer":
            raise InputError(f"{held.id} does not propose an entry")
        answer = Answer(type="edit", args={"trust": "reference"})
        return self._written(Entry, self._order(held.verb, held.id, kind="answer", **answer.model_dump()))

    def entries(
        self,
        *,
        viewer: Viewer = None,
        state: str | None = "active",
        tag: str | None = None,
        as_of: datetime | str | None = None,
    ) -> list[Entry]:
        """Oldest first. `state=None` gives dormant and archived entries too."""
        states = get_args(EntryState)
        if state not in (*states, None):
            raise InputError(f"{state!r} is no state; choose from {', '.join(states)}")
        wanted = (state,) if state else states
        found = self._list_as_of(Entry, viewer, as_of) if as_of else self._list(Entry, viewer, state=wanted)
        label = tag and tag.lstrip("#").casefold()
        return [e for e in found if e.state in wanted and (not label or label in map(str.casefold, e.tags))]

    def entry(self, entry: str, *, viewer: Viewer = None) -> Entry:
        return self._get(Entry, entry, viewer)

    def entry_sources(self, entry: str, *, viewer: Viewer = None) -> list[StoredFact]:
        """The Facts that stated, confirmed or changed it, oldest first."""
        held, sees = self._get(Entry, entry, viewer), self._sees(viewer)
        with self._read() as tx:
            found = [facts.get(tx, source) for source in entries.source_ids(tx, held.id)]
        return sorted((fact for fact in found if fact and sees(fact.audience)), key=lambda fact: fact.at)

    def entry_versions(self, entry: str, *, viewer: Viewer = None) -> list[Entry]:
        """Every version of it, after those of the entries that it replaced."""
        lineage, sees = [self._get(Entry, entry, viewer)], self._sees(viewer)
        versions: list[Entry] = []
        with self._read() as tx:
            for held in lineage:
                lineage += tx.find(Entry, superseded_by=held.id)
                earlier = (change.before for change in journal.find(tx, record=held.id))
                versions[:0] = [*map(Entry.model_validate, filter(None, earlier)), held]
        return [version for version in versions if sees(version.audience)]

    def edit_entry(
        self, entry: str, text: str | None = None, *, version: int | None = None, **fields: Any
    ) -> Entry:
        """A new version. `version` refuses the edit if the entry has changed since it was read."""
        given = self._entry_fields(fields if text is None else fields | {"conclusion": _words(text)})
        if not given:
            raise InputError("an edit needs new text, or a field to change")
        return self._change_entry("memory.edit", entry, fields=given, version=version)

    def archive_entry(self, entry: str) -> Entry:
        """It is recalled no more, and keeps its history. `forget` erases."""
        return self._change_entry("memory.archive", entry)

    def renew_entry(self, entry: str, *, until: datetime | str | None = None) -> Entry:
        """Confirm afresh an entry that is dormant, expired or archived."""
        return self._change_entry(
            "memory.renew", entry, fields=self._entry_fields({"expires_at": until} if until else {})
        )

    def _change_entry(self, verb: str, entry: str, **args: Any) -> Entry:
        return self._written(Entry, self._order(verb, self._get(Entry, entry).id, **args))

    def _entry_fields(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("expires_at"):
            given = given | {"expires_at": self._moment(given["expires_at"])}
        with validating():
            return EntryFields.model_validate(given).model_dump(mode="json", exclude_unset=True)


def _words(text: str) -> str:
    words = text.replace("\x00", "").encode(errors="replace").decode().strip()
    if not 0 < len(words) <= MAX_TEXT:
        raise InputError(f"an entry takes 1 to {MAX_TEXT} characters")
    return words
