"""The terms of a commitment, taken from the tags: its title and its deadline's words."""

import re
from itertools import islice, takewhile

from zhongshu.language.deadlines import find_deadline, find_deadlines
from zhongshu.language.markup import prose
from zhongshu.perception.local import heads
from zhongshu.perception.local.analysis import Analysis
from zhongshu.perception.local.exchange import Exchange
from zhongshu.perception.local.gist import Gist, Span
from zhongshu.perception.local.tagged import tagged
from zhongshu.policy.facts.refs import refs_in
from zhongshu.state.reading import Act, Candidate, Turn

_SURE, _FAINT, _DATED = 0.35, 0.1, 0.02
_HAN_GAP = re.compile(r"(?:[^\W\x00-\x7f一下个]){1,2}")
_LAST_CHARACTER = re.compile(r"(?<=[\u4e00-\u9fff])(?![吧了呢啊的下哈哦呗吗嘛])[\u4e00-\u9fff](?!\w)")
_FIRST_CHARACTER = re.compile(
    r"(?:(?<!\w)|(?<=[把将將]))(?![把将將的请請给給让讓那这這就还還先再也都和跟你我他她])[\u4e00-\u9fff](?=[\u4e00-\u9fff])"
)
_ARTICLE = re.compile(r"^(?:The|An?|Our|Your|My|Their) ")
_PRONOUNS = ("it", "this", "that", "them", "these", "those", "它", "这", "那", "这个", "那个", "這個", "那個")
_DANGLING = re.compile(r"(?<=\w) (?:to|for|with|by|from|of|and|the|a)$")
_LIKELY_DUE = 0.6
_LABEL = re.compile(r"[^\n:：]{1,12}[:：](?=[^\n]{0,3}\n?\s{0,3}1[.)、])")
"""What heads a numbered list, as "today:" does."""
_LONGEST_TITLE = 70
_CHARACTERS_DATED = 600


def title_of(exchange: Exchange, piece: Gist) -> tuple[str, Turn | None]:
    """The verb and its object. With it comes the earlier turn that named the object, if this one did not."""
    said = exchange.message
    verb = tagged(said, said.tags[:, heads.VERB], piece.lead.span, _SURE)
    thing, source = _thing(said, piece.lead.span, _SURE, verb) or _thing(said, piece.span, _SURE, verb), None
    if not thing:
        thing, source = _thing_before(exchange)
    thing = thing or _thing(said, piece.span, _FAINT, verb) or _thing(said, said.whole.span, _FAINT, verb)
    action = said.text[slice(*verb)] if verb else ""
    if not thing:
        return _tidied(_bare(exchange, piece)), None
    title = f"{action}{' ' * (action[-1:].isascii() and thing[0].isascii())}{thing}"
    follows = verb and action.endswith("ed") and thing in said.text[: verb[0]]
    if action and action.isascii() and (follows or f"{thing} {action}" in said.text):
        # "Signed the lease" would read as done.
        title = f"get {_ARTICLE.sub(lambda word: word[0].lower(), thing)} {action}"
    elif (
        len(action) > 1
        and not action.isascii()
        and (run := re.search(rf"{re.escape(thing + action)}\w{{0,3}}", said.text))
    ):
        title = run[0]  # the tags may have cut a word in two, so its halves stay together
    unnamed = (
        ref for ref in refs_in(said.prose[slice(*piece.lead.span)]) if ref.casefold() not in title.casefold()
    )
    return _tidied(" ".join([title, *islice(unnamed, 1)])), source


def terms_of(exchange: Exchange, turn: Turn) -> tuple[str, str]:
    """The title and the deadline's words of an earlier request, as it was read in its place."""
    before = tuple(takewhile(lambda other: other is not turn, exchange.scene.turns))
    scene = exchange.scene.model_copy(update={"message": turn, "turns": before, "quoted": None})
    then = Exchange(scene, exchange.analyse(turn.text), exchange.analyse)
    return title_of(then, then.message.whole)[0], date_words(then, then.message.whole, "ask", [])


def better_title(exchange: Exchange, piece: Gist, item: Candidate) -> str | None:
    """From the rest of a burst, when its first words named no object."""
    opening = exchange.analyse(item.text)
    if names_object(opening, opening.whole) or len(item.facts) > 1:
        return None
    return title_of(exchange, piece)[0] if names_object(exchange.message, piece) else None


