"""One module for each part of the console."""

from zhongshu.interfaces.console.pages import (
    access,
    chat,
    inbox,
    items,
    ledger,
    memory,
    ownership,
    people,
    today,
    understanding,
)

ROUTERS = [
    part.router
    for part in (access, today, inbox, items, memory, people, ledger, understanding, chat, ownership)
]
