import pytest

from zhongshu import Principal


@pytest.fixture
def zs(team):
    return team.zs


@pytest.fixture
def decide(zs):
    """Propose and approve; gives the decision's id."""

    def decided(text, **options):
        proposed = zs.propose_decision(text, **options)
        zs.approve(proposed.approval)
        return proposed.id

    return decided


@pytest.fixture
def acting(zs):
    return lambda role, name: zs.acting_as(Principal(role=role, name=name))
