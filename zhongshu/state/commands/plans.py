"""Commands and queries on plans, and the gaps that they expose."""

from typing import Annotated

from zhongshu.state.commands.base import ANYONE, CardAnswer, Command, Query, Timer
from zhongshu.state.commands.fields import INTERNAL, Ref
from zhongshu.state.facts import Name
from zhongshu.state.gaps import Gap, Progress, Topic, WeakPoint
from zhongshu.state.items import Item
from zhongshu.state.memory import Entry
from zhongshu.state.plans import Objective, Origin, Outline, Strength, Title
from zhongshu.state.verdicts import Verdict

PlanId = Annotated[str, Ref((Objective,))]


class ListPlans(Query[list[Progress]], verb="plan.list"):
    """The plans that are proposed or under way."""

    closed_too: bool = False


class ReadPlan(Query[Progress], verb="plan.read", reach="agents"):
    """Each step's state, and the answers that have reached it."""

    id: str


class ListGaps(Query[list[Gap]], verb="gaps", reach="agents", tool="read_gaps"):
    """What open plans need and nobody has confirmed, the most valuable first."""


class ListWeakPoints(Query[list[WeakPoint]], verb="weak_points"):
    """The single points of failure under the knowledge that open steps need most."""

    limit: int = 10


class MakePlan(Command[Progress], verb="plan.make", roles=ANYONE, reach="agents"):
    """Take on a plan. One that is `inferred`, or not the owner's, waits for the owner."""

    outline: Outline
    origin: Annotated[Origin, INTERNAL] = "file"
    inferred: bool = False
    id: Annotated[str, INTERNAL] = ""
    """The remembered procedure that it was drafted from."""


class ReportNeed(Command[Progress], verb="plan.need"):
    """Report a surprise: something that the running step `id` needs, and its plan did not foresee."""

    id: Annotated[str, Ref((Item,))]
    requirement: Name
    blocking: Strength = "HARD"
    once: bool = False


class DropPlan(Command[Progress], verb="plan.drop"):
    """Call off a plan's open steps, and withdraw the questions that only they needed."""

    id: PlanId


class KeepPlan(Command[Entry], verb="plan.keep"):
    """Remember a plan as a procedure, so that a like goal needs neither a file nor a model."""

    id: PlanId
    name: str | None = None


class ChangeAnswer(Command[Verdict], verb="gap.change"):
    """Give another answer to a need that has one. A plan's new day dates its steps again."""

    id: Annotated[str, Ref((Topic,))]
    text: Title


class TakeBackAnswers(Command[Verdict], verb="gap.take_back"):
    """Withdraw the answers that the Fact `id` gave to a plan. Those that they replaced stand again."""

    id: str


class ReviewPlans(Timer[Verdict], verb="plans.review"):
    """Something was erased that a step may have relied on."""


class ExpireAnswer(Timer[Verdict], verb="topic.wake"):
    """An answer that a step relies on has gone stale."""


class AnswerOnPlan(CardAnswer, verb="plan.answer"):
    """Whether a proposed plan starts."""


class AnswerOnGap(CardAnswer, verb="gap.answer"):
    """What a step needs to know. `id` is the gap or its card."""
