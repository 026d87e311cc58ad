"""The dialogue node: each meaning of a turn goes to the handler of its intent."""

from collections.abc import Sequence
from contextlib import suppress

from zhongshu.language.catalogs.translation import translated
from zhongshu.language.text import clip, language_of_turn
from zhongshu.nodes.dialogue import answers, awaited, fragments, inbox, personal, talk
from zhongshu.nodes.dialogue.knowledge import concluding, distilling, judgement, knowing, planning
from zhongshu.nodes.dialogue.understanding import mending, orders
from zhongshu.nodes.dialogue.work import finding_out, items, news, questions, reminders, team, watching
from zhongshu.perception.references import LIKELY, fits, pointer_in
from zhongshu.policy.erasure.blanking import ID
from zhongshu.policy.sending import wording
from zhongshu.services.dialogue.intents import handle_as
from zhongshu.services.dialogue.references import has_content
from zhongshu.services.dialogue.turn import AskingBack, Finished, Turn
from zhongshu.services.env import Env
from zhongshu.state.actions import Action
from zhongshu.state.cases import Binding, Ruling, Writes
from zhongshu.state.dialogue import Question, Thread
from zhongshu.state.errors import InputError, NotFoundError, RefusedError, UnknownNameError
from zhongshu.state.meanings import Meaning
from zhongshu.state.verdicts import Outcome
from zhongshu.state.work import Work

SPEAKING: tuple[object, ...] = (
    concluding,
    distilling,
    finding_out,
    fragments,
    inbox,
    items,
    judgement,
    knowing,
    news,
    planning,
    questions,
    reminders,
    talk,
    team,
    watching,
)
"""The modules that register intents. Importing one is what registers them."""
_TO_OTHERS = ("nudge", "relay", "question")


def is_needed(work: Work) -> bool:
    return "dialogue" not in work.planned and any(signal.meaning for signal in work.perception.signals)


def dialogue(env: Env, work: Work) -> None:
    """It runs before the other planners, since it settles which of the message reader's rulings stand."""
    meanings = [signal.meaning for signal in work.perception.signals if signal.meaning]
    if not answers.are_only_answers(meanings):
        language = language_of_turn(work.case.fact.text, work.case.language)
        work.case = work.case.model_copy(update={"language": language})
    with env.store.read(work.case.fact.tenant) as tx:
        turn = Turn(env, tx, work.case)
        turn.read, turn.addressed = work.rulings, turn.addressed or answers.are_only_answers(meanings)
        meanings = mending.mended(turn, meanings)
        rest = awaited.take(turn, meanings)
        question = _take(turn, rest) if rest else None
        _admit_unsent(turn, before_last=question is not None)
        is_guest = turn.hosted and personal.is_guest(turn)
    work.rulings = [*(one for one in work.rulings if _stands(turn, one)), *turn.rulings]
    if is_guest:
        work.rulings = [one for one in work.rulings if _suits_a_guest(one, meanings)]
    if turn.lines or turn.rulings or (turn.addressed and not turn.passed_on):
        work.bindings = [ruling.binding for ruling in work.rulings if ruling.binding]
    writes = turn.written(_thread(turn, meanings, question))
    if turn.lines and not (writes.outcomes or turn.rulings):
        writes += Writes(outcomes=[Outcome(type="direct_action")], reasons=["one reply settles it"])
    work.planned["dialogue"] = writes


def _admit_unsent(turn: Turn, *, before_last: bool) -> None:
    """A reply that says "queued" must not leave her thinking that it will arrive."""
    queued = (one for one in turn.tx.planned.records if isinstance(one, Action) and one.status == "queued")
    names = [one.to for one in queued if one.type in _TO_OTHERS and not turn.case.speaks_for(one.to)]
    if names and turn.lines and not turn.hosted and (cause := turn.env.held_back(turn.case.tenant)):
        line = turn.say(cause, who=wording.listed(turn.language, list(dict.fromkeys(names))))
        turn.lines.insert(len(turn.lines) - before_last, line)


def _thread(turn: Turn, meanings: Sequence[Meaning], question: Question | None) -> Thread:
    last = turn.meaning
    return Thread(
        intents=tuple(one.intent for one in meanings),
        asked=last if last and last.intent.startswith("q_") else None,
        gave=last if last and last.intent in fragments.CORRECTABLE and turn.tx.planned.orders else None,
        question=question,
    )


