"""Facts never change, so an edit is a Fact of its own that replies to the message that it rewords."""

from datetime import timedelta

from zhongshu.state.facts import StoredFact

EDITED_WITHIN = timedelta(days=1)


def original_of(fact: StoredFact) -> str | None:
    return fact.reply_to if fact.reply_to and is_wording_of(fact.reply_to, fact.id) else None


def is_wording_of(original: str | None, fact_id: str) -> bool:
    return original is not None and (fact_id == original or fact_id.startswith(f"{original}:edit:"))


def rewords(fact: StoredFact, held: StoredFact) -> bool:
    """Whether other words under a used id are that message edited, and not another file's row number."""
    renamed = fact.sender_id is not None and (fact.sender_id, fact.at) == (held.sender_id, held.at)
    same = fact.kind == "message" and ((fact.sender, fact.channel) == (held.sender, held.channel) or renamed)
    return same and held.kind == "message" and timedelta() <= fact.at - held.at <= EDITED_WITHIN


def as_edit(fact: StoredFact, wordings: list[StoredFact]) -> StoredFact:
    """The wording that is already held, or else the next edit. Its id says nothing of its text."""
    if held := next((each for each in wordings if each.text == fact.text), None):
        return held
    numbers = (each.id.removeprefix(f"{fact.id}:edit:") for each in wordings if each.id != fact.id)
    number = max((int(each) for each in numbers if each.isdecimal()), default=0) + 1
    return fact.model_copy(update={"id": f"{fact.id}:edit:{number}", "reply_to": fact.id})
