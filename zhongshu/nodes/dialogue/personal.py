"""What people say of themselves, and how they ask about it, correct it and have it erased."""

from collections.abc import Sequence
from functools import partial

from zhongshu.language.catalogs import Catalog
from zhongshu.language.clauses import clauses
from zhongshu.language.text import clip
from zhongshu.memory_store.access import host_users, user_values
from zhongshu.memory_store.knowledge import profiles as stored
from zhongshu.nodes.concern.by_hand import undo
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, SURE, is_sure, takes_orders
from zhongshu.nodes.person import statements
from zhongshu.perception.profiles import references
from zhongshu.perception.references import fits, is_of_another, is_of_the_speaker, pointer_in
from zhongshu.services.dialogue import Turn
from zhongshu.services.dialogue.turn import AskingBack
from zhongshu.services.memory import profiles
from zhongshu.state.cases import Effect, Writes
from zhongshu.state.commands.profiles import ForgetStatement, KeepStatement
from zhongshu.state.facts import Order
from zhongshu.state.items import Item
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.people import Account
from zhongshu.state.profiles import LONGEST, Statement

OF_ONESELF: tuple[Intent, ...] = ("self", "standing")
LIKELY = 0.4
NEAR, PLAINLY, LEAD = 0.3, 0.45, 0.1
"""How like a reference a statement must be to be offered, and to be taken unasked, ahead of the next."""
NAMED = 0.7
BEARS, AS_NEAR, AS_NEAR_FOR_ALL = 0.25, 0.75, 0.45
"""How much a statement must bear on a subject to be offered for erasure, and as what share of the best."""
MOST_LISTED = 50
_say = Catalog("profiles")


def takes(turn: Turn, meaning: Meaning) -> bool:
    """Handle the words if they concern the speaker's own profile. If not, their intent's handler does."""
    if not (turn.addressed and takes_orders(turn)):
        return False
    if meaning.intent == "q_me" or (meaning.intent == "q_memory" and is_guest(turn)):
        return _tell(turn, meaning)
    if meaning.intent == "forget" or (
        is_guest(turn) and meaning.intent == "drop" and _of_everything(turn, meaning)
    ):
        return _forget(turn, meaning)
    if meaning.intent == "change":
        return _change(turn, meaning)
    if meaning.intent == "undo":
        return _undo(turn, meaning)
    if meaning.intent == "unrecorded":
        return _unrecorded(turn, meaning)
    return _keep(turn, meaning)


def _unrecorded(turn: Turn, meaning: Meaning) -> bool:
    """Alone in its turn, "don't store that" is about the turn before."""
    if meaning.text.strip() == turn.words:
        return _forget(turn, meaning.model_copy(update={"intent": "forget"}))
    if guest := is_guest(turn):
        _erase(turn, [], [])
    turn.reply(_say(turn.language, "unrecorded" if guest else "not_in_profile"))
    return True


def is_guest(turn: Turn) -> bool:
    """A host's user in their own conversation, whose cards the team's owner would never see."""
    return _is_private(turn) and not turn.case.by_owner and bool(host_users.among(turn.tx, [_name(turn)]))


def _is_private(turn: Turn) -> bool:
    viewers = turn.case.viewers
    return viewers is not None and all(map(turn.case.speaks_for, viewers))


def _name(turn: Turn) -> str:
    return turn.case.fact.sender


def _keep(turn: Turn, meaning: Meaning) -> bool:
    kin: tuple[Intent, ...] = (*OF_ONESELF, "method")
    if meaning.odds_of("remember", "wish", "rule", "insight") and is_guest(turn):
        kin += ("remember", "wish", "rule", "insight")
    if meaning.intent not in OF_ONESELF and meaning.odds_of(*kin) < LIKELY:
        return False
    if meaning.text.rstrip().endswith(("?", "？")) and meaning.intent != "standing":
        return False  # a piece of a question is worth keeping only if it bears on safety
    if meaning.intent in OF_ONESELF and is_of_another(meaning.text):
        return False
    # A slot that is cut wrongly could drop a "never", so only an order to remember loses its framing.
    text = (meaning.words("text") if meaning.intent == "remember" else None) or meaning.text
    # After a request it may be part of a game or a draft, so it replaces nothing.
    opens = not any(one.intent == "other" for one in turn.env.turns().read(turn.words))
    standing = meaning.odds_of("standing") > max(meaning.odds_of("self"), RIVAL)
    kept = turn.run(KeepStatement(clip(text.strip(" ,，;；?？"), LONGEST), standing, may_replace=opens))
    if meaning.intent == "wish" or (meaning.intent == "method" and not turn.hosted):
        return False  # its own handler also changes how they are messaged or advised
    # "I don't work Fridays" is also a wish, whose own reply says what it changes.
    wishes = [one for one in turn.read if one.type == "person_update" and not turn.hosted]
    turn.rulings += [one for one in wishes if one not in turn.rulings]
    if not wishes or kept.version > 1:
        _report(turn, kept, asked=meaning.intent == "remember")
    if turn.case.by_owner and meaning.intent == "self" and not (wishes or turn.hosted):
        turn.read_as("pref", kept.text)  # her habits are offered as answers to her plans' questions
    return True


