"""Reads for a screen: a page of records, an item's story, a corner of the provenance graph."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, Literal

from zhongshu.memory_store import browsing
from zhongshu.memory_store.judging import context, facts
from zhongshu.memory_store.knowledge import entries
from zhongshu.memory_store.provenance import grounds, journal, links
from zhongshu.memory_store.records import R, Tx
from zhongshu.policy.items.focus import is_overdue
from zhongshu.runtime.areas import parking
from zhongshu.runtime.areas.stories import Stories
from zhongshu.services.listing import Finder
from zhongshu.state.actions import Approval
from zhongshu.state.browsing import Episode, LinkMap, Window
from zhongshu.state.commands.base import Viewer
from zhongshu.state.commands.facts import Describe, ReadVerdict
from zhongshu.state.commands.week import FindItems
from zhongshu.state.facts import StoredFact, chat_fact
from zhongshu.state.facts.parking import Parked
from zhongshu.state.items import Item
from zhongshu.state.memory import Entry
from zhongshu.state.records import Ground, Link
from zhongshu.state.week import Listed

MOST_EPISODES = 50
MOST_NODES = 24
KNOWLEDGE = ("entry", "decision", "source", "item", "topic", "evidence", "hypothesis", "trait")
"""The kinds worth drawing. Cards and messages sent are only how they came about."""


class Screens(Stories):
    """`zs.screens`."""

    def describe(self, any_id: str, *, viewer: Viewer = None) -> Ground:
        return self._ctx.run(Describe(any_id, viewer=viewer))

    def held_back(self) -> Literal["no_channel", "shadowed"] | None:
        """Why a message to a colleague would not leave."""
        return self._ctx.env.held_back(self._ctx.tenant)

    def parked_page(self, *, offset: int = 0, limit: int | None = None) -> Window[Parked]:
        return parking.parked_page(self._ctx, offset=offset, limit=limit)

    def browse(
        self,
        cls: type[R],
        *order: str,
        offset: int = 0,
        limit: int = 30,
        viewer: Viewer = None,
        **equal: Any,
    ) -> Window[R]:
        """A page of records, such as `browse(Entry, "-use_count", state="active")`."""
        if cls not in (Item, Entry):
            self._ctx.only_owner("browse records")
        sees = self._ctx.seen_by(viewer).sight()
        with self._ctx.read() as tx:
            return browsing.window(tx, cls, sees, order, offset, limit, equal)

    def find_items(self, *, offset: int = 0, limit: int = 30, **filters: Any) -> Window[Listed]:
        """A page of what `zs.find_items` gives."""
        query = FindItems(**filters)
        with self._ctx.read() as tx:
            return Finder(self._ctx.seen_by(query.viewer), tx).filtered(query, offset, limit)

    def owing(self, *, viewer: Viewer = None) -> Counter[str]:
        """How many open items each person owes."""
        sees = self._ctx.seen_by(viewer).sight()
        with self._ctx.read() as tx:
            return browsing.owing(tx, sees)

    def overdue(self, *, viewer: Viewer = None) -> list[Item]:
        """The longest overdue first."""
        sees, now = self._ctx.seen_by(viewer).sight(), self._ctx.now()
        with self._ctx.read() as tx:
            return [
                item for item in browsing.due_by(tx, now) if is_overdue(item, now) and sees(item.audience)
            ]

    def sources_of(self, cards: Sequence[Approval]) -> dict[str, StoredFact]:
        """The message behind each card, by the card's id. If a timer raised it, its subject's."""
        sees, found = self._ctx.sight(), {}
        with self._ctx.read() as tx:
            for card in cards:
                about = (tx.any_record(one) for one in (card.item, card.subject) if one)
                said = (facts.get(tx, record.source) for record in chain([card], about) if record)
                if fact := next((f for f in said if f and not f.order and sees(f.audience)), None):
                    found[card.id] = fact
        return found

    def story(self, item: str) -> Window[Episode]:
        """The messages, timers and orders that touched an item, oldest first: the first, and the latest."""
        self._ctx.only_owner("read an item's story")
        held = self._ctx.get(Item, item)
        with self._ctx.read() as tx:
            changed = [change.fact for change in journal.find(tx, record=held.id)]
            ids = list(dict.fromkeys([*changed, *entries.source_ids(tx, held.id)]))
        told = self._episodes([*ids[:1], *ids[1:][1 - MOST_EPISODES :]])
        left_out = max(len(ids) - MOST_EPISODES, 0)
        return Window(sorted(told, key=lambda episode: episode.fact.at), len(told) + left_out)

    def conversation(self) -> list[Episode]:
        """The turns of the owner's chat with the assistant that are still in its Session."""
        self._ctx.only_owner("read the owner's chat")
        channels = [chat_fact(self._ctx.now(), owner, "").channel for owner in self._ctx.tenant.owners[:1]]
        with self._ctx.read() as tx:
            ids = [turn.id for channel in channels for turn, _ in context.session(tx, channel)]
        return self._episodes(ids)

    def _episodes(self, ids: Sequence[str]) -> list[Episode]:
        sees = self._ctx.sight()
        with self._ctx.read() as tx:
            found = [facts.get(tx, fact_id) for fact_id in ids]
        return [
            Episode(fact=f, verdict=self._ctx.run(ReadVerdict(f.id))) for f in found if f and sees(f.audience)
        ]

    def link_map(
        self, ids: Sequence[str], *, depth: int = 3, messages: bool = True, viewer: Viewer = None
    ) -> LinkMap:
        """What these rest on and what rests on them, nearest first. One with no link is left out."""
        sees, kinds = self._ctx.seen_by(viewer).sight(), (*KNOWLEDGE, "fact") if messages else KNOWLEDGE
        drawn: dict[tuple[str, str], Link] = {}
        nodes: dict[str, Ground] = {}
        cut = False
        fronts: dict[links.Towards, Sequence[str]] = {"target": ids, "source": ids}
        with self._ctx.read() as tx:
            for towards in tuple(fronts) * depth:
                found = browsing.beside(tx, fronts[towards], towards, kinds, 4 * MOST_NODES)
                known = grounds.load(tx, [end for link in found for end in (link.source, link.target)])
                reached = []
                for link in found:
                    ends = (link.source, link.target)
                    if not all(end in known and sees(known[end][1]) for end in ends) or _is_order(tx, link):
                        continue
                    if len(nodes.keys() | ends) > MOST_NODES:
                        cut = True
                        continue
                    drawn.setdefault(ends, link)
                    nodes |= {end: Ground(**known[end][0]) for end in ends}
                    reached.append(getattr(link, towards))
                fronts[towards] = reached
        return LinkMap(nodes=tuple(nodes.values()), links=tuple(drawn.values()), cut=cut)


def _is_order(tx: Tx, link: Link) -> bool:
    fact = facts.get(tx, link.target) if link.target_kind == "fact" else None
    return bool(fact and fact.order)
