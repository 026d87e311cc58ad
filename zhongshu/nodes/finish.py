"""The finish node: it delivers what is due, and in a chat gives the replies."""

from langchain_core.messages import AIMessage, AnyMessage

from zhongshu.language.text import conversation_language
from zhongshu.memory_store.judging import facts, verdicts
from zhongshu.policy.sending.receipts import dry_run_receipt, receipt
from zhongshu.services.env import Env
from zhongshu.services.viewing import for_caller
from zhongshu.state.graph import State


def finish(env: Env, state: State) -> State:
    judged, verdict = state.get("judged", []), state.get("verdict") or {}
    if env.flush:
        for tenant in dict.fromkeys(tenant for tenant, _ in judged):
            env.flush(tenant)
    if not state.get("seen"):
        return {}
    replies = [reply for tenant, fact_id in judged for reply in _replies(env, tenant, fact_id)]
    if verdict.get("dry_run"):
        # The replies that it planned would say that something was done.
        said = next(message.text for message in reversed(state["messages"]) if message.type == "human")
        replies.append(AIMessage(dry_run_receipt(conversation_language(said), verdict), name="zhongshu"))
    shown = {message.id for message in state.get("messages", [])}
    return {"messages": [reply for reply in replies if reply.id is None or reply.id not in shown]}


def _replies(env: Env, tenant: str, fact_id: str) -> list[AnyMessage]:
    with env.store.read(tenant) as tx:
        fact, verdict = facts.get(tx, fact_id), verdicts.get(tx, fact_id)
    verdict = verdict and for_caller(env, verdict)
    actions = verdict.actions if verdict else ()
    # The action's id makes the message the same one however often this runs.
    said = [(a.id, a.text) for a in actions if a.type == "reply"]
    own = [card for card in verdict.cards if card.source == fact_id] if verdict else []
    if own and all(card.state != "waiting" for card in own) and not any(a.args for a in actions):
        return []  # it only asked what has been answered meanwhile
    said += [(a.id, f"{a.to}: {a.result}") for a in actions if a.type == "tool" and a.status == "sent"]
    if fact and verdict and not said and (env.always_reply or fact.kind == "answer"):
        language = next((card.language for card in verdict.cards), None) or conversation_language(fact.text)
        said = [(f"receipt:{fact_id}", receipt(language, verdict, is_answer=fact.kind == "answer"))]
    return [AIMessage(text, id=action_id, name="zhongshu") for action_id, text in said]
