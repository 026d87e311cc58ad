"""A piece of a message in its scene, with what the features, `who` and the title all need of it."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from zhongshu.language.names import Mention, mentions_in, same_person
from zhongshu.perception.local.analysis import Analyser, Analysis
from zhongshu.perception.local.gist import Gist
from zhongshu.state.reading import Candidate, Scene, Turn

_BURST_GAP = timedelta(minutes=3)
_BURST_TURNS = 4
_STILL_FRESH = timedelta(hours=4)


@dataclass(frozen=True)
class Exchange:
    scene: Scene
    message: Analysis
    analyse: Analyser

    @cached_property
    def burst(self) -> list[Turn]:
        """What the speaker typed just before, latest first. Someone else's aside does not end it."""
        found: list[Turn] = []
        since, others = self.scene.message.at, 0
        for turn in reversed(self.scene.turns):
            others += turn.sender != self.scene.message.sender
            if since - turn.at > _BURST_GAP or others > 1 or len(found) == _BURST_TURNS:
                break
            if turn.sender == self.scene.message.sender:
                found.append(turn)
                since = turn.at
        return found

    @cached_property
    def answered(self) -> Turn | None:
        """The turn that it quotes, or else the last by anyone else."""
        others = (turn for turn in reversed(self.scene.turns) if turn.sender != self.scene.message.sender)
        return self.scene.quoted or next(others, None)

    @cached_property
    def refusal(self) -> Turn | None:
        """Someone else's, of a request, just now."""
        message = self.scene.message
        recent = (turn for turn in reversed(self.scene.turns[-3:]) if message.at - turn.at < _STILL_FRESH)
        return next((turn for turn in recent if turn.act == "refuse" and turn.sender != message.sender), None)

    @cached_property
    def refused(self) -> Turn | None:
        """The request that it refused."""
        asked = next(
            (turn for turn in self.scene.turns if self.refusal and turn.item == self.refusal.item), None
        )
        return None if asked is self.refusal else asked

    @cached_property
    def declined(self) -> Turn | None:
        """That request, if it was someone else's, so that the speaker might take it up."""
        return self.refused if self.refused and self.refused.sender != self.scene.message.sender else None

    @cached_property
    def people(self) -> tuple[str, ...]:
        """Members, and those who were asked for a thing but have not spoken yet."""
        members, asked = self.scene.people, {item.who: None for item in self.scene.items if item.who}
        # Someone who was asked as Priya may since have spoken as Priya Raman.
        owing = (
            name
            for name in asked
            if name not in members and sum(same_person(name, one) for one in members) != 1
        )
        return tuple(dict.fromkeys([self.scene.message.sender, *self.scene.people, *owing]))

    def mentions(self, said: Analysis) -> list[tuple[str, Mention]]:
        return mentions_in(said.prose, self.people, self.scene.aliases)

    @cached_property
    def mentioned(self) -> list[tuple[str, Mention]]:
        return self.mentions(self.message)

    @cached_property
    def mentioned_in_burst(self) -> set[str]:
        return {name for turn in self.burst for name, _ in self.mentions(self.analyse(turn.text))}

    def continues(self, item: Candidate) -> bool:
        """Whether this is the rest of the burst that opened the item."""
        return any(turn.id in item.facts for turn in self.burst)

    def same_thought(self, source: Turn | None) -> tuple[str, ...]:
        """The earlier turns that an opening rests on: the one that named its object, and whom it is for."""
        naming = (
            turn for turn in self.burst if not self.mentioned and self.mentions(self.analyse(turn.text))
        )
        turns = (turn for turn in (source, next(naming, None)) if turn and (turn is source or not turn.item))
        return tuple(dict.fromkeys(turn.id for turn in sorted(turns, key=lambda turn: turn.at)))

    def named_in(self, piece: Gist) -> set[str]:
        """Whom it names; failing that, whom its message or its burst does."""
        own = {name for name, at in self.mentioned if piece.span[0] <= at.start < piece.span[1]}
        return own or {name for name, _ in self.mentioned} or self.mentioned_in_burst
