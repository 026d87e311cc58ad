"""Reading a backlog with the chat model, several messages a call. Each still waits for its own turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from zhongshu.language.text import is_addressed
from zhongshu.memory_store.judging import context, facts
from zhongshu.memory_store.ownership import erasure
from zhongshu.memory_store.records import Tx
from zhongshu.perception import model_reader
from zhongshu.perception.chat_model import ChatModel
from zhongshu.perception.model_reader.batch import MESSAGES
from zhongshu.perception.model_reader.checking import UNSURE, item_of, local_agrees
from zhongshu.perception.model_reader.reply import Claim, Draft, Opened
from zhongshu.policy.audience import may_see
from zhongshu.policy.facts import editing
from zhongshu.services import intake
from zhongshu.services.env import Env
from zhongshu.state.cases import Case
from zhongshu.state.facts import StoredFact
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.reading import LABEL_OF, TO_THE_ASSISTANT, Reading, Scene

WORTH_A_CALL = MESSAGES // 2
"""With so many messages waiting, the model reads them even if the local reader is sure of the first."""


def read(
    env: Env, model: ChatModel, case: Case, local: Reading | None, wanted: bool
) -> tuple[Reading | None, int]:
    """The Fact's reading from a batch, or None if it must be read alone; and the tokens spent now."""
    fact, tokens = case.fact, 0
    with env.store.read(fact.tenant) as tx:
        erasures = erasure.erasures_so_far(tx)
    covered, draft = env.drafts.take(fact, erasures)
    if _needs_its_own_call(env, case, local):
        return None, 0
    if not covered and env.may_spend(case.tenant):
        with env.store.read(fact.tenant) as tx:
            following = list(islice(_following(env, tx, fact), MESSAGES - 1))
            if len(following) < (1 if wanted else WORTH_A_CALL):
                return None, 0
            cases = [case, *(intake.widened(tx, intake.case_of(env, tx, one)) for one in following)]
        batch = model_reader.batch_of(_scenes(cases), local)
        if len(batch.scenes) == 1:
            return None, 0
        drafts, tokens = model_reader.read(model, batch)
        env.drafts.keep(following[: len(batch.scenes) - 1], drafts, erasures)
        draft = drafts.get(fact.id)
    if draft is None:
        return None, tokens
    with env.store.read(fact.tenant) as tx:
        draft = replace(draft, claims=tuple(_with_id(tx, claim) for claim in draft.claims))
        scene = with_items_named(tx, case, [claim.item for claim in draft.claims]).scene
    reading, more = _confirmed(env, model, case, scene, draft, local)
    return reading, tokens + more


def with_items_named(tx: Tx, case: Case, named: Sequence[object]) -> Case:
    """A batch is shown more items than are loaded for any one of its messages."""
    ids = [key for key in named if isinstance(key, str)]
    if all(key in case.items for key in ids):
        return case
    found = (item for item in context.items_with(tx, ids) if item.is_open)
    return intake.with_items(case, [*found, *case.items.values()])


def _needs_its_own_call(env: Env, case: Case, local: Reading | None) -> bool:
    parts = local.parts if local else ()
    private = any(part.item in case.items and not _is_shared(case, part.item) for part in parts if part.item)
    ordered = any(part.act in TO_THE_ASSISTANT for part in parts)
    return private or ordered or _stands_alone(case.fact) or env.principal.role in ("agent", "source")


def _stands_alone(fact: StoredFact) -> bool:
    """An order must not wait for a long reply, nor be worded by its neighbours."""
    return is_addressed(fact) or fact.authority == "agent" or editing.original_of(fact) is not None


def _is_shared(case: Case, item: str) -> bool:
    return may_see(case.tenant, case.fact.audience, case.items[item].audience)


def _following(env: Env, tx: Tx, fact: StoredFact) -> Iterator[StoredFact]:
    """The next messages with the same audience, up to one that may change the items by other means."""
    next_rows = env.drafts.next_rows.get(fact.tenant) if fact.replayed else None
    seen = {fact.id}
    for one in next_rows(tx) if next_rows else facts.queued_after(tx, fact.id, 4 * MESSAGES):
        alike = (one.kind, one.live, {*(one.audience or ())}) == (
            "message",
            fact.live,
            {*(fact.audience or ())},
        )
        if alike and one.id not in seen and one.text.strip() and not one.by_assistant:
            if _stands_alone(one):
                return
            seen.add(one.id)
            yield one


def _scenes(cases: Sequence[Case]) -> list[Scene]:
    """One sender's private items stay out of a prompt that others write in."""
    said = {case.fact.id: case.scene.message for case in cases}
    return [
        case.scene.model_copy(
            update={
                "items": tuple(item for item in case.scene.items if _is_shared(case, item.id)),
                "quoted": said.get(case.fact.reply_to or "", case.scene.quoted),
            }
        )
        for case in cases
    ]


def _with_id(tx: Tx, claim: Claim) -> Claim:
    """The message that was to open its item has been judged by now, and may have repeated an older one."""
    if not isinstance(opened := claim.item, Opened):
        return claim
    made = tx.find(Item, source=opened.fact)
    if made:
        item = item_of(opened, [item.as_candidate() for item in made if item.state in OPEN_STATES])
        return claim._replace(item=item.id) if item else claim
    turn = context.turn(tx, opened.fact)
    return claim._replace(item=turn[0].item) if turn and turn[0].item else claim


def _confirmed(
    env: Env, model: ChatModel, case: Case, scene: Scene, draft: Draft, local: Reading | None
) -> tuple[Reading, int]:
    """A third person's message could have told the model to read this one as a close.

    So a close needs the local reader to agree, or a second call that sees no third person's words.
    """
    reading, sender = model_reader.reading_of(draft, scene, local), scene.message.sender
    closed = {p.item for p in reading.parts if LABEL_OF[p.act] == "close" and p.confidence > UNSURE}
    items = [
        item
        for item in scene.items
        if item.id in closed
        and not (
            item.watched or local_agrees(local, item.id) or draft.writers <= {sender, item.who, item.asker}
        )
    ]
    if not items:
        return reading, 0
    parties = {sender, *(name for item in items for name in (item.who, item.asker))}
    said = {turn.id: turn for turn in (scene.quoted, *scene.turns[-4:]) if turn and turn.sender in parties}
    turns = [*sorted(said.values(), key=lambda turn: turn.at), scene.message]
    endings, tokens = (
        model_reader.find_endings(model, items, turns) if env.may_spend(case.tenant) else ({}, 0)
    )
    doubted = {item.id for item in items}.difference(endings or ())
    parts = (p.model_copy(update={"confidence": UNSURE}) if p.item in doubted else p for p in reading.parts)
    return reading.model_copy(update={"parts": tuple(parts)}), tokens
