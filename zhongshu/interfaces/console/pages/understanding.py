"""The understanding curve, and what is still not known."""

from fastapi import Response

from zhongshu.interfaces.console.visits import Looking, pages
from zhongshu.state.browsing import Window

GAPS = 10
router = pages()


@router.get("/understanding")
def understanding(visit: Looking) -> Response:
    gaps = visit.zs.gaps()
    return visit.page("understanding", known=visit.zs.understanding(), gaps=Window(gaps[:GAPS], len(gaps)))
