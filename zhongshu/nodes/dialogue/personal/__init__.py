"""What people say of themselves, and how they ask about it, correct it and have it erased."""

from collections.abc import Sequence

from zhongshu.language.clauses import clauses, is_question
from zhongshu.language.text import clip
from zhongshu.nodes.concern.by_hand import undo
from zhongshu.nodes.dialogue.personal.erasing import erase, forget
from zhongshu.nodes.dialogue.personal.pointing import (
    NEAR,
    PLAINLY,
    ask_first,
    is_guest,
    is_of_everything,
    is_private,
    nearest_to,
    said_last,
    say,
    statement_meant,
    subject_of,
)
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, SURE, is_sure, takes_orders
from zhongshu.nodes.person import statements
from zhongshu.perception.references import is_of_another, pointer_in
from zhongshu.policy.search import terms as search_terms
from zhongshu.services.dialogue import Turn, references
from zhongshu.state.commands.profiles import KeepStatement
from zhongshu.state.meanings import Intent, Meaning
from zhongshu.state.profiles import LONGEST, Statement

__all__ = ["is_guest", "takes"]

OF_ONESELF: tuple[Intent, ...] = ("self", "standing")
_LEANING: tuple[Intent, ...] = (*OF_ONESELF, "fragment", "change", "move", "chat")
LIKELY, _RATHER_THAN_CHAT, _BEARS_ON_THEM = 0.4, 0.3, 0.1
MOST_LISTED = 50


def takes(turn: Turn, meaning: Meaning) -> bool:
    """Handle the words if they concern the speaker's own profile. If not, their intent's handler does."""
    if not (turn.addressed and takes_orders(turn)):
        return False
    if meaning.intent == "q_me" or (meaning.intent == "q_memory" and is_guest(turn)):
        return _tell(turn, meaning)
    if meaning.intent == "forget" or (
        is_guest(turn) and meaning.intent == "drop" and is_of_everything(turn, meaning)
    ):
        return forget(turn, meaning)
    erases = meaning.intent in OF_ONESELF or (meaning.intent == "other" and _names_a_statement(turn, meaning))
    if erases and meaning.odds_of("forget") >= RIVAL:
        return forget(turn, meaning.model_copy(update={"intent": "forget", "slots": {}}))
    if meaning.intent == "change":
        return _change(turn, meaning)
    if meaning.intent == "undo":
        return _undo(turn, meaning)
    if meaning.intent == "unrecorded":
        return _unrecorded(turn, meaning)
    return _keep(turn, meaning) or (is_guest(turn) and _updates(turn, meaning))


def _names_a_statement(turn: Turn, meaning: Meaning) -> bool:
    """What is held tells "forget my eczema" from an order for the host's app."""
    held = statements.held(turn.job) if meaning.odds_of("forget") >= RIVAL else []
    return any(score >= PLAINLY for _, score in nearest_to(turn, held, meaning.text))


def _updates(turn: Turn, meaning: Meaning) -> bool:
    """Words that mean little alone, such as "make that 120", are kept if they bear on a statement."""
    if meaning.odds_of(*_LEANING) < SURE or is_question(meaning.text) or turn.earlier.question:
        return False
    held, text = statements.held(turn.job), meaning.text.strip()
    if meaning.odds_of(*OF_ONESELF, "change", "move") < _BEARS_ON_THEM:
        return False
    if meaning.intent in ("fragment", "move") and pointer_in(text).back and (meant := said_last(turn, held)):
        kept = KeepStatement(clip(f"{meant[-1].text} ({text})", LONGEST), id=meant[-1].id)
    elif any(_bears_on(one, text) for one, score in nearest_to(turn, held, text)[:1] if score >= PLAINLY):
        kept = KeepStatement(clip(text, LONGEST))  # apart, since it may be about something else after all
    else:
        return False
    _report(turn, turn.run(kept), asked=False)
    return True


def _bears_on(held: Statement, text: str) -> bool:
    return not {*search_terms.of(held.text)}.isdisjoint(search_terms.of(text))


def _unrecorded(turn: Turn, meaning: Meaning) -> bool:
    """Alone in its turn, "don't store that" is about the turn before."""
    if meaning.text.strip() == turn.words:
        return forget(turn, meaning.model_copy(update={"intent": "forget"}))
    if guest := is_guest(turn):
        erase(turn, [], [])
    turn.reply(say(turn.language, "unrecorded" if guest else "not_in_profile"))
    return True


def _keep(turn: Turn, meaning: Meaning) -> bool:
    kin: tuple[Intent, ...] = (*OF_ONESELF, "method")
    if meaning.odds_of("remember", "wish", "rule", "insight") and is_guest(turn):
        kin += ("remember", "wish", "rule", "insight")
    # Idle talk orders nothing either, and a line too many in a profile costs less than one too few.
    least = _RATHER_THAN_CHAT if meaning.intent == "chat" else LIKELY
    if meaning.intent not in OF_ONESELF and meaning.odds_of(*kin) < least:
        return False
    if meaning.text.rstrip().endswith(("?", "？")) and meaning.odds_of("standing") < SURE:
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
    if old and old.text != kept.text and is_private(turn):
        turn.reply(say(turn.language, "replaced", old=old.text, new=kept.text), about=[kept])
    else:
        turn.reply(say(turn.language, "kept", text=kept.text), about=[kept])


