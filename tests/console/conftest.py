import pytest

from tests.console.pages import Console


@pytest.fixture
def console(team):
    team.zs.configure()
    return Console(team.zs).signed_in()


@pytest.fixture
def item(team):
    verdict = team.read_as("promise", "Sam", "I'll send the report by Wednesday")
    return verdict.outcomes[0].item