def names_object(said: Analysis, piece: Gist) -> bool:
    return _thing(said, piece.span, _SURE) is not None


def _thing(said: Analysis, within: Span, least: float, verb: Span | None = None) -> str | None:
    tags = said.tags[:, heads.THING] * (said.tags[:, heads.DUE] < _SURE) * (~said.within(verb) if verb else 1)
    if (found := tagged(said, tags, within, least)) is None:
        return None
    start, end = found
    start -= said.text[start - 1 : start] in ("!", "#") and said.text[start].isdigit()
    # Tokens cut Chinese words apart, so a character or two that the tags left out belongs to the object.
    if verb and _HAN_GAP.fullmatch(said.text, verb[1], start):
        start = verb[1]
    elif start and not (verb and verb[1] == start) and _FIRST_CHARACTER.match(said.text, start - 1):
        start -= 1
    if not (verb and verb[0] == end) and (rest := _LAST_CHARACTER.match(said.text, end)):
        end = rest.end()
    return None if said.text[start:end].casefold() in _PRONOUNS else said.text[start:end]


def _thing_before(exchange: Exchange) -> tuple[str | None, Turn | None]:
    """ "I'll do it" takes its object from the speaker's burst, or from what it answers."""
    for turn in filter(None, (exchange.declined, exchange.scene.quoted, *exchange.burst, exchange.answered)):
        before = exchange.analyse(turn.text)
        if (turn is exchange.declined or not turn.item) and (
            thing := _thing(before, before.whole.span, _SURE)
        ):
            return thing, turn
    return None, None


def _bare(exchange: Exchange, piece: Gist) -> str:
    """The lead sentence without the names and the date in it."""
    said, (start, end) = exchange.message, piece.lead.span
    letters = list(said.prose[:end])
    dates = find_deadlines(said.prose[start:end][:_CHARACTERS_DATED], exchange.scene.message.at)
    names = (at[:2] for _, at in exchange.mentioned if at.end <= end)
    for first, last in (*names, *((start + date.span[0], start + date.span[1]) for date in dates)):
        letters[first:last] = " " * (last - first)
    return "".join(letters[start:]).strip(" \n,.:;@，。：；、-") or prose(piece.text).strip() or piece.text


def _tidied(title: str) -> str:
    title = _DANGLING.sub("", " ".join(title.split()))
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"
    return title[:1].upper() + title[1:] if title.split(" ")[0].islower() else title


def date_words(exchange: Exchange, piece: Gist, act: Act, taken: list[Span]) -> str:
    """The stretch that holds its deadline, or nothing. `taken` is the message's other commitments."""
    said, at = exchange.message, exchange.scene.message.at

    def dated(span: Span, least: float) -> str | None:
        words = said.prose[slice(*span)][:_CHARACTERS_DATED]
        found = find_deadline(words, at)
        if found and said.peak(heads.DUE, (span[0] + found.span[0], span[0] + found.span[1])) >= least:
            return words
        return None

    best = tagged(said, said.tags[:, heads.DUE], piece.span, _SURE)
    # A date that heads a list, or opens the message, covers each thing after it.
    first = min(span[0] for span in (piece.lead.span, *taken))
    heading = tagged(said, said.tags[:, heads.DUE], (0, max(first, 4)), _SURE)
    around = [_widened(said, span) for span in (best, heading) if span]
    # A hand-over often gives the days of someone's leave, which are no deadline.
    least = _LIKELY_DUE if act == "handover" else 0
    own = dated(piece.lead.span, least) or dated(piece.span, max(least, _DATED))
    if not (own or taken) and act == "ask":  # "I need it by Thursday" may be a sentence of its own
        own = dated((piece.span[1], len(said.text)), _SURE)
    if label := _LABEL.match(said.prose):
        around.append(label.span())
    return own or next(filter(None, (dated(span, least) for span in around)), "")


def _widened(said: Analysis, span: Span) -> Span:
    """The tags may miss a date's edge, as the "next week" of "Wednesday next week"."""
    return max(span[0] - 8, said.text.rfind("\n", 0, span[0]) + 1), span[1] + 12
