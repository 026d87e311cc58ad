import pytest


@pytest.fixture
def waiting(team):
    """The inbox's cards about memory."""
    return lambda **options: [card for card in team.zs.inbox(**options) if card.verb.startswith("memory.")]


@pytest.fixture
def held(team):
    """The conclusions of the active entries."""
    return lambda **options: [entry.conclusion for entry in team.zs.entries(**options)]
