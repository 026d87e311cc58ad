import pytest


@pytest.fixture
def chase(team):
    """Sam is asked for something, and the deadline passes. Returns the nudge, as it then stands."""
    team.zs.allow(person="Sam")
    team.read_as("chat", "Sam", "good morning")

    def chase(day, goal="the report", who="Sam"):
        asked = team.read_as("ask", "Dana", f"{who}, send me {goal} by 2026-{day}", who=who)
        team.tick(f"{day} 18:00")
        return next(a for a in team.zs.outbox() if a.item == asked.outcomes[0].item)

    return chase
