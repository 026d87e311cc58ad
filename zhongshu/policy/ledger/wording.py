"""What the ledger says."""

from collections.abc import Iterable

from zhongshu.policy.text import clip
from zhongshu.policy.wording import Phrasebook
from zhongshu.state.ledger import ApprovalRule, Decision
from zhongshu.state.records import Language

say = Phrasebook(
    {
        "quoted": ("{id} “{text}”", "{id}「{text}」"),
        "proposes": ("{author} proposes for {scope}: “{text}”", "{author}提议（{scope}）：「{text}」"),
        "amends": ("It amends {target}.", "这是对 {target}的修订。"),
        "supersedes": ("It supersedes {target}.", "它将取代 {target}。"),
        "reason": ("Reason: {reason}", "理由：{reason}"),
        "contradicts": ("It contradicts {others}.", "它与 {others}冲突。"),
        "replaces": (
            "Approving replaces that; answer “both” to keep both.",
            "批准即取代后者；回复“都保留”则两者并存。",
        ),
        "dependants": ("Decisions that rest on it: {ids}.", "依赖它的决策：{ids}。"),
        "signer": ("{signer} may sign it off.", "{signer}可以签字通过。"),
        "sign_off": ("Please sign off or reject {card}. {summary}", "请签字或驳回 {card}。{summary}"),
        "waits": ("It waits for {who} to confirm.", "等{who}确认后生效。"),
        "passed": ("It is cosmetic, and passed under {rule}.", "仅是文字调整，已按规则 {rule} 通过。"),
        "repeats": ("That is already decided: {other}.", "这已经定过了：{other}。"),
        "under_way": ("{author} has already proposed that: {other}.", "{author}已经提过了：{other}。"),
        "lost": (
            "That contradicts {other}, which {author} proposed first and which still waits.",
            "这与{author}先提出、尚待确认的 {other}冲突。",
        ),
        "rule": ("Approval rule: {terms}the owner reviews all else.", "审批规则：{terms}其余由负责人审查。"),
        "rule_cosmetic": ("cosmetic changes pass; ", "文字调整直接通过；"),
        "rule_signer": ("{signer} signs off isolated changes; ", "孤立的变更由{signer}签字；"),
        "changed": ("{what} has changed", "{what} 已改动"),
        "unreadable": ("{what} is gone or cannot be read", "{what} 已不存在或无法读取"),
        "outdated": ("{what} is out of date", "{what} 已过时"),
        "amended": ("{what} was amended", "{what} 已修订"),
        "superseded": ("{what} was superseded", "{what} 已被取代"),
        "dropped": ("{what} was not adopted", "{what} 未被采纳"),
        "drift": (
            "Drift: {cause}. Do these decisions still hold? {decisions}. Approve if so, or else change them.",
            "{cause}。这些决策还成立吗？{decisions}。成立请批准，否则请修订或取代。",
        ),
        "breaks": ("It goes against {others}.", "这违反了 {others}。"),
        "more": ("{count} more", "另有 {count} 条"),
    }
)
MOST_QUOTED = 5


def quoted(language: Language, decisions: Iterable[Decision]) -> str:
    lines = [say(language, "quoted", id=d.id, text=clip(d.statement, 120)) for d in decisions]
    more = [say(language, "more", count=len(lines) - MOST_QUOTED)] if len(lines) > MOST_QUOTED else []
    return "; ".join(lines[:MOST_QUOTED] + more)


def unquoted(decision: Decision) -> Decision:
    """For readers who may know that it exists, but not what it says."""
    return decision.model_copy(update={"statement": "…"})


def rule(language: Language, terms: ApprovalRule) -> str:
    cosmetic = say(language, "rule_cosmetic") if terms.pass_cosmetic else ""
    signer = say(language, "rule_signer", signer=terms.signer) if terms.signer else ""
    return say(language, "rule", terms=cosmetic + signer)


def card(change: Decision, target: Decision | None, rivals: list[Decision], resting: list[Decision]) -> str:
    """All that approving will do, and what it will touch."""
    language = change.language
    lines = [say(language, "proposes", author=change.author, scope=change.scope, text=change.statement)]
    if target:
        line = "supersedes" if change.supersedes else "amends"
        lines.append(say(language, line, target=quoted(language, [target])))
    if change.reason:
        lines.append(say(language, "reason", reason=change.reason))
    if rivals:
        lines += [say(language, "contradicts", others=quoted(language, rivals)), say(language, "replaces")]
    if resting:
        lines.append(say(language, "dependants", ids=clip(", ".join(d.id for d in resting), 200)))
    if change.signer:
        lines.append(say(language, "signer", signer=change.signer))
    return " ".join(lines)
