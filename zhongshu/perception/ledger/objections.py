"""What calls for an objection, and how someone responds to one."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import cast

from zhongshu.perception.examples import Examples
from zhongshu.perception.ledger import prohibitions
from zhongshu.perception.references import fits
from zhongshu.state.ledger.reflection import Response
from zhongshu.state.meanings import Meaning
from zhongshu.state.ports import Comparer, Encoder

MAY_BE_A_DEED = 0.15
ENOUGH, ENOUGH_FOR_A_RISK = 4.5, 5.1
"""The comparer's log odds, with what the other signs add. All the weights were set on `evals/dissent`."""
_MEANT, _LIKE_EXAMPLES = 2, 2
"""The weights of two signs, each of which runs from 0 to 1. A cosine and shared words weigh 1."""
OWN_WAY = 0.25
"""Added to the cosine of the speaker's own way of deciding. They state few, so chance fits are rarer."""
_BREAKS, _ABOUT_IT = 0, 0.3
_SUREST = 4.5
"""The comparer seldom gives higher log odds, so it is not asked where even these would not do."""
COMPARED, _TRIED = 6, 3
"""How many of each kind are fetched, and how many of them all the comparer reads."""
SAFEGUARDS = Examples(Path(__file__).with_name("safeguards.txt"))
_RESPONSES = Examples(Path(__file__).with_name("responses.txt"))
_HEARSAY = re.compile(
    r"\b(?:i (?:heard|guess|assume)|apparently|supposedly|rumou?r has it|haven't (?:checked|measured))\b"
    r"|听说|据说|我猜|没验证|没核实|拍脑袋"
)


def intention_in(read: Sequence[Meaning]) -> float | None:
    """The odds that the words announce a deed. None if they are plainly something else."""
    odds = (one.odds_of("intend", "decide") for one in read)
    deeds = (one.odds_of("intend", "decide", "work", "expect", "settle") for one in read)
    return min(max(odds), 1) if max(deeds) >= MAY_BE_A_DEED else None


def broken(deed: str, meant: float, held: Sequence[tuple[str, float]], comparer: Comparer) -> int | None:
    """The place of the statement that the deed most surely goes against. Each comes with its cosine.

    The comparer tells a breach from a deed that keeps to a rule, but is less sure of which rule it is.
    """
    signs = (cosine + fits(text, [(deed,)], None)[0] + _MEANT * meant for text, cosine in held)
    best, found = ENOUGH, None
    for sign, place in sorted(zip(signs, count()), reverse=True)[:_TRIED]:
        if sign + _SUREST < best:
            break
        if (breaks := _log_odds(comparer, held[place][0], deed)) > _BREAKS and breaks + sign >= best:
            best, found = breaks + sign, place
    return found


def given_up(
    deed: str, meant: float, safeguards: Mapping[str, str], comparer: Comparer, encoder: Encoder
) -> str | None:
    """Examples tell which safeguard the deed is about, and the comparer whether it is given up."""
    scores = SAFEGUARDS.scores(deed, encoder)
    name = max(safeguards, key=scores.__getitem__)
    signs = _LIKE_EXAMPLES * (scores[name] - scores["none"]) + _MEANT * meant
    likely = scores[name] >= _ABOUT_IT and signs + _SUREST >= ENOUGH_FOR_A_RISK
    return (
        name if likely and _log_odds(comparer, safeguards[name], deed) + signs >= ENOUGH_FOR_A_RISK else None
    )


def _log_odds(comparer: Comparer, held: str, deed: str) -> float:
    breaks = comparer.odds(held, deed)["breaks"]
    return math.log(max(breaks, 1e-4) / max(1 - breaks, 1e-4))


def hearsay(text: str) -> str | None:
    return next(
        (clause.strip() for clause in prohibitions.plain_clauses(text) if _HEARSAY.search(clause)), None
    )


def response_in(text: str, encoder: Encoder, *, cited: bool) -> Response | None:
    """`cited` says that it names a record. None if the words are about something else."""
    kind = _RESPONSES.kind_of(text, encoder, lead=0.15)
    if cited and kind != "agrees":
        return "evidence"
    return None if kind == "other" else cast(Response | None, kind)
