"""News of work that is told to the assistant, which reads like something else."""

from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, carry_out, instead, takes_orders
from zhongshu.perception.references import SURE, fits, pointer_in
from zhongshu.perception.statements.negation import is_negated
from zhongshu.services.dialogue import Turn, on
from zhongshu.state.commands.team import DependOn
from zhongshu.state.items import Item
from zhongshu.state.meanings import Meaning

_HALF = 0.3


@on("work")
def news(turn: Turn, meaning: Meaning) -> None:
    """If it may be a delivery and holds an open item's title, it asks, and opens no second item."""
    untied = all(one.quiet or not (one.binding and one.bound.item) for one in turn.read)
    asks = untied and turn.talks and takes_orders(turn) and meaning.text.strip() == turn.words
    if asks and meaning.odds_of("close") >= RIVAL and (item := _titled_in(turn, meaning.text)):
        instead(turn, meaning, "close", odds=RIVAL, ref=(item.id,))
    turn.pass_on()


def frees(turn: Turn, meaning: Meaning) -> bool:
    """A negation that names an item and the one that it waits on ends the wait, and drops neither."""
    waiting = (
        [item for item in candidates.followed(turn) if item.waits_on] if is_negated(meaning.text) else []
    )
    for item in waiting:
        for other in turn.view.find(Item, id=item.waits_on):
            if (
                min(
                    fits(pointer_in(one.goal).words, [(meaning.text,)], None, loose=True)[0]
                    for one in (item, other)
                )
                >= _HALF
            ):
                carry_out(turn, DependOn(item.id, other.id, waits=False))
                return True
    return False


def _titled_in(turn: Turn, text: str) -> Item | None:
    """The one open item whose title the words hold."""
    items = candidates.followed(turn)
    held = [item for item in items if fits(pointer_in(item.goal).words, [(text,)], None)[0] >= SURE]
    return held[0] if len(held) == 1 else None
