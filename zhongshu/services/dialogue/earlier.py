"""What the last turns of a conversation left behind: a question, a subject, a list."""

from datetime import timedelta
from functools import cached_property

from pydantic import ValidationError

from zhongshu.memory_store.judging import replies, verdicts
from zhongshu.memory_store.records import Tx
from zhongshu.policy.audience import may_see
from zhongshu.policy.erasure.blanking import MARK
from zhongshu.state.actions import Action, Approval
from zhongshu.state.cases import Case
from zhongshu.state.dialogue import Question, Thread
from zhongshu.state.facts import HOSTED
from zhongshu.state.meanings import Intent, Meaning

KEPT = timedelta(hours=24)
ANSWERED_WITHIN = timedelta(hours=2)


class Earlier:
    """It holds only this speaker's exchanges in this conversation."""

    def __init__(self, tx: Tx, case: Case) -> None:
        self._tx, self._case = tx, case

    @cached_property
    def replies(self) -> list[Action]:
        """The latest first."""
        case = self._case
        found = replies.before(self._tx, case.fact, case.now - KEPT)
        return [one for one in found if may_see(case.tenant, case.viewers, one.audience)]

    @cached_property
    def facts(self) -> list[str]:
        """The turns that were answered, the latest first."""
        return list(dict.fromkeys(reply.source for reply in self.replies))

    @cached_property
    def _just_now(self) -> list[Action]:
        fresh = (one for one in self.replies if self._case.now - one.created_at <= ANSWERED_WITHIN)
        return [one for one in fresh if one.source == self.facts[0]]

    @cached_property
    def question(self) -> Question | None:
        """Only the very next turn can answer one."""
        case = self._case
        # Behind a host's agent most turns get no reply from us, and a later "yes" may answer the agent.
        last = [one.id for one in case.scene.turns if one.sender == case.fact.sender][-1:]
        if self._just_now and case.fact.data.get(HOSTED) and last != self.facts[:1]:
            return None
        return next(filter(None, (_thread(reply).question for reply in self._just_now)), None)

    @cached_property
    def cards(self) -> list[Approval]:
        """Those that the last turn raised, and that still wait."""
        verdict = verdicts.get(self._tx, self.facts[0]) if self._just_now else None
        return [card for card in verdict.cards if card.state == "waiting"] if verdict else []

    @property
    def asked(self) -> Meaning | None:
        return next(filter(None, (_thread(reply).asked for reply in self._just_now)), None)

    @property
    def gave(self) -> Meaning | None:
        return next(filter(None, (_thread(reply).gave for reply in self._just_now)), None)

    @property
    def intents(self) -> tuple[Intent, ...]:
        return tuple(one for reply in self._just_now for one in _thread(reply).intents)

    @property
    def just_listed(self) -> tuple[str, ...]:
        return tuple(one for reply in self._just_now for one in _thread(reply).listed)

    @property
    def just_changed(self) -> tuple[str, ...]:
        verdict = verdicts.get(self._tx, self.facts[0]) if self._just_now else None
        return self.focus if verdict and any(one.item or one.record for one in verdict.outcomes) else ()

    @property
    def listed(self) -> tuple[str, ...]:
        return next(filter(None, (_thread(reply).listed for reply in self.replies)), ())

    @property
    def focus(self) -> tuple[str, ...]:
        """What the latest turn that had a subject was about."""
        return next(filter(None, map(self._about, self.replies[:3])), ())

    @property
    def last_two(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one for reply in self.replies[:3] for one in self._about(reply)))[:2]

    def _about(self, reply: Action) -> tuple[str, ...]:
        verdict = verdicts.get(self._tx, reply.source)
        touched = (one.item or one.record for one in (verdict.outcomes if verdict else ()))
        return _thread(reply).focus or tuple(dict.fromkeys(filter(None, touched)))


def _thread(reply: Action) -> Thread:
    """One that lost words to an erasure is dropped whole."""
    try:
        return Thread() if MARK in str(reply.args) else Thread.model_validate(reply.args)
    except ValidationError:
        return Thread()
