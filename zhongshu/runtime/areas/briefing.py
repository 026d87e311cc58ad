"""Summaries on demand: the context for another model's turn, and the owner's digest."""

from collections.abc import Sequence

from zhongshu.memory_store.sending import attention as queue
from zhongshu.policy.items import focus
from zhongshu.policy.prompts import briefing, profile
from zhongshu.policy.search import word_overlap
from zhongshu.policy.sending.attention import INSTANT
from zhongshu.runtime.context import CallContext
from zhongshu.services.commands import week
from zhongshu.services.listing import Finder
from zhongshu.services.memory import profiles
from zhongshu.services.search import recall
from zhongshu.state.actions.digest import Digest
from zhongshu.state.commands.base import Viewer
from zhongshu.state.errors import InputError
from zhongshu.state.facts import MAX_TEXT
from zhongshu.state.items import OPEN_STATES, AgendaEntry, Item
from zhongshu.state.meanings import Intent
from zhongshu.state.records import Language

EACH_KIND = 8
WEIGHED = 16
"""How many items are embedded: that many by their words, and that many by priority."""
_OF_THE_AGENDA: tuple[Intent, ...] = (
    "q_open",
    "q_overdue",
    "q_waiting",
    "q_blocked",
    "q_today",
    "q_reminders",
)


def brief(
    ctx: CallContext,
    text: str,
    *,
    viewer: Viewer = None,
    tokens: int = briefing.DEFAULT_TOKENS,
    notes: Sequence[briefing.Note] = (),
    count_use: bool = True,
) -> str:
    """What bears on a text, for a prompt: decisions, entries, open items, and the viewer's own profile.

    It is empty if nothing does. `notes` are the caller's own, and share the budget.
    """
    from zhongshu.services.memory.decisions import bearing_on

    if tokens < 0:
        raise InputError(f"a budget of tokens cannot be negative (got {tokens})")
    text, viewers = text[:MAX_TEXT].encode(errors="replace").decode().strip(), ctx.seen_by(viewer).viewers()
    if not (text and tokens):
        return briefing.fitted([notes], tokens)
    with ctx.read() as tx:
        decisions = briefing.of_decisions(bearing_on(ctx.env, tx, text, viewers))
        entries = recall.entries(ctx.env, tx, viewers, text, EACH_KIND, count_use=count_use)
        alone = viewers[0] if viewers and len(viewers) == 1 else None
        held = profiles.held_by(tx, ctx.env.tenant_in(tx), alone) if alone else []
    items = [briefing.of_item(item) for item in _items_near(ctx, text, viewer)]
    wanted = profile.size(held)
    # The profile is sure of half the budget, and gets whatever the rest leaves.
    kinds = [notes, decisions, [briefing.of_entry(e) for e in entries], items]
    shared = briefing.fitted(kinds, tokens - min(wanted, tokens // 2))
    if wanted > (left := tokens - briefing.tokens_in(shared and f"{shared}\n")):
        with ctx.read() as tx:
            held = [one for one, _ in profiles.ranked(ctx.env, tx, held, text)]
    return "\n".join(filter(None, (shared, profile.fitted(held, left))))


def _items_near(ctx: CallContext, text: str, viewer: Viewer) -> list[AgendaEntry]:
    from zhongshu.perception.nearness import nearness
    from zhongshu.policy.search.relevance import RELEVANT

    held = {
        e.item: e for e in focus.in_focus_order(ctx.seen_by(viewer).find(Item, state=OPEN_STATES), ctx.now())
    }
    worded = word_overlap.closest(text, {key: f"{e.who or ''} {e.words}" for key, e in held.items()}, WEIGHED)
    weighed = [held[key] for key in dict.fromkeys([*worded, *list(held)[:WEIGHED]])]
    if not weighed:
        return []
    cosines = nearness(ctx.env.encoder(), [item.goal for item in weighed], [text])
    ranked = sorted(zip(cosines, weighed, strict=True), key=lambda pair: -pair[0])
    near = [item.item for cosine, item in ranked if cosine >= RELEVANT or briefing.mentions(text, item)]
    asked = max(meaning.odds_of(*_OF_THE_AGENDA) for meaning in ctx.env.turns().read(text))
    pressing = held if asked >= 0.5 else ()
    return [held[key] for key in dict.fromkeys([*near, *pressing])][:EACH_KIND]


def digest(ctx: CallContext, language: Language | None = None) -> Digest:
    """The day's work, and what is new since the last morning message. Looking uses nothing up."""
    from zhongshu.nodes.action.digest import gather

    ctx.only_owner("read the digest")
    tenant, now = ctx.tenant, ctx.now()
    with ctx.read() as tx:
        today = week.brief(Finder(ctx, tx), None, None)
        mentions = [m for live in (True, False) for m in queue.due(tx, now + INSTANT, live=live)]
        return gather(tx, tenant, mentions, now, today if today.has_work else None, language)[0]
