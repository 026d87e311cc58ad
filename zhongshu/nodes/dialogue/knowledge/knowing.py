"""Questions about the team's knowledge. Memory and the ledger are searched as one."""

from collections.abc import Sequence
from typing import Any

from zhongshu.language.catalogs import Catalog
from zhongshu.language.text import clip, is_addressed, terms, yes_or_no
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.knowledge import entries
from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, instead
from zhongshu.nodes.person import statements
from zhongshu.perception.references import LIKELY, SURE, fits, pointer_in
from zhongshu.policy.audience import may_see
from zhongshu.policy.erasure.blanking import MARK
from zhongshu.policy.items import changes
from zhongshu.services.dialogue import Turn, on, references
from zhongshu.services.memory import knowledge
from zhongshu.services.memory.knowledge import Held
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands.facts import Search
from zhongshu.state.commands.ledger import ListBinding, ReadDecision
from zhongshu.state.commands.memory import ListEntries, SearchKnowledge
from zhongshu.state.facts import StoredFact
from zhongshu.state.ledger import STANDING, Decision
from zhongshu.state.meanings import Meaning
from zhongshu.state.memory import Entry

ANSWERS = 3
LISTED = 20
QUOTED = 300
_AS_GOOD = 0.1
_say = Catalog("knowledge")


def say(turn: Turn, line: str, /, **fields: Any) -> str:
    return _say.answering(turn.case, line, **fields)


def subject_of(meaning: Meaning) -> str:
    """The words of its `ref`, without those that only point."""
    return pointer_in(meaning.words("ref") or "").words


def meant(turn: Turn, meaning: Meaning, *, or_latest: bool = False) -> list[Held]:
    """What an order points at: one thing, several that fit as well as each other, or none."""
    if target := knowledge.held(turn.job, turn.kept.get("target")):
        return [target]
    if turn.answered == "ref":
        offered = list(filter(None, (knowledge.held(turn.job, one) for one in turn.among)))
        return references.find(turn, meaning, [offered]).records
    subject = subject_of(meaning)
    if not subject and (last := _in_focus(turn)):
        return last
    found = [one for one in knowledge.near(turn.job, subject or meaning.text) if turn.sees(one.record)]
    found = [one for one in found if terms(one.record.label.replace(MARK, ""))]
    found = [one for one in found if not (isinstance(one.record, Decision) and one.record.amends)]
    if subject and found:
        scores = fits(subject, [(one.record.label,) for one in found], turn.env.encoder)
        if (best := max(scores)) >= LIKELY:
            ranked = sorted(zip(found, scores, strict=True), key=lambda pair: -pair[1])
            return [one.record for one, score in ranked if score >= best - _AS_GOOD]
    if close := [one.record for one in found if one.closeness > 0]:
        return close[:1]
    if not or_latest or (subject and not pointer_in(meaning.words("ref") or "").back):
        return []
    recent = {earlier.id for earlier in turn.case.scene.turns}
    decided = [one for one in turn.view.find(Decision, state=STANDING) if one.source in recent]
    return [*decided[-1:]]


def _in_focus(turn: Turn) -> list[Held]:
    last = (knowledge.held(turn.job, one) for one in turn.earlier.focus)
    return [record for record in last if record and turn.sees(record)]


def _found(turn: Turn, meaning: Meaning) -> list[Held]:
    if "ref" in meaning.slots and not subject_of(meaning) and (last := _in_focus(turn)):
        return last
    for words in filter(None, (meaning.words("ref"), meaning.text)):
        known = turn.ask(SearchKnowledge(words[:QUOTED], ANSWERS))
        found: list[Held] = [*known.decisions, *known.entries]
        if found:
            # Those that have the very words leave out those that are only near in meaning.
            scores = fits(words, [(record.label,) for record in found], None)
            return [record for record, score in zip(found, scores, strict=True) if score >= SURE] or found
    return []


def _lines(turn: Turn, record: Held) -> list[str]:
    text = clip(record.label, QUOTED)
    if isinstance(record, Entry):
        doubt = "contested" if record.contested else None if record.trust == "confirmed" else "unconfirmed"
        return [say(turn, doubt, text=text) if doubt else text]
    read = turn.ask(ReadDecision(record.id))
    amended = (say(turn, "amended", text=clip(one.statement, QUOTED)) for one in read.amendments)
    return [say(turn, "drifted", text=text) if record.flag else text, *amended]


def answered(turn: Turn, card: Approval, writes: Writes, *, kept: bool) -> list[str]:
    """What became of a proposal, and of what it replaced."""
    ended = (one for one in writes.records if isinstance(one, Held) and not knowledge.stands(one))
    return [
        say(turn, "kept" if kept else "not_kept", text=clip(card.text, 200)),
        *(say(turn, "replaced", text=clip(one.label, 200)) for one in ended if one.id in card.standing),
    ]