def _report(turn: Turn, kept: Statement, *, asked: bool) -> None:
    old = turn.tx.stored(Statement, kept.id)
    if not (asked or turn.talks):
        return
    if old and old.text != kept.text and _is_private(turn):
        turn.reply(_say(turn.language, "replaced", old=old.text, new=kept.text), about=[kept])
    else:
        turn.reply(_say(turn.language, "kept", text=kept.text), about=[kept])


def _tell(turn: Turn, meaning: Meaning) -> bool:
    if not _is_private(turn):
        turn.reply(_say(turn.language, "in_private"))
        return True
    held = statements.held(turn.job)
    if not (held or is_guest(turn)):
        return False
    subject = _subject_of(turn, meaning)
    if turn.hosted and held:
        # The host's agent is shown the profile itself, and words the answer.
        turn.reply(_say(turn.language, "count", count=len(held)))
        return True
    found = [one for one, score in _nearest(turn, held, subject)[:5] if score >= NEAR] if subject else []
    shown = found or held[-MOST_LISTED:]
    lines = [f"{n}. {one.text}" for n, one in enumerate(shown, 1)]
    more = [_say(turn.language, "more", count=left)] if not found and (left := len(held) - len(shown)) else []
    turn.reply("\n".join([_say(turn.language, "told" if held else "nothing"), *lines, *more]), listing=shown)
    return True


def _subject_of(turn: Turn, meaning: Meaning) -> str:
    """The words of the reference, unless they only point: "that", "the second", "everything about me"."""
    ref = meaning.words("ref") or ""
    return ref if pointer_in(ref).words and _kind(turn, ref) == "subject" else ""


def _kind(turn: Turn, words: str) -> str:
    return references.kind_of(words, turn.env.encoder())


def _of_everything(turn: Turn, meaning: Meaning) -> bool:
    return _kind(turn, meaning.words("ref") or meaning.text) == "everything"


def _nearest(turn: Turn, held: Sequence[Statement], subject: str) -> list[tuple[Statement, float]]:
    return profiles.alike(turn.env, turn.tx, held, subject)


def _meant(turn: Turn, meaning: Meaning, held: Sequence[Statement]) -> tuple[Statement | None, bool]:
    """The one statement that the words point at, and whether they plainly do."""
    by_id, pointer = {one.id: one for one in held}, pointer_in(meaning.words("ref") or "")
    if turn.confirmed and turn.kept.get("id") in by_id:
        return by_id[turn.kept["id"]], True
    if subject := _subject_of(turn, meaning):
        (best, score), *others = _nearest(turn, held, subject)
        ahead = score - (others[0][1] if others else 0)
        return (best if score >= NEAR else None), score >= PLAINLY and ahead >= LEAD
    listed = turn.earlier.listed
    if len(pointer.places) == 1 and -len(listed) <= pointer.places[0] < len(listed):
        return by_id.get(listed[pointer.places[0]]), True
    just_said = _just_said(turn, held)
    return (just_said[-1], len(just_said) == 1) if just_said else (None, False)


def _just_said(turn: Turn, held: Sequence[Statement]) -> list[Statement]:
    last = [one.id for one in turn.case.scene.turns if one.sender == _name(turn)][-1:]
    return [one for one in held if last and one.facts[-1] == last[0]]


def _undo(turn: Turn, meaning: Meaning) -> bool:
    """The owner's `undo` covers this already, and nobody else has one."""
    just_said = [] if turn.case.by_owner else _just_said(turn, statements.held(turn.job))
    if not (just_said and is_sure(turn, meaning)):
        return False
    if all(one.version == 1 for one in just_said):  # there is nothing to go back to
        _erase(turn, just_said, [])
        turn.reply(_say(turn.language, "erased"))
        return True
    for statement in just_said:
        turn.write(undo.reverse(turn.job, statement.facts[-1:], statement.id))
    turn.reply(_say(turn.language, "undone"))
    return True


