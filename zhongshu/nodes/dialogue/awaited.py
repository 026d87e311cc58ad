"""Answers that the assistant waits for. They may read as anything, so they are looked for first."""

from collections.abc import Sequence

from zhongshu.nodes.dialogue.knowledge import concluding, planning
from zhongshu.nodes.dialogue.work import finding_out
from zhongshu.services.dialogue import Turn
from zhongshu.services.dialogue.earlier import Earlier
from zhongshu.services.env import Env
from zhongshu.state.cases import Case
from zhongshu.state.meanings import Meaning


def may_come(env: Env, case: Case) -> bool:
    """Whether a message that does not name the assistant could be one."""
    last = case.scene.turns[-1] if case.scene.turns else None
    if finding_out.owed(case):
        return True
    if not (case.by_owner and last and last.sender == case.fact.sender):
        return False
    with env.store.read(case.fact.tenant) as tx:
        earlier = Earlier(tx, case)
        return planning.was_just_asked(earlier) and earlier.facts[0] == last.id


def unread(case: Case) -> Meaning:
    """Stands for a message that no handler listens for."""
    return Meaning(intent="work", text=case.fact.text)


def take(turn: Turn, meanings: Sequence[Meaning]) -> Sequence[Meaning]:
    """The result is what else the turn does."""
    for hear in (concluding.hear, finding_out.hear, planning.hear):
        meanings = meanings and hear(turn, meanings)
    return [one for one in meanings if turn.addressed or one != unread(turn.case)]
