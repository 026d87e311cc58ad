"""What makes it bearable for a team: members' own answers, and alerts."""

from datetime import datetime
from typing import Literal, get_args

from zhongshu.memory_store import links
from zhongshu.runtime.api.agenda import AgendaArea
from zhongshu.state.actions import CHASING, Action
from zhongshu.state.errors import InputError
from zhongshu.state.items import Item

Choice = Literal["done", "new_date", "not_mine", "stop"]


class TeamArea(AgendaArea):
    def respond(self, item_id: str, choice: Choice, when: datetime | str | None = None) -> Item:
        """A nudge's four buttons, for the member who owes the item."""
        if choice not in get_args(Choice):
            raise InputError(f"the choice is one of {', '.join(get_args(Choice))}, not {choice!r}")
        if choice == "new_date" and when is None:
            raise InputError("say which date")
        item = self.item(item_id)
        date = self._when(item.id, when) if choice == "new_date" and when else {}
        return self._written(Item, self._order("team.respond", item.id, choice=choice, **date))

    def nudged_items(self, action: Action) -> list[Item]:
        """The open items that a nudge, or several folded into one message, is about."""
        with self.env.store.read(action.tenant) as tx:
            parts = tx.find(Action, id=links.causes(tx, action.id), status="digested", type=CHASING)
            ids = tuple(part.item for part in (action, *parts) if part.item and part.type in CHASING)
            return [item for item in tx.find(Item, id=ids) if item.is_open]

    def alert(self, text: str) -> None:
        """Tell the owner that a connector has stopped working."""
        self._order("team.alert", text=text)
