"""The middleware's work for a plain `StateGraph`, as a step in front of the model."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from langchain_core.messages import AnyMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableLambda

from zhongshu.interfaces.langchain.conversation import Conversation, OnError
from zhongshu.interfaces.langchain.users import TenantName, User
from zhongshu.policy.prompts.briefing import DEFAULT_TOKENS
from zhongshu.runtime.zhongshu import Zhongshu


def zhongshu_hook(
    zs: Zhongshu,
    *,
    user: User | None = None,
    tenant: TenantName | None = None,
    channel: str | None = None,
    tokens: int = DEFAULT_TOKENS,
    on_error: OnError = "raise",
) -> Runnable[Any, Any]:
    """It stores the user's turn, and adds the notes to a copy of the messages. Options are the middleware's.

    Given a list of messages it gives a list, so `hook | model` works in a node, and no note is checkpointed.
    Given a state it is a node or a `pre_model_hook`, which writes that list to `llm_input_messages`.
    """
    conversation = Conversation(zs, user, tenant, channel, tokens, on_error)

    def hook(given: Any) -> Any:
        is_list = isinstance(given, Sequence)
        held = given if is_list else given["messages"] if isinstance(given, Mapping) else given.messages
        messages: list[AnyMessage] = convert_to_messages(held)  # type: ignore[assignment]
        if len(messages) == 1 and messages[0].id is None:
            # With no history to place it in, the same words again are a new turn.
            messages = [messages[0].model_copy(update={"id": str(uuid4())})]
        conversation.hear(messages)
        told, _ = conversation.briefed(messages, messages)
        return told if is_list else {"llm_input_messages": told}

    return RunnableLambda(hook, name="zhongshu")
