"""The inbox. Every answer names the version of the card that was on the screen."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import Form, Response
from pydantic import StringConstraints

from zhongshu.interfaces.console import changes
from zhongshu.interfaces.console.visits import PAGE, Field, Looking, Offset, Posting, Version, Visit, pages
from zhongshu.policy.sending.wording import listed
from zhongshu.state.actions import Action, Approval
from zhongshu.state.browsing import Window
from zhongshu.state.commands.items import AnswerOnItems
from zhongshu.state.commands.week import AnswerOnReceipt
from zhongshu.state.errors import InputError, NotFoundError, RefusedError
from zhongshu.state.verdicts import Verdict

SETTLED = ("approved", "rejected", "answered", "withdrawn", "lapsed")
LISTS = {AnswerOnItems.verb: False, AnswerOnReceipt.verb: True}
"""The cards whose lines have tick boxes, and whether an answer in words names those that get a no."""
Picked = Annotated[str, StringConstraints(pattern=r"^\w+:[0-9]{1,9}$")]
"""A card's id and version."""
router = pages()


@router.get("/inbox")
def inbox(visit: Looking, settled: bool = False, offset: Offset = 0) -> Response:
    order, state = (("-updated_at",), SETTLED) if settled else (("-urgent", "created_at"), ("waiting",))
    return _show(
        visit, visit.zs.screens.browse(Approval, *order, offset=offset, limit=PAGE, state=state), settled
    )


@router.get("/cards/{card}")
def one_card(visit: Looking, card: str) -> Response:
    """Alone on its page, so that a link to it can never put another card under the keys."""
    found = visit.zs.screens.browse(Approval, id=card)
    if not found.rows:
        raise NotFoundError(visit.t("gone"))
    return _show(visit, found, None)


def _show(visit: Visit, cards: Window[Approval], settled: bool | None) -> Response:
    zs = visit.zs
    actions = zs.outbox(ids=[card.subject for card in cards.rows if card.subject and card.kind == "action"])
    return visit.page(
        "inbox",
        cards=cards,
        sources=zs.screens.sources_of(cards.rows),
        actions={action.id: action for action in actions},
        settled=settled,
        lists=LISTS,
        parked=zs.screens.parked_page(limit=0).total,
    )


def _answered(visit: Visit, line: str, card: str, verdict: Verdict) -> Response:
    """Say what the answer did: what became of its message, or how its item changed."""
    zs, t = visit.zs, visit.t
    sent = [one.subject for one in zs.screens.browse(Approval, id=card, kind="action").rows if one.subject]
    sent += [action.id for action in verdict.actions if action.type == "nudge"]
    fates: dict[str, list[Action]] = defaultdict(list)
    for action in zs.outbox(ids=sent):
        fates[t.fate(action)].append(action)
    # What did not leave is told first, with everyone whom it was for.
    for fate in sorted(fates.keys() - {"rejected"}, key=lambda fate: (fate == "sent", fate)):
        names = listed(t.language, list(dict.fromkeys(action.to for action in fates[fate])))
        all_of = fates[fate][0].model_copy(update={"to": names})
        if fate == "sent":
            return visit.done("did_run" if all_of.type == "tool" else "did_send", who=names)
        return visit.done("not_gone", tone="bad", fate=t.name(fate), why=t.why_unsent(all_of, fate))
    said = []
    for item in dict.fromkeys(outcome.item for outcome in verdict.outcomes if outcome.item):
        with suppress(NotFoundError):
            pair = zs.screens.revisions(item).get(verdict.fact)
            if pair and (change := changes.described(t, *pair)):
                said.append(t("item_changed", item=t.quoted(pair[0].goal), changes=change))
    return visit.done("told", notice=" ".join(said) or t(line))


@router.get("/inbox/parked")
def parked(visit: Looking, offset: Offset = 0) -> Response:
    return visit.page("parked", parked=visit.zs.screens.parked_page(offset=offset, limit=PAGE))


@router.post("/inbox/parked")
def retry(visit: Posting, fact: Field = "") -> Response:
    judged = len(visit.zs.retry(fact or None))
    if left := (not judged) if fact else visit.zs.screens.parked_page(limit=0).total:
        return visit.done("still_parked", "/inbox/parked", "bad", count=judged, left=int(left))
    return visit.done("did_retry", "/inbox/parked", count=judged)


@router.post("/inbox")
def decide_many(
    visit: Posting,
    choice: Annotated[Literal["approve", "reject"], Form()],
    picked: Annotated[list[Picked], Form(min_length=1, max_length=PAGE)],
) -> Response:
    """One card that has gone stale does not hold up the others."""
    decide = visit.zs.approve if choice == "approve" else visit.zs.reject
    causes = []
    for card, _, version in (one.partition(":") for one in picked):
        try:
            decide(card, version=int(version))
        except (RefusedError, NotFoundError) as error:
            causes.append(visit.t.explained(str(error)))
    if causes:
        return visit.done("partly", tone="bad", count=len(picked) - len(causes), causes=" ".join(causes))
    return visit.done(f"did_{choice}_many", count=len(picked))


@router.post("/inbox/{card}/approve")
def approve(visit: Posting, card: str, version: Version) -> Response:
    return _answered(visit, "did_approve", card, visit.zs.approve(card, version=version))


@router.post("/inbox/{card}/reject")
def reject(visit: Posting, card: str, version: Version) -> Response:
    return _answered(visit, "did_reject", card, visit.zs.reject(card, version=version))


@router.post("/inbox/{card}/edit")
def edit(visit: Posting, card: str, version: Version, text: Field) -> Response:
    return _answered(visit, "did_approve", card, visit.zs.approve(card, text=text, version=version))


@router.post("/inbox/{card}/arguments")
def edit_arguments(visit: Posting, card: str, version: Version, text: Field) -> Response:
    try:
        arguments = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"a tool's arguments are a JSON object: {error}") from error
    return _answered(visit, "did_approve", card, visit.zs.approve(card, args=arguments, version=version))


@router.post("/inbox/{card}/answer")
def answer(visit: Posting, card: str, version: Version, text: Field) -> Response:
    return _answered(visit, "did_answer", card, visit.zs.answer(card, text, version=version))


@router.post("/inbox/{card}/lines")
def answer_lines(
    visit: Posting, card: str, version: Version, ticked: Annotated[list[int], Form(default_factory=list)]
) -> Response:
    """A tick is a yes on every card."""
    found = visit.zs.screens.browse(Approval, id=card, verb=tuple(LISTS)).rows
    if not found:
        raise NotFoundError(visit.t("gone"))
    lines = range(1, len(found[0].payload["entries"]) + 1)
    named = [line for line in lines if (line in ticked) != LISTS[found[0].verb]]
    text = " ".join(map(str, named)) or ("yes" if ticked else "no")
    return _answered(visit, "did_answer", card, visit.zs.answer(card, text, version=version))