def _left_to_others(turn: Turn, meaning: Meaning) -> bool:
    """A host's agent, or a chat model with its look-ups, answers in its own words."""
    if turn.hosted:
        return True
    if turn.env.model() and turn.case.fact.live:
        turn.read_as("lookup", meaning.text)
        return True
    return False


@on("q_know")
def know(turn: Turn, meaning: Meaning) -> None:
    if _left_to_others(turn, meaning):
        return
    if found := _found(turn, meaning):
        lines = ["\n".join(_lines(turn, record)) for record in found]
        named = fits(subject_of(meaning) or meaning.text, [(one.label,) for one in found], turn.env.encoder)
        heading = say(turn, "stands" if max(named) >= SURE else "closest_stands")
        turn.reply("\n".join([heading, *(f"· {line}" for line in lines)]), listing=found)
        return
    subject = subject_of(meaning)
    goals = [(item.goal,) for item in candidates.followed(turn)]
    if subject and meaning.confidence < 1 and max(fits(subject, goals, None), default=0) >= SURE:
        instead(turn, meaning, "q_status")
    _nothing_stands(turn, subject or meaning.text)


def _nothing_stands(turn: Turn, words: str) -> None:
    turn.reply(say(turn, "nothing_stands"))
    waiting = [c for c in turn.view.find(Approval, state="waiting", kind=("memory", "decision")) if c.text]
    for card, score in zip(waiting, fits(words, [(c.text,) for c in waiting], None), strict=True):
        if score >= SURE:
            turn.reply(say(turn, "still_waits", text=clip(card.text, QUOTED)))


@on("q_why")
def why(turn: Turn, meaning: Meaning) -> None:
    found = (
        [] if turn.hosted else _found(turn, meaning) or ([] if "ref" in meaning.slots else _in_focus(turn))
    )
    if not found:
        return None if _left_to_others(turn, meaning) else _nothing_stands(turn, meaning.text)
    for record in found:
        reason = record.reason if isinstance(record, Decision) else ""
        lines = [*_lines(turn, record), say(turn, "because" if reason else "no_reason", reason=reason)]
        lines += [record.flag] if isinstance(record, Decision) and record.flag else []
        turn.reply("\n".join([*lines, *_quotes(turn, _sources(turn, record))]), about=found)
    return None


def _sources(turn: Turn, record: Held) -> list[StoredFact]:
    said = filter(None, (facts.get(turn.tx, one) for one in entries.source_ids(turn.tx, record.id)))
    seen = (fact for fact in said if may_see(turn.case.tenant, turn.case.viewers, fact.audience))
    # The owner's "yes" is among the sources, and says nothing of why.
    stated = (fact for fact in seen if fact.kind == "message" and yes_or_no(fact.text) is None)
    return sorted(stated, key=lambda fact: fact.at)[:ANSWERS]


def _quotes(turn: Turn, said: Sequence[StoredFact]) -> list[str]:
    return [
        say(turn, "quote", sender=fact.sender, day=f"{fact.at:%Y-%m-%d}", text=clip(fact.text, QUOTED))
        for fact in said
    ]


@on("q_memory")
def everything(turn: Turn, meaning: Meaning) -> None:
    if turn.hosted:
        return
    kept: list[Held] = [*(e for e in turn.ask(ListEntries()) if not e.filed_apart), *turn.ask(ListBinding())]
    shown = sorted(kept, key=lambda record: record.created_at, reverse=True)[:LISTED]
    lines = [say(turn, "all_known" if kept else "nothing_known", count=len(kept))]
    lines += changes.numbered(["\n".join(_lines(turn, record)) for record in shown])
    lines += [turn.say("more", count=len(kept) - LISTED)] if len(kept) > LISTED else []
    own = [one for one in statements.held(turn.job) if turn.sees(one)][-LISTED:]
    lines = [*(lines if kept or not own else []), *([say(turn, "of_you")] if own else [])]
    turn.reply("\n".join([*lines, *(f"· {clip(one.text, QUOTED)}" for one in own)]), listing=shown)


@on("q_search")
def search(turn: Turn, meaning: Meaning) -> None:
    if _left_to_others(turn, meaning):
        return
    people, same = references.people_in(turn, meaning), turn.case.tenant.same_person
    words = " ".join(filter(None, (*people, meaning.words("when"), meaning.words("ref")))) or meaning.text
    found = [
        fact
        for fact in turn.ask(Search(words[:QUOTED], LISTED))
        if fact.id != turn.case.fact.id
        and not (is_addressed(fact) and fact.id in turn.earlier.facts)
        and (not people or any(same(fact.sender, name) for name in people))
    ]
    scores = fits(subject_of(meaning), [(fact.text,) for fact in found], None)
    found = [fact for fact, score in zip(found, scores, strict=True) if score >= SURE] or found
    if not found and meaning.odds_of("q_know") >= RIVAL:
        instead(turn, meaning, "q_know")
    turn.reply(
        "\n".join([say(turn, "was_said" if found else "nothing_said"), *_quotes(turn, found[:ANSWERS])])
    )
