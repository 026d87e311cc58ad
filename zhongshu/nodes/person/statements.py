"""Writing to a person's own profile, which waits for nobody."""

from collections.abc import Sequence
from functools import partial

from zhongshu.language.clauses import clauses
from zhongshu.language.text import clip, folded
from zhongshu.memory_store.knowledge import profiles as stored
from zhongshu.nodes.memory import forgetting
from zhongshu.perception.references import pointer_in
from zhongshu.perception.statements.negation import denies_all_of
from zhongshu.services.env import Job
from zhongshu.services.memory import profiles
from zhongshu.state.cases import Effect, Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.facts import Forget
from zhongshu.state.commands.profiles import ForgetStatement, KeepStatement
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item
from zhongshu.state.profiles import LONGEST, Statement

COMPARED, ALIKE = 2, 0.4
"""How many of the nearest statements a new one is compared with, and how near they must be."""
SURE_TO_REPLACE, SURE_TO_MERGE = 0.75, 0.9
"""In doubt both stay, and the prompt shows which is later. To lose an allergy is the worst mistake."""


def held(job: Job) -> list[Statement]:
    return profiles.held_by(job.tx, job.case.tenant, job.case.fact.sender)


@handles
def keep(job: Job, command: KeepStatement) -> Writes:
    case, text = job.case, clip(command.text, LONGEST)
    old, is_news = (
        (_own(job, command.id), True) if command.id else _earlier_word(job, text, command.may_replace)
    )
    if old is None:
        person = profiles.filed_as(case.tenant, case.fact.sender)
        new = case.new(
            Statement,
            person=person,
            audience=(person,),
            text=text,
            standing=command.standing,
            facts=(case.fact.id,),
        )
        return Writes.of("person_update", new, "kept in the speaker's own profile")
    newer = case.revise(
        old,
        text=text if is_news else old.text,
        standing=old.standing or command.standing,
        facts=tuple(dict.fromkeys((*old.facts, case.fact.id))),
        active=True,
    )
    reason = "it replaces what they said before" if is_news else "they have said so before"
    return Writes.of("person_update", newer, reason)


@handles
def forget(job: Job, command: ForgetStatement) -> Writes:
    return erased(job, [_own(job, command.id)])


def erased(
    job: Job, statements: Sequence[Statement], turns: Sequence[str] = (), items: Sequence[Item] = ()
) -> Writes:
    """They go with their sources and all that quotes them. A turn that says more only loses their words."""
    order = Forget(mentions=tuple(one.id for one in (*statements, *items)), batch=tuple(turns))
    cuts = [
        Effect("erase", partial(stored.cut, fact_id=fact_id, words=one.text))
        for one in statements
        for fact_id in one.facts
    ]
    return Writes(
        effects=[*cuts, *forgetting.forget(job, order).effects], reasons=["they had their own words erased"]
    )


def _own(job: Job, statement_id: str) -> Statement:
    statement = job.tx.need(Statement, statement_id)
    if not job.case.speaks_for(statement.person):
        raise RefusedError("only whoever said it may change it")
    return statement


def _earlier_word(job: Job, text: str, may_replace: bool) -> tuple[Statement | None, bool]:
    """The statement that this one repeats or replaces, and whether it replaces it."""
    for old, likeness in profiles.alike(job.env, job.tx, held(job), text)[:COMPARED]:
        if likeness < ALIKE:
            break
        if not may_replace:
            return (old, False) if folded(old.text) == folded(text) else (None, False)
        comparer = job.env.comparer()
        odds = comparer.odds(old.text, text)
        if odds["same"] >= SURE_TO_MERGE and comparer.relation(old.text, text) == "same":
            return old, False
        # A second allergy reads much like a change of allergy, so only a denial ends a standing statement.
        # One of several parts stays too, as the new words may change only one of them.
        whole = len(clauses(old.text, "and", "with", "和", "跟", "、")) == 1 and not old.standing
        ends = odds["replaces"] >= SURE_TO_REPLACE and (whole or denies_all_of(old.text, text))
        if ends and not pointer_in(text).also:
            return old, True
    return None, False