def _take(turn: Turn, meanings: Sequence[Meaning]) -> Question | None:
    """Handle each meaning in order. The result is what the reply asks, if anything."""
    waiting = turn.earlier.question
    if (
        waiting
        and waiting.wants == "yes"
        and answers.is_a_qualified_yes(waiting, turn.words, meanings, turn.env.turns())
    ):
        turn.reply(turn.say("qualified_yes"))
        return None
    if waiting and waiting.wants == "yes" and answers.is_a_long_yes(turn.words, meanings):
        meanings = [Meaning(intent="yes", text=turn.words)]
    steps = [Question(meaning=meaning, wants="yes") for meaning in meanings]
    if waiting:
        later = [Question(meaning=meaning, wants="yes") for meaning in waiting.later]
        # "No, the second one" may be cut in two, and then the refusal is only its opening.
        skip = int(answers.is_refusal(meanings[0]) and len(meanings) > 1)
        if answered := answers.completed(waiting, meanings[skip]):
            steps = [answered, *later, *steps[skip + 1 :]]
        elif answers.is_refusal(meanings[0]):
            turn.lines += [] if skip else [turn.say("never_mind")]
            # What followed may lean on what was refused, so only an order that names its own subject goes on.
            apart = [one for one in later if _stands_alone(one.meaning)]
            if left := [one.meaning.text for one in later if one not in apart]:
                turn.lines.append(turn.say("left_undone", words=" ".join(left)))
            steps = [*apart, *steps[1:]]
        elif not answers.are_only_answers(meanings) and waiting.later:
            turn.reply(turn.say("left_undone", words=" ".join(one.text for one in waiting.later)))
    asked: Question | None = None
    last_line = []
    for step in steps:
        try:
            _handle(turn, step)
        except AskingBack as back:
            meaning = turn.meaning or step.meaning
            if turn.hosted and not back.relayed:
                if meaning.confidence >= orders.SURE and not meaning.intent.startswith("q_"):
                    turn.reply(turn.say("not_done_yet", question=back.text))
            elif back.unsure and orders.model_can_take_it(turn):
                turn.read_as("lookup", meaning.text)
            elif asked:
                asked = asked.model_copy(update={"later": (*asked.later, step.meaning)})
            else:
                last_line.append(back.text)
                turn.listed = back.among if back.wants == "ref" and back.among else turn.listed
                held = {"among": back.among, "confirmed": turn.confirmed, "kept": turn.kept}
                asked = Question.model_validate({"meaning": meaning, "wants": back.wants} | held)
    turn.lines += last_line
    return asked


def _stands_alone(meaning: Meaning) -> bool:
    return meaning.intent.startswith("q_") or any(
        has_content(meaning.words(s) or "") for s in ("ref", "text")
    )


def _handle(turn: Turn, step: Question) -> None:
    turn.confirmed, turn.among, turn.kept = step.confirmed, step.among, dict(step.kept)
    turn.meaning = step.meaning
    turn.answered = None if step.wants == "yes" else step.wants
    try:
        with suppress(Finished):
            if step.wants == "yes" and not step.confirmed and talk.is_baffling(turn, step.meaning):
                talk.not_understood(turn, step.meaning)
            elif not (personal.takes(turn, step.meaning) or _is_for_the_host(turn, step.meaning)):
                handle_as(turn, step.meaning)
    except UnknownNameError as error:
        if turn.addressed and error.candidates:
            names = wording.listed(turn.language, error.candidates)
            turn.reply(turn.say("which_person", name=error.name, names=names))
        elif turn.addressed:
            turn.reply(turn.say("nobody_known", name=error.name))
    except (InputError, NotFoundError, RefusedError) as error:
        if turn.addressed:
            turn.reply(turn.say("refused", cause=_in_words(turn, error)))


def _is_for_the_host(turn: Turn, meaning: Meaning) -> bool:
    """An answer to a question that was not asked would mislead the host's agent."""
    return turn.hosted and meaning.intent.startswith("q_") and meaning.confidence < orders.SURE


def _suits_a_guest(ruling: Ruling, meanings: Sequence[Meaning]) -> bool:
    """What a host's user asks for is the agent's to do, and none of their words go to the owner."""
    if ruling.type.startswith(("propose", "escalate")) or (
        ruling.binding and ruling.bound.signal.act in ("lookup", "query")
    ):
        return False
    if ruling.type not in ("create_concern", "agenda_watch") or ruling.bound.item:
        return True
    signal = ruling.bound.signal
    promised = signal.act == "promise" and any(one.odds_of("work") >= orders.SURE_UNSEEN for one in meanings)
    watched = signal.act == "delegate" and any(one.odds_of("watch") >= orders.SURE for one in meanings)
    return signal.act == "remind" or watched or (promised and signal.due is not None)


def _in_words(turn: Turn, error: Exception) -> str:
    """An error in the turn's language, with titles in place of ids."""

    def named(any_id: str) -> str:
        record = turn.tx.any_record(any_id)
        title = clip(record.label, 60) if record and turn.sees(record) else "…"
        return turn.say("quoted", text=title)

    return ID.sub(lambda found: named(found[0]), translated(str(error), turn.language))


def _redates_another(turn: Turn, binding: Binding) -> bool:
    """The turn has a subject of its own, and the item that it would move is nothing like it."""
    subject = turn.meaning and (turn.meaning.words("ref") or turn.meaning.words("text"))
    if not (binding.item and binding.signal.due and subject and has_content(subject)):
        return False
    return (
        fits(pointer_in(subject).words, [(binding.item.goal, binding.item.said)], turn.env.encoder)[0]
        < LIKELY
    )


def _stands(turn: Turn, ruling: Ruling) -> bool:
    """The message reader's ruling stands for words that no handler took, unless it repeats what one did."""
    planned = turn.tx.planned
    if ruling.type in turn.overruled or (turn.addressed and not turn.passed_on):
        return False
    if turn.addressed and ruling.binding and ruling.bound.item and ruling.bound.item.act == "inquiry":
        return False  # what was not passed on as the answer must not reach the asker as the item's news
    if turn.addressed and ruling.binding and _redates_another(turn, ruling.binding):
        return False
    if not (turn.lines or planned.records or turn.rulings):
        return True
    if ruling.binding is None:
        return False
    signal, item = ruling.binding.signal, ruling.binding.item
    repeats = signal.type == "request" or signal.act in ("remind", "delegate")
    return not repeats and not (item and any(record.id == item.id for record in planned.records))
