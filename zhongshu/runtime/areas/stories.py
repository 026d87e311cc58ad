"""Reads for a screen that tell what happened: what was said, what it changed, and what became of a nudge."""

from collections.abc import Sequence
from datetime import timedelta

from zhongshu.memory_store import messages
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.provenance import journal, links
from zhongshu.runtime.context import CallContext
from zhongshu.state.actions import CHASING, Action
from zhongshu.state.facts import StoredFact
from zhongshu.state.items import Item

MOST_PASSED_OVER = 1000
"""How many messages a page looks through for those that the viewer may see."""


class Stories:
    """Part of `zs.screens`."""

    def __init__(self, ctx: CallContext) -> None:
        self._ctx = ctx

    def messages(self, *, before: str | None = None, limit: int = 30) -> list[StoredFact]:
        """A page of what people said, the latest first. `before` is the last id of the page before."""
        sees, seen = self._ctx.sight(), list[StoredFact]()
        with self._ctx.read() as tx:
            for _ in range(0, MOST_PASSED_OVER, limit):
                if len(seen) >= limit or not (page := messages.before(tx, before, limit)):
                    break
                seen += [fact for fact in page if sees(fact.audience)]
                before = page[-1].id
        return seen[:limit]

    def touched_by(self, said: Sequence[StoredFact]) -> dict[str, list[Item]]:
        """The items that each message opened or changed, by its id."""
        sees, touched = self._ctx.sight(), dict[str, list[Item]]()
        with self._ctx.read() as tx:
            pairs = messages.items_of(tx, [fact.id for fact in said if sees(fact.audience)])
            items = {item.id: item for item in tx.find(Item, id=tuple({item for _, item in pairs}))}
        for fact, item in pairs:
            if item in items and sees(items[item].audience) and items[item].state != "dismissed":
                touched.setdefault(fact, []).append(items[item])
        return touched

    def openings(self, items: Sequence[Item]) -> dict[str, StoredFact]:
        """The message that opened each item, by the item's id."""
        sees = self._ctx.sight()
        with self._ctx.read() as tx:
            found = {item.id: facts.get(tx, item.source) for item in items}
        return {item: fact for item, fact in found.items() if fact and not fact.order and sees(fact.audience)}

    def revisions(self, item: str) -> dict[str, tuple[Item, Item]]:
        """An item before and after each Fact that changed it, by the Fact's id."""
        self._ctx.only_owner("read an item's story")
        held = self._ctx.get(Item, item)
        with self._ctx.read() as tx:
            changes = [change for change in journal.find(tx, record=held.id) if change.before]
        versions = [*(Item.model_validate(change.before) for change in changes), held]
        return {change.fact: (versions[n], versions[n + 1]) for n, change in enumerate(changes)}

    def latest_nudge(self, item: str) -> Action | None:
        sees = self._ctx.sight()
        with self._ctx.read() as tx:
            nudges = [one for one in tx.find(Action, item=item, type=CHASING) if sees(one.audience)]
        return max(nudges, key=lambda nudge: nudge.created_at, default=None)

    def carrier_of(self, action: Action) -> Action:
        """The message that it was folded into, or else itself."""
        sees = self._ctx.sight()
        with self._ctx.read() as tx:
            while action.status == "digested" and (later := tx.find(Action, id=links.effects(tx, action.id))):
                if not sees(later[0].audience):
                    break
                action = later[0]
        return action

    def held_back(self) -> str | None:
        """Why a message to anyone but the owner would not leave: `no_channel` or `shadowed`."""
        with self._ctx.read() as tx:
            return self._ctx.env.held_back(self._ctx.env.tenant_in(tx))

    def due_reminders(self, limit: int) -> list[Action]:
        """The owner's reminders of the last day, the latest first, but for those that she has dealt with."""
        self._ctx.only_owner("browse records")
        sees, now = self._ctx.sight(), self._ctx.now()
        with self._ctx.read() as tx:
            fired = messages.reminders(
                tx, self._ctx.env.tenant_in(tx).owners, now - timedelta(days=1), now, limit
            )
            items = tx.find(Item, id=tuple(one.item for one in fired if one.item), state="reminded")
        waiting, latest = {None, *(item.id for item in items)}, dict[str, Action]()
        for one in fired:
            if sees(one.audience) and one.item in waiting:
                latest.setdefault(one.item or one.text, one)
        return list(latest.values())

    def channels(self) -> list[str]:
        """Those with an open item."""
        sees = self._ctx.sight()
        with self._ctx.read() as tx:
            return sorted({channel for channel, audience in messages.channels(tx) if sees(audience)})
