"""Erasing statements, or a whole profile, when their speaker asks in chat."""

from collections.abc import Sequence
from functools import partial

from zhongshu.language.clauses import clauses
from zhongshu.language.text import terms
from zhongshu.memory_store.access import user_values
from zhongshu.memory_store.knowledge import profiles as stored
from zhongshu.nodes.dialogue.knowledge import knowing
from zhongshu.nodes.dialogue.personal.pointing import (
    NEAR,
    ask_first,
    is_guest,
    is_of_everything,
    is_private,
    nearest_to,
    said_last,
    say,
    speaker,
    statement_meant,
    subject_of,
)
from zhongshu.nodes.dialogue.understanding.orders import is_sure
from zhongshu.nodes.person import statements
from zhongshu.perception.profiles import references
from zhongshu.perception.references import fits, is_of_the_speaker, pointer_in
from zhongshu.services.dialogue import Turn
from zhongshu.services.memory import profiles
from zhongshu.state.cases import Effect, Writes
from zhongshu.state.commands.profiles import ForgetStatement
from zhongshu.state.facts import Order
from zhongshu.state.items import Item
from zhongshu.state.meanings import Meaning
from zhongshu.state.people import Account
from zhongshu.state.profiles import Statement

NAMED, _IN_FULL = 0.7, 0.95
BEARS, AS_NEAR, AS_NEAR_FOR_ALL = 0.25, 0.75, 0.45
"""How much a statement must bear on a subject to be offered for erasure, and as what share of the best."""


def forget(turn: Turn, meaning: Meaning) -> bool:
    held, guest = statements.held(turn.job), is_guest(turn)
    if not (is_private(turn) and (held or guest)):
        return False
    if not guest and "ids" not in turn.kept and _is_the_teams(turn, meaning):
        return False
    if is_of_everything(turn, meaning):
        if not turn.confirmed and len(clauses(turn.words, "and")) > 1:
            return True  # "forget all that, let's start over" is about the talk in hand
        ask_first(turn, say(turn.language, "erase_all_talk" if guest else "erase_all", count=len(held)))
        everything = turn.tx.find(Statement, person=tuple({speaker(turn), *(one.person for one in held)}))
        talk = stored.turns_in(turn.tx, turn.case.fact.channel) if guest else []
        own = [one for one in turn.view.find(Item, who=speaker(turn)) if one.audience] if guest else []
        erase(turn, everything, talk, own)
        if guest:
            accounts = [one.id for one in turn.tx.find(Account, person=speaker(turn))]
            turn.write(Writes(effects=[Effect("erase", partial(user_values.delete_all, accounts=accounts))]))
        turn.reply(say(turn.language, "erased_all_talk" if guest else "erased_all"))
        return True
    meant, plain = _all_meant(turn, meaning, held) if held else ([], False)
    if not meant:
        return _missed(turn, guest)
    # One of several clauses may say more than what they want forgotten.
    if not (plain and is_sure(turn, meaning) and len(meant) == len(clauses(meant[0].text, "and")) == 1):
        turn.kept["ids"] = [one.id for one in meant]
        quoted = say(turn.language, "between").join(one.text for one in meant)
        ask_first(turn, say(turn.language, "erase_this", text=quoted))
    erase(turn, meant, [])
    stay = say(turn.language, "others_stay", count=left) if (left := len(held) - len(meant)) else ""
    turn.reply(say(turn.language, "erased") + stay)
    return True


def _is_the_teams(turn: Turn, meaning: Meaning) -> bool:
    """It names a rule or a decision, and does not say that it is about the speaker."""
    subject = subject_of(turn, meaning)
    own = pointer_in(subject).mine or is_of_the_speaker(subject)
    return bool(subject) and not own and bool("target" in turn.kept or knowing.meant(turn, meaning))


def _all_meant(turn: Turn, meaning: Meaning, held: Sequence[Statement]) -> tuple[list[Statement], bool]:
    """Every statement that an erasure names, and whether it plainly names just one."""
    if turn.confirmed and "ids" in turn.kept:
        return [one for one in held if one.id in turn.kept["ids"]], True
    best, plain = statement_meant(turn, meaning, held)
    pointer = pointer_in(meaning.words("ref") or "")
    if not (pointer.words or pointer.places or pointer_in(meaning.text).back):
        # The tags may have missed the subject, so what was just said is only a last guess.
        return _on_subject(turn, held, meaning.text, every=False) or said_last(turn, held), False
    if not (subject := subject_of(turn, meaning)):
        return ([best] if best else [], plain) if pointer.places else (said_last(turn, held), False)
    # The tags may have missed the second of two subjects.
    parts = clauses(meaning.text[meaning.span_of(meaning.slots["ref"][0])[0] :], "and", "和", "、")
    subjects = [part for part in parts if pointer_in(part).words] if len(parts) > 1 else [subject]
    every = pointer_in(meaning.text).every
    meant = {
        one.id for part in subjects for one in _on_subject(turn, held, references.topic_of(part), every=every)
    }
    named = best is not None and fits(pointer_in(subject).words, [(best.text,)], None)[0] >= NAMED
    # "Delete the dog from the story" names a statement too, but is not about the speaker.
    named &= pointer.mine or is_of_the_speaker(subject)
    sure = plain and named and best is not None and not best.standing and len(subjects) == 1
    return [one for one in held if one.id in meant], sure


def _on_subject(turn: Turn, held: Sequence[Statement], subject: str, *, every: bool) -> list[Statement]:
    """The nearest, and those about as near. "Everything about…" reaches further."""
    ranked = profiles.ranked(turn.env, turn.tx, held, subject)
    share = AS_NEAR_FOR_ALL if every else AS_NEAR
    near = [one for one, score in ranked if score >= max(BEARS, ranked[0][1] * share)]
    words = pointer_in(subject).words
    fit = {one.id: fits(words, [(one.text,)], None)[0] for one in held}
    worded = [one for one in held if fit[one.id] >= NAMED]
    # A subject that one statement holds in full is not another that holds only part of it.
    whole = [one for one in worded if fit[one.id] >= _IN_FULL]
    if whole and not every and len(terms(words)) > 1:
        return whole
    # With none of its words to go by, the subject may not be held at all, so only the nearest is offered.
    found = near if every else [*worded, *near] if worded else near[:1]
    return found or [one for one, score in nearest_to(turn, held, subject)[:1] if score >= NEAR]


def erase(turn: Turn, gone: Sequence[Statement], talk: Sequence[str], items: Sequence[Item] = ()) -> None:
    """The request names what is to go, so its own words go too."""
    fact = turn.case.fact
    asked = turn.earlier.facts[:1] if turn.confirmed else []
    if (turns := [one for one in (*talk, *asked) if one != fact.id]) or gone or items:
        turn.write(statements.erased(turn.job, gone, turns, items))
    blank = Effect("erase", partial(stored.blank, fact_id=fact.id))
    turn.write(Writes(effects=[blank], orders=[Order(verb=ForgetStatement.verb)]))


def _missed(turn: Turn, guest: bool) -> bool:
    """Someone of the team may have meant the team's memory."""
    if guest:
        turn.reply(say(turn.language, "not_found"))
    return guest