def _forget(turn: Turn, meaning: Meaning) -> bool:
    held, guest = statements.held(turn.job), is_guest(turn)
    if not (_is_private(turn) and (held or guest)):
        return False
    if _of_everything(turn, meaning):
        if not turn.confirmed and len(clauses(turn.words, "and")) > 1:
            return True  # "forget all that, let's start over" is about the talk in hand
        _ask(turn, _say(turn.language, "erase_all_talk" if guest else "erase_all", count=len(held)))
        everything = turn.tx.find(Statement, person=tuple({_name(turn), *(one.person for one in held)}))
        talk = stored.turns_in(turn.tx, turn.case.fact.channel) if guest else []
        own = [one for one in turn.view.find(Item, who=_name(turn)) if one.audience] if guest else []
        _erase(turn, everything, talk, own)
        if guest:
            accounts = [one.id for one in turn.tx.find(Account, person=_name(turn))]
            turn.write(Writes(effects=[Effect("erase", partial(user_values.delete_all, accounts=accounts))]))
        turn.reply(_say(turn.language, "erased_all_talk" if guest else "erased_all"))
        return True
    meant, plain = _all_meant(turn, meaning, held) if held else ([], False)
    if not meant:
        return _missed(turn, guest)
    # One of several clauses may say more than what they want forgotten.
    if not (plain and is_sure(turn, meaning) and len(meant) == len(clauses(meant[0].text, "and")) == 1):
        turn.kept["ids"] = [one.id for one in meant]
        quoted = _say(turn.language, "between").join(one.text for one in meant)
        _ask(turn, _say(turn.language, "erase_this", text=quoted))
    _erase(turn, meant, [])
    stay = _say(turn.language, "others_stay", count=left) if (left := len(held) - len(meant)) else ""
    turn.reply(_say(turn.language, "erased") + stay)
    return True


def _all_meant(turn: Turn, meaning: Meaning, held: Sequence[Statement]) -> tuple[list[Statement], bool]:
    """Every statement that an erasure names, and whether it plainly names just one."""
    if turn.confirmed and "ids" in turn.kept:
        return [one for one in held if one.id in turn.kept["ids"]], True
    best, plain = _meant(turn, meaning, held)
    pointer = pointer_in(meaning.words("ref") or "")
    if not (pointer.words or pointer.places or pointer_in(meaning.text).back):
        # The tags may have missed the subject, so what was just said is only a last guess.
        return _on_subject(turn, held, meaning.text, every=False) or _just_said(turn, held), False
    if not (subject := _subject_of(turn, meaning)):
        return ([best] if best else [], plain) if pointer.places else (_just_said(turn, held), False)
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
    found = [one for one, score in ranked if score >= max(BEARS, ranked[0][1] * share)]
    return found or [one for one, score in _nearest(turn, held, subject)[:1] if score >= NEAR]


def _erase(turn: Turn, gone: Sequence[Statement], talk: Sequence[str], items: Sequence[Item] = ()) -> None:
    """The request names what is to go, so its own words go too."""
    fact = turn.case.fact
    asked = turn.earlier.facts[:1] if turn.confirmed else []
    if (turns := [one for one in (*talk, *asked) if one != fact.id]) or gone or items:
        turn.write(statements.erased(turn.job, gone, turns, items))
    blank = Effect("erase", partial(stored.blank, fact_id=fact.id))
    turn.write(Writes(effects=[blank], orders=[Order(verb=ForgetStatement.verb)]))


def _change(turn: Turn, meaning: Meaning) -> bool:
    held, guest = statements.held(turn.job), is_guest(turn)
    if not (_is_private(turn) and (held or guest)):
        return False
    meant, plain = _meant(turn, meaning, held) if held else (None, False)
    mine = pointer_in(meaning.words("ref") or "").mine
    if not (guest or (meant and (mine or not _subject_of(turn, meaning)))):
        return False
    value = meaning.words("text")
    # "I meant walnuts" says nothing by itself, and the rest of what it corrects still holds.
    text = f"{meant.text} ({meaning.text.strip()})" if meant else meaning.text
    if not value or meaning.odds_of("change", *OF_ONESELF) < SURE:
        if meaning.odds_of(*OF_ONESELF) >= RIVAL:
            _report(turn, turn.run(KeepStatement(clip(meaning.text, LONGEST), may_replace=True)), asked=True)
        elif meant or not turn.hosted:
            turn.reply(_say(turn.language, "say_it_anew"))
        return True
    if meant and not plain:
        turn.kept["id"] = meant.id
        _ask(turn, _say(turn.language, "replace_this", old=meant.text, new=text))
    _report(turn, turn.run(KeepStatement(clip(text, LONGEST), id=meant.id if meant else None)), asked=True)
    return True


def _missed(turn: Turn, guest: bool) -> bool:
    """Someone of the team may have meant the team's memory."""
    if guest:
        turn.reply(_say(turn.language, "not_found"))
    return guest


def _ask(turn: Turn, question: str) -> None:
    if not turn.confirmed:
        text = _say(turn.language, "relayed", question=question) if turn.hosted else question
        raise AskingBack(text, "yes", relayed=True)
