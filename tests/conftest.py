import os

import pytest
from hypothesis import settings

from tests.support import Cli, Team

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("ZHONGSHU_", "OPENAI_", "LANGSMITH_")) and name != "ZHONGSHU_ENCODER":
            monkeypatch.delenv(name)
    monkeypatch.setenv("ZHONGSHU_DB", str(tmp_path / "z.db"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def make_team(tmp_path):
    """Teams on one database, as several processes would be. Options go to Zhongshu."""
    teams = []

    def make(**options):
        teams.append(Team(options.pop("db", tmp_path / "z.db"), **options))
        return teams[-1]

    yield make
    for team in teams:
        team.zs.close()


@pytest.fixture
def team(make_team):
    return make_team()


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "z.db")
