"""Saying things as the reader would: in her language and zone, with names in place of ids."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import cached_property

from fastapi import Request

from zhongshu.interfaces.console.sessions import cookie
from zhongshu.language.catalogs import Catalog
from zhongshu.language.catalogs.translation import term, translated
from zhongshu.language.text import clip
from zhongshu.policy.erasure.blanking import MARK
from zhongshu.policy.sending import wording
from zhongshu.runtime.zhongshu import Zhongshu
from zhongshu.state.actions import ONLY_LOCAL, Action, Approval
from zhongshu.state.base import zone_named
from zhongshu.state.browsing import Episode
from zhongshu.state.errors import ZhongshuError
from zhongshu.state.facts import INTERNAL_IDS
from zhongshu.state.items import Item
from zhongshu.state.ledger import EVERYWHERE
from zhongshu.state.plans import Objective
from zhongshu.state.records import Language

_say = Catalog("console")
_ID = re.compile(
    r"\b([a-z]{2}_[a-z2-7]{8,12}|f_[a-z2-7]{12}\.[a-z2-7]{6}|(?:command|answer|chat):\w+)\b( ?[“「])?",
    re.ASCII,
)
_SPACED = re.compile(r" (?=[ 「，。；,.;]|$)|(?<=」) ")
"""The spaces that an id needed, and its name does not."""
_CLAUSE = re.compile(r"(?<=; )|(?<=\. )|(?<=[；。])")
_FOR_A_SHELL = re.compile(r"`.+`|(?<![\w-])--[a-z]|ZHONGSHU_|docs/\w+\.md", re.ASCII)
_ERASED = re.compile(rf"{re.escape(MARK)}(?:\W*{re.escape(MARK)})*")
_QUOTED = ("item", "entry", "decision", "fact", "source", "topic", "objective", "schedule", "hypothesis")
"""The kinds that are called by their words. Any other is called by its kind."""
_MOST_IDS = 50


class Words:
    """Calling it fills in a line of the console's catalog. Without `zs` it can name no record."""

    def __init__(self, request: Request, zs: Zhongshu | None = None) -> None:
        asked = cookie(request, "language") or request.headers.get("accept-language", "")
        self.language: Language = "zh" if asked.lower().startswith("zh") else "en"
        self._zs = zs
        self._names: dict[str, str | None] = {}

    def __call__(self, line: str, /, **fields: object) -> str:
        return _say(self.language, line, **fields)

    def has(self, line: str) -> bool:
        return line in _say

    @cached_property
    def now(self) -> datetime:
        zs = self._zs
        return zs.now().astimezone(zone_named(zs.tenant.zone)) if zs else datetime.now().astimezone()

    def name(self, value: str) -> str:
        """A state or a kind. One that a host app added is shown as it is."""
        return self(f"is_{value}") if f"is_{value}" in _say else term(value, self.language)

    def when(self, moment: datetime | None, timed: bool = True) -> str:
        moment = moment and moment.astimezone(self.now.tzinfo)
        said = wording.when(self.language, moment, timed=False)
        if moment and moment.year != self.now.year:
            said = self("with_year", date=said, year=moment.year)
        return self("with_time", date=said, time=f"{moment:%H:%M}") if moment and timed else said

    def day(self, day: date) -> str:
        return self.when(datetime.combine(day, time(12), self.now.tzinfo), timed=False)

    def translated(self, message: str) -> str:
        """A card or a flag, which may quote someone, so none of it is left out."""
        return self.named(translated(message, self.language))

    def explained(self, message: str) -> str:
        """A reason or a refusal, without the advice that is meant for the command line."""
        clauses = _CLAUSE.split(said := translated(message, self.language))
        said = "".join(clause for clause in clauses if not _FOR_A_SHELL.search(clause)).rstrip("；; ") or said
        return self.named(said)

    def named(self, text: str) -> str:
        """With what each id stands for in its place."""
        said = _ID.sub(self._named, text, _MOST_IDS)
        return said if said == text else _SPACED.sub("", said)

    def summary(self, card: Approval) -> str:
        """A message that waits for approval is shown exactly. An alert's advice for a shell is left out."""
        if card.kind == "action":
            return translated(card.summary, self.language)
        is_alert = card.verb == "parked.answer" or (
            card.source.startswith("command:") and card.kind == "review"
        )
        return self.explained(card.summary) if is_alert else self.translated(card.summary)

    def reason(self, episode: Episode) -> str:
        """A message's id is its sender's to choose, so the one that an order names is replaced by itself."""
        reason, order = episode.verdict.reason, episode.fact.order
        said = self.explained(reason)
        if order and order.subject and order.subject in said and (name := self._name_of(order.subject)):
            return re.sub(
                rf"(?<!\w){re.escape(order.subject)}(?!\w)", lambda _: name, said, count=1, flags=re.ASCII
            )
        return said

    def quoted(self, text: str) -> str:
        return self("quoted", text=clip(text, 60))

    def kept(self, text: str) -> str:
        """Words from which some may have been erased."""
        return _ERASED.sub(self("erased_words"), text)

    def label(self, kind: str, any_id: str, text: str | None) -> str:
        """What a Fact or a record is. Those of Zhongshu's own are stored as verbs, which tell nobody much."""
        if any_id.startswith(INTERNAL_IDS):
            return self("own_record")
        if not text or kind in ("routine", "permission"):
            return self.name(kind)
        if kind in ("action", "correction"):  # their labels start with a verb
            return self.named(text.partition(": ")[2])
        return self.translated(text) if kind == "approval" else text

    def channel(self, name: str) -> str:
        if name.startswith(Objective.CHANNEL):
            return self._name_of(name.removeprefix(Objective.CHANNEL)) or self.name("objective")
        if name.startswith("assistant:"):
            return self("chat")
        return self("by_hand") if name == "zhongshu" else f"#{name}"

    def debtor(self, item: Item) -> str:
        return wording.debtor(item, self.language)

    def lead(self, hours: int | None) -> str:
        """How long before a deadline its heads-up comes."""
        if not hours:
            return self("lead_usual" if hours is None else "lead_none")
        return self("lead_hours", count=hours) if hours % 24 else self("lead_days", count=hours // 24)

    def scope(self, scope: str) -> str:
        return self.name(scope) if scope == EVERYWHERE else scope

    def standing(self, item: Item) -> str:
        """Its state, but for one that claims a nudge: that goes by what became of the latest."""
        if item.awaits_its_time:
            return "reminder"
        if item.state != "chased" or not self._zs:
            return item.state
        nudge = self._zs.screens.latest_nudge(item.id)
        fate = self.fate(nudge) if nudge else None
        return {"sent": "chased", "awaiting_approval": "nudge_waits", "queued": "nudge_queued"}.get(
            fate or "", "nudge_unsure" if fate in ("unknown", "sending") else "not_chased"
        )

    def is_unheard(self, item: str) -> bool:
        """Whether its latest nudge failed to leave."""
        nudge = self._zs.screens.latest_nudge(item) if self._zs else None
        return nudge is not None and self.fate(nudge) not in ("sent", "unknown")

    def fate(self, action: Action) -> str:
        """What became of a message. It is `sent` only if a channel took it."""
        if action.status == "digested" and self._zs:
            action = self._zs.screens.carrier_of(action)
        if action.status == "queued" and self._zs and not self._zs.tenant.is_owner(action.to):
            return self._zs.screens.held_back() or action.status
        if action.status != "sent" or action.result != ONLY_LOCAL:
            return action.status
        if not action.live:
            return "history"
        return "shown_here" if self._zs and self._zs.tenant.is_owner(action.to) else "no_channel"

    def why_unsent(self, action: Action, fate: str | None = None) -> str:
        fate = fate or self.fate(action)
        if f"because_{fate}" in _say:
            return self(f"because_{fate}", who=action.to, when=self.when(action.at))
        return self.explained(action.result or "") if fate in ("failed", "unknown", "cancelled") else ""

    def _named(self, found: re.Match[str]) -> str:
        any_id, quote = found.groups()
        name = self._name_of(any_id)
        if name is None:
            return found[0]
        if quote:  # its words follow
            return quote.lstrip()
        kind = name.removeprefix(self("that", kind=""))
        return "" if found.string[: found.start()].rstrip().endswith(kind) else name  # "the card ap_4k2"

    def _name_of(self, any_id: str) -> str | None:
        """None if the reader can see nothing with that id, as when it only looks like one."""
        if any_id not in self._names and self._zs:
            self._names[any_id] = None
            with suppress(ZhongshuError):
                ground = self._zs.screens.describe(any_id)
                is_quoted = ground.kind in _QUOTED and not any_id.startswith(INTERNAL_IDS)
                self._names[any_id] = (
                    self.quoted(ground.text)
                    if is_quoted
                    else self("change_at", when=self.when(ground.at))
                    if ground.kind == "fact"
                    else self("that", kind=self.name(ground.kind).lower())
                )
        return self._names.get(any_id)
