import pytest

from tests.serving import served


@pytest.fixture
def web(team):
    with served(team.zs) as running:
        yield running
