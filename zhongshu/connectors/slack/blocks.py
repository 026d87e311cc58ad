"""A message in Slack's Block Kit."""

import html
from typing import Any

from zhongshu.connectors.chat.platform import Button, Message

Block = dict[str, Any]


def escaped(text: str) -> str:
    return html.escape(text, quote=False)


def of(message: Message) -> list[Block]:
    made = [_words(message.text)]
    for number, prompt in enumerate(message.prompts):
        made += [_words(prompt.label)] if prompt.label else []
        elements = [_element(button) for button in prompt.buttons]
        made.append({"type": "actions", "block_id": f"prompt{number}", "elements": elements})
    return made


def settled(blocks: list[Block], block_id: str, outcome: str) -> list[Block]:
    """The same message, with the outcome where a row of buttons was."""
    note = {"type": "context", "elements": [{"type": "plain_text", "text": escaped(outcome)}]}
    return [note if block.get("block_id") == block_id else block for block in blocks]


def _words(text: str) -> Block:
    """Rich text's `text` element is literal: no markup in it is read."""
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
    return {"type": "rich_text", "elements": [section]}


def _element(button: Button) -> Block:
    # A date picker has no value, so the action's id carries it.
    label, named = {"type": "plain_text", "text": button.label}, {"action_id": button.value}
    if button.style == "date":
        return {"type": "datepicker", "placeholder": label} | named
    return (
        {"type": "button", "text": label}
        | named
        | ({} if button.style == "plain" else {"style": button.style})
    )
