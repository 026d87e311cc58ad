"""News of work that is told to the assistant, and that the message reader tied to no item."""

from zhongshu.nodes.dialogue.understanding import candidates
from zhongshu.nodes.dialogue.understanding.orders import RIVAL, instead, takes_orders
from zhongshu.perception.references import SURE, fits, pointer_in
from zhongshu.services.dialogue import Turn, on
from zhongshu.state.items import Item
from zhongshu.state.meanings import Meaning


@on("work")
def news(turn: Turn, meaning: Meaning) -> None:
    """If it may be a delivery and holds an open item's title, it asks, and opens no second item."""
    untied = all(one.quiet or not (one.binding and one.bound.item) for one in turn.read)
    asks = untied and turn.talks and takes_orders(turn) and meaning.text.strip() == turn.words
    if asks and meaning.odds_of("close") >= RIVAL and (item := _titled_in(turn, meaning.text)):
        instead(turn, meaning, "close", odds=RIVAL, ref=(item.id,))
    turn.pass_on()


def _titled_in(turn: Turn, text: str) -> Item | None:
    """The one open item whose title the words hold."""
    items = candidates.followed(turn)
    held = [item for item in items if fits(pointer_in(item.goal).words, [(text,)], None)[0] >= SURE]
    return held[0] if len(held) == 1 else None
