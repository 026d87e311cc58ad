"""The inbox, the outbox, and the owner's standing orders."""

from collections.abc import Sequence
from typing import Any

from zhongshu.memory_store.records import class_of
from zhongshu.runtime.api.base import Area, Viewer
from zhongshu.state.actions import Action, Answer, Approval, Permission, Schedule
from zhongshu.state.errors import InputError
from zhongshu.state.facts import MAX_TEXT
from zhongshu.state.verdicts import Verdict


class InboxArea(Area):
    def inbox(self, *, viewer: Viewer = None, settled_too: bool = False) -> list[Approval]:
        """The cards that wait for the owner: urgent ones first, then the oldest."""
        cards = self._list(Approval, viewer) if settled_too else self._list(Approval, viewer, state="waiting")
        return sorted(cards, key=lambda card: not card.urgent)

    def approve(
        self,
        card: str,
        *,
        text: str | None = None,
        args: dict[str, Any] | None = None,
        version: int | None = None,
    ) -> Verdict:
        """`text`, or a tool call's `args`, edits it first. `version` refuses a card that has changed."""
        edited = text is not None or args is not None
        return self._answer(
            card, Answer(type="edit" if edited else "approve", text=text, args=args, version=version)
        )

    def reject(self, card: str, *, version: int | None = None) -> Verdict:
        return self._answer(card, Answer(type="reject", version=version))

    def answer(self, card: str, text: str, *, version: int | None = None) -> Verdict:
        return self._answer(card, Answer(type="respond", text=text, version=version))

    def _answer(self, card_id: str, answer: Answer) -> Verdict:
        if len(answer.text or "") > MAX_TEXT:
            raise InputError(f"the text is longer than {MAX_TEXT} characters")
        cls = class_of(card_id)
        if cls and cls.ANSWER_VERB:
            return self._order(
                cls.ANSWER_VERB, self._need(cls, card_id).id, kind="answer", **answer.model_dump()
            )
        card = self._need(Approval, card_id)
        return self._order(card.verb, card.id, kind="answer", **answer.model_dump())

    def outbox(self, *, viewer: Viewer = None, ids: Sequence[str] | None = None) -> list[Action]:
        """Every message and tool call, whether it waits, was sent or was dropped."""
        chosen = {} if ids is None else {"id": tuple(ids)}
        return sorted(self._list(Action, viewer, **chosen), key=lambda action: action.at)

    def allow(self, *, person: str | None = None, channel: str | None = None) -> Permission:
        """Let the assistant nudge one person, or anyone about one channel's items, without asking."""
        return self._permit(person, channel, active=True)

    def revoke(self, *, person: str | None = None, channel: str | None = None) -> Permission:
        return self._permit(person, channel, active=False)

    def permissions(self) -> list[Permission]:
        return self._list(Permission, None, active=True)

    def _permit(self, person: str | None, channel: str | None, *, active: bool) -> Permission:
        if bool(person) == bool(channel):
            raise InputError("name either a person or a channel")
        scope = "person" if person else "channel"
        return self._written(
            Permission, self._order("permission.set", scope=scope, name=person or channel, active=active)
        )

    def schedule(self, when: str, text: str, *, to: str | None = None) -> Schedule:
        """A recurring reminder. `when` is words such as "every Friday at 4pm" or "每个工作日九点"."""
        return self._written(Schedule, self._order("schedule.add", when=when, text=text[:MAX_TEXT], to=to))

    def stop_schedule(self, schedule: str) -> Schedule:
        return self._written(Schedule, self._order("schedule.stop", self._need(Schedule, schedule).id))

    def schedules(self, *, viewer: Viewer = None) -> list[Schedule]:
        return [schedule for schedule in self._list(Schedule, viewer) if schedule.next_at]
