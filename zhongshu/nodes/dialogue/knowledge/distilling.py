"""Summing up a discussion as cards, and a second opinion on it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time

from zhongshu.language.deadlines.periods import named_in
from zhongshu.language.text import clip
from zhongshu.memory_store.judging import verdicts
from zhongshu.nodes.dialogue.knowledge.knowing import say, subject_of
from zhongshu.nodes.dialogue.understanding.orders import order
from zhongshu.nodes.ledger import proposals as ledger
from zhongshu.nodes.memory import proposals as memory
from zhongshu.perception.memory import conclusions
from zhongshu.perception.references import LIKELY, fits
from zhongshu.policy.items import changes
from zhongshu.services.dialogue import Turn
from zhongshu.services.memory import concluding, discussion, knowledge, opinions, similar
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Binding, Ruling, Writes
from zhongshu.state.commands.memory import ProposeMemory
from zhongshu.state.errors import ModelError
from zhongshu.state.facts import StoredFact
from zhongshu.state.ledger import Decision
from zhongshu.state.meanings import Meaning
from zhongshu.state.memory import Entry
from zhongshu.state.records import Record
from zhongshu.state.signals import Signal

MOST_CARDS = 10


@order("sum_up")
def sum_up(turn: Turn, meaning: Meaning) -> None:
    if turn.hosted:
        return turn.pass_on()
    found = list({record.id: record for record in _concluded(turn, meaning) if turn.sees(record)}.values())
    cards = [record for record in found if isinstance(record, Approval)]
    lines = [say(turn, "to_confirm", count=len(cards))] if cards else []
    lines += changes.numbered([_line(turn, card) for card in cards])
    if confirmed := [record for record in found if not isinstance(record, Approval)]:
        lines += [say(turn, "confirmed"), *(f"· {clip(record.label, 200)}" for record in confirmed)]
    return turn.reply("\n".join(lines) or say(turn, "no_conclusion"), listing=cards)


def _line(turn: Turn, card: Approval) -> str:
    """With what approving it would replace."""
    rivals = (knowledge.held(turn.job, one) for one in card.standing[: card.payload.get("conflicts", 0)])
    seen = [one for one in rivals if one and turn.sees(one)]
    note = say(turn, "would_replace", what=changes.named(turn.language, seen)) if seen else ""
    return changes.with_note(turn.language, clip(card.text, 200), note)


def _concluded(turn: Turn, meaning: Meaning) -> Iterator[Record]:
    """Each conclusion's waiting card, or what it became. One that has no card yet is given one."""
    said, subject, made = _discussed(turn, meaning), subject_of(meaning), list[str]()
    stated = list(discussion.conclusions_in(turn.job, said))
    scores = fits(subject, [(signal.text if signal else "", fact.text) for fact, signal in stated], None)
    # "The discussion" and the like name no subject, so words that fit nothing narrow nothing.
    least = LIKELY if subject and max(scores, default=0) >= LIKELY else 0
    for (fact, signal), score in zip(stated, scores, strict=True):
        verdict = verdicts.get(turn.tx, fact.id)
        outcomes = [one for one in verdict.outcomes if one.type.startswith("propose")] if verdict else []
        if score < least:
            continue
        if not outcomes and signal and signal.text and len(made) < MOST_CARDS:
            if any(similar.relation_of(turn.job, text, signal.text) == "same" for text in made):
                continue
            made.append(signal.text)
            outcomes = _propose(turn, fact, signal, len(made)).outcomes
        yield from filter(None, (_as_it_stands(turn, one.record or "") for one in outcomes))


def _discussed(turn: Turn, meaning: Meaning) -> list[StoredFact]:
    """In a channel, that channel. In private, all that the speaker may see."""
    now, fact = turn.case.now, turn.case.fact
    days = named_in(meaning.words("when") or "", now.date(), [now.year])
    since = datetime.combine(days[0][0] if days else now.date(), time(), now.tzinfo)
    said = discussion.said_since(turn.job, since, None if fact.direct else fact.channel)
    return [one for one in said if not days or one.at.astimezone(now.tzinfo).date() < days[-1][1]]


def _propose(turn: Turn, fact: StoredFact, signal: Signal, key: int) -> Writes:
    """As if it had been heard when it was said, so that the card has that message's author and audience."""
    overheard = fact.model_copy(update={"direct": False, "text": ""})
    case = turn.case.model_copy(update={"fact": overheard, "stem": turn.case.stem or turn.case.fact.id})
    signal = concluding.placed(turn.env, case, signal)
    decides = signal.act == "decide"
    ruling = Ruling(
        type="propose_decision" if decides else "propose_memory",
        reason="summed up",
        binding=Binding(signal=signal, who=fact.sender),
        key=f"sum_up:{key}",
    )
    job = replace(turn.job, case=case, rulings=[ruling])
    writes = (ledger.from_chat if decides else memory.from_ruling)(job, ruling)
    turn.write(writes)
    return writes


def _as_it_stands(turn: Turn, record_id: str) -> Record | None:
    if record := knowledge.held(turn.job, record_id):
        waits = isinstance(record, Decision) and not record.binds
        return (
            turn.tx.get(Approval, record.approval or "") if waits and isinstance(record, Decision) else record
        )
    card = turn.tx.get(Approval, record_id)
    if card is None or card.state == "waiting":
        return card
    kept = knowledge.near(turn.job, card.text, (Entry,)) if card.state in ("approved", "answered") else []
    return next((one.record for one in kept if one.relation == "same"), None)


@order("opinion")
def opinion(turn: Turn, meaning: Meaning) -> None:
    if turn.hosted:
        return turn.pass_on()
    if turn.env.model() is None:
        return turn.reply(say(turn, "opinion_needs_model"))
    question = meaning.words("text") if turn.answered else conclusions.without_lead_in(meaning)
    pointing = meaning.model_copy(update={"slots": {"ref": (question or "",)}})
    if len(subject_of(pointing).split()) <= 1 and len((question or "").encode()) <= 12:
        plan = discussion.plan_meant(turn.job, meaning)
        question = " ".join(filter(None, (plan.statement, plan.reason))) if plan else question
    if not question:
        turn.ask_for("text", say(turn, "opinion_on_what"))
    try:
        views = opinions.gathered(turn.view, question)
    except ModelError:
        return turn.reply(say(turn, "opinion_failed"))
    for line in ("independent", "with_memory", "conclusion"):
        if text := getattr(views, line):
            turn.reply(say(turn, f"opinion_{line}", text=text))
    if views.conclusion and similar.owner_sees(turn.job, turn.case.fact.audience):
        card = turn.run(ProposeMemory(views.conclusion, turn.case.fact.audience))
        if card.state == "waiting":
            turn.reply(say(turn, "opinion_offered"))
    return None
