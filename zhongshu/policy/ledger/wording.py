"""What the ledger says."""

import re
from collections.abc import Iterable

from zhongshu.language.catalogs import Catalog
from zhongshu.language.catalogs.translation import term
from zhongshu.language.text import clip
from zhongshu.state.ledger import EVERYWHERE, ApprovalRule, Decision
from zhongshu.state.records import Language, Record

say = Catalog("ledger")
MOST_QUOTED = 5
_CITED = re.compile(rf"\b{Decision.PREFIX}_[a-z2-7]{{9}} ?(?=[“「])")


def uncited(text: str) -> str:
    """A card gives a decision's id before its words. In conversation the words are enough."""
    return _CITED.sub("", text)


def quoted(language: Language, decisions: Iterable[Record]) -> str:
    lines = [say(language, "quoted", id=d.id, text=clip(d.label, 120)) for d in decisions]
    more = [say(language, "more", count=len(lines) - MOST_QUOTED)] if len(lines) > MOST_QUOTED else []
    return "; ".join(lines[:MOST_QUOTED] + more)


def unquoted(decision: Decision) -> Decision:
    """For readers who may know that it exists, but not what it says."""
    return decision.model_copy(update={"statement": "…"})


def rule(language: Language, terms: ApprovalRule) -> str:
    cosmetic = say(language, "rule_cosmetic") if terms.pass_cosmetic else ""
    signer = say(language, "rule_signer", signer=terms.signer) if terms.signer else ""
    return say(language, "rule", terms=cosmetic + signer)


def card(change: Decision, target: Decision | None, resting: list[Decision]) -> str:
    """All that approving will do, and what it will touch."""
    language = change.language
    scope = term(EVERYWHERE, language) if change.scope == EVERYWHERE else change.scope
    lines = [say(language, "proposes", author=change.author, scope=scope, text=change.statement)]
    if target:
        line = "supersedes" if change.supersedes else "amends"
        lines.append(say(language, line, target=quoted(language, [target])))
    if change.reason:
        lines.append(say(language, "reason", reason=change.reason))
    if resting:
        lines.append(say(language, "dependants", ids=clip(", ".join(d.id for d in resting), 200)))
    if change.signer:
        lines.append(say(language, "signer", signer=change.signer))
    return " ".join(lines)
