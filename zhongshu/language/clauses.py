"""Sentences and clauses."""

import re
from itertools import pairwise

_SENTENCE_END = re.compile(
    r"\n\s*"
    r"|[。！？；][。！？；”）)\s]*"
    r"|(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)(?<!^\d)(?<!^\d\d)(?<!\.)[.!?][\"')]?\s+",
    re.MULTILINE,
)
_CLAUSE_END = re.compile(
    r"(?:[,;:]|\.\.\.| --?)\s+|[，、：…—]+\s*|(?<=[^\x00-\x7f])\s+"
    r"|\s(?=[^\x00-\x7f]|@|(?:and|also|plus|then|but)\b)"
)
_PAUSE = r"[;，；]|,(?!\d)|[!?](?=[^\x00-\x7f])| [-—] |\bbut\b|(?<!不)但是?"
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)、](?!\d)|[-*•·])\s*")
_QUESTION = re.compile(
    r"[?？吗呢么]\s*$|(\w)[不没]\1|^\s*(?:is|are|was|has|did|should|shall|what|why) ", re.I
)
_OR = re.compile(r"\w,? (?:or|vs\.?) \w|\w\w，?(?:还是|或者?)\w", re.I)
_SAID = re.compile(r"\w (?:promised|said|says)\b|\w\w(?:说|答应|承诺)(?![明服])", re.I)
_IF = re.compile(r"(?:(?:if|unless)\b(?! (?:you (?:can|could)|possible))|如果|要是|假如|万一|除非)", re.I)


def is_question(text: str) -> bool:
    """By its form. It may still be an order, as "can you close it?" is."""
    return _QUESTION.search(text) is not None


def offers_a_choice(text: str) -> bool:
    """A question between alternatives."""
    return is_question(text) and _OR.search(text) is not None


def is_reported(text: str) -> bool:
    return _SAID.search(text) is not None


def is_conditional(text: str) -> bool:
    return _IF.match(text.lstrip()) is not None


def sentence_starts(text: str) -> list[int]:
    """Every line starts a sentence too."""
    return [0, *(end.end() for end in _SENTENCE_END.finditer(text) if end.end() < len(text))]


def clause_starts(text: str) -> list[int]:
    """People who type Chinese put a space for a comma."""
    within = (end.end() for end in _CLAUSE_END.finditer(text) if end.end() < len(text))
    return sorted({*sentence_starts(text), *within})


def sentences(text: str) -> list[str]:
    """Each with its closing mark, and without the bullet or number of a list."""
    cuts = pairwise([*sentence_starts(text), len(text)])
    return [said for start, end in cuts if (said := _LIST_MARK.sub("", text[start:end]).strip())]


def clauses(text: str, *conjunctions: str) -> list[str]:
    """The stretches that a negation reaches over: cut at commas, "but" and the `conjunctions` given.

    They are longer than those of `clause_starts`, which marks every place where a clause could start.
    """
    words = (rf"\b{word}\b" if word.isascii() else word for word in conjunctions)
    pause = re.compile("|".join((_PAUSE, *words)), re.IGNORECASE)
    parts = (part.strip().rstrip(".!。！") for sentence in sentences(text) for part in pause.split(sentence))
    return [part for part in parts if part]