def _tell(turn: Turn, meaning: Meaning) -> bool:
    if not is_private(turn):
        turn.reply(say(turn.language, "in_private"))
        return True
    held = statements.held(turn.job)
    if not (held or is_guest(turn)):
        return False
    subject = subject_of(turn, meaning)
    if turn.hosted and held:
        # The host's agent is shown the profile itself, and words the answer.
        turn.reply(say(turn.language, "count", count=len(held)))
        return True
    found = [one for one, score in nearest_to(turn, held, subject)[:5] if score >= NEAR] if subject else []
    shown = found or held[-MOST_LISTED:]
    lines = [f"{n}. {one.text}" for n, one in enumerate(shown, 1)]
    more = [say(turn.language, "more", count=left)] if not found and (left := len(held) - len(shown)) else []
    turn.reply("\n".join([say(turn.language, "told" if held else "nothing"), *lines, *more]), listing=shown)
    return True


def _undo(turn: Turn, meaning: Meaning) -> bool:
    """The owner's `undo` covers this already, and nobody else has one."""
    just_said = [] if turn.case.by_owner else said_last(turn, statements.held(turn.job))
    if not (just_said and is_sure(turn, meaning)):
        return False
    if all(one.version == 1 for one in just_said):  # there is nothing to go back to
        erase(turn, just_said, [])
        turn.reply(say(turn.language, "erased"))
        return True
    for statement in just_said:
        turn.write(undo.reverse(turn.job, statement.facts[-1:], statement.id))
    turn.reply(say(turn.language, "undone"))
    return True


def _change(turn: Turn, meaning: Meaning) -> bool:
    held, guest = statements.held(turn.job), is_guest(turn)
    if not (is_private(turn) and (held or guest)):
        return False
    # In "that's wrong, I live in York" the last clause is a whole statement, which finds what it replaces.
    *lead, last = clauses(meaning.text.replace(":", ",").replace("：", "，")) or [""]
    if lead and (anew := turn.env.turns().read(last)[0]).odds_of(*OF_ONESELF) >= SURE:
        wrong = _corrected(turn, held, last)
        text = f"{wrong.text} ({meaning.text.strip()})" if wrong and _says_more(wrong.text, last) else last
        standing = anew.intent == "standing"
        stated = KeepStatement(
            clip(text, LONGEST), standing, may_replace=True, id=wrong.id if wrong else None
        )
        _report(turn, turn.run(stated), asked=True)
        return True
    meant, plain = statement_meant(turn, meaning, held) if held else (None, False)
    if held and not subject_of(turn, meaning) and not turn.confirmed and (words := meaning.words("text")):
        nearest, likeness = nearest_to(turn, held, words)[0]
        meant = nearest if likeness >= PLAINLY else meant
    mine = pointer_in(meaning.words("ref") or "").mine
    if not (guest or (meant and (mine or not subject_of(turn, meaning)))):
        return False
    value = meaning.words("text") or (plain and references.has_content(references.rest_of(meaning)))
    # "I meant walnuts" says nothing by itself, and the rest of what it corrects still holds.
    text = f"{meant.text} ({meaning.text.strip()})" if meant else meaning.text
    if not value or meaning.odds_of("change", *OF_ONESELF) < SURE:
        if meaning.odds_of(*OF_ONESELF) >= RIVAL:
            _report(turn, turn.run(KeepStatement(clip(meaning.text, LONGEST), may_replace=True)), asked=True)
        elif meant or not turn.hosted:
            turn.reply(say(turn.language, "say_it_anew"))
        return True
    if meant and not plain:
        turn.kept["id"] = meant.id
        ask_first(turn, say(turn.language, "replace_this", old=meant.text, new=text))
    _report(turn, turn.run(KeepStatement(clip(text, LONGEST), id=meant.id if meant else None)), asked=True)
    return True


def _corrected(turn: Turn, held: Sequence[Statement], text: str) -> Statement | None:
    """They say that something is wrong, so lower odds do than for a statement in passing."""
    near = (one for one, score in nearest_to(turn, held, text)[:1] if score >= PLAINLY and not one.standing)
    return next((one for one in near if turn.env.comparer().odds(one.text, text)["replaces"] >= RIVAL), None)


def _says_more(old: str, new: str) -> bool:
    """Whether replacing it would lose more than the detail that is swapped."""
    before, after = {*search_terms.of(old)}, {*search_terms.of(new)}
    return len(clauses(old, "and")) > 1 or len(before - after) > len(after - before)
