"""Whose profile a turn concerns, and which of its statements the words point at."""

from collections.abc import Sequence

from zhongshu.language.catalogs import Catalog
from zhongshu.memory_store.access import host_users
from zhongshu.perception.profiles import references
from zhongshu.perception.references import pointer_in
from zhongshu.services.dialogue import Turn
from zhongshu.services.dialogue.turn import AskingBack
from zhongshu.services.memory import profiles
from zhongshu.state.meanings import Meaning
from zhongshu.state.profiles import Statement

NEAR, PLAINLY, LEAD = 0.3, 0.45, 0.1
"""How like a reference a statement must be to be offered, and to be taken unasked, ahead of the next."""
say = Catalog("profiles")


def is_guest(turn: Turn) -> bool:
    """A host's user in their own conversation, whose cards the team's owner would never see."""
    return is_private(turn) and not turn.case.by_owner and bool(host_users.among(turn.tx, [speaker(turn)]))


def is_private(turn: Turn) -> bool:
    viewers = turn.case.viewers
    return viewers is not None and all(map(turn.case.speaks_for, viewers))


def speaker(turn: Turn) -> str:
    return turn.case.fact.sender


def subject_of(turn: Turn, meaning: Meaning) -> str:
    """The words of the reference, unless they only point: "that", "the second", "everything about me"."""
    ref = meaning.words("ref") or ""
    return ref if pointer_in(ref).words and _kind(turn, ref) == "subject" else ""


def _kind(turn: Turn, words: str) -> str:
    return references.kind_of(words, turn.env.encoder())


def is_of_everything(turn: Turn, meaning: Meaning) -> bool:
    return _kind(turn, meaning.words("ref") or meaning.text) == "everything"


def nearest_to(turn: Turn, held: Sequence[Statement], subject: str) -> list[tuple[Statement, float]]:
    return profiles.alike(turn.env, turn.tx, held, subject)


def statement_meant(turn: Turn, meaning: Meaning, held: Sequence[Statement]) -> tuple[Statement | None, bool]:
    """The one statement that the words point at, and whether they plainly do."""
    by_id, pointer = {one.id: one for one in held}, pointer_in(meaning.words("ref") or "")
    if turn.confirmed and turn.kept.get("id") in by_id:
        return by_id[turn.kept["id"]], True
    if subject := subject_of(turn, meaning):
        (best, score), *others = nearest_to(turn, held, subject)
        ahead = score - (others[0][1] if others else 0)
        return (best if score >= NEAR else None), score >= PLAINLY and ahead >= LEAD
    listed = turn.earlier.listed
    if len(pointer.places) == 1 and -len(listed) <= pointer.places[0] < len(listed):
        return by_id.get(listed[pointer.places[0]]), True
    just_said = said_last(turn, held)
    return (just_said[-1], len(just_said) == 1) if just_said else (None, False)


def said_last(turn: Turn, held: Sequence[Statement]) -> list[Statement]:
    last = [one.id for one in turn.case.scene.turns if one.sender == speaker(turn)][-1:]
    return [one for one in held if last and one.facts[-1] == last[0]]


def ask_first(turn: Turn, question: str) -> None:
    if not turn.confirmed:
        text = say(turn.language, "relayed", question=question) if turn.hosted else question
        raise AskingBack(text, "yes", relayed=True)
