import asyncio

import pytest


@pytest.fixture(params=["sync", "async"])
def run(request):
    """Says something to an agent, by `invoke` or by `ainvoke`."""

    def say(agent, text, **options):
        turn = {"messages": [("user", text)]}
        if request.param == "sync":
            return agent.invoke(turn, **options)
        return asyncio.run(agent.ainvoke(turn, **options))

    return say
