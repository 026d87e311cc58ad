import pytest


@pytest.fixture
def trip():
    """A plan whose flight step has these needs, with a hotel step beside it and a report after it."""

    def make(*needs, objective="Lisbon trip", **fields):
        steps = [
            {"id": "flight", "title": "Book the flight", "needs": list(needs)},
            {"id": "hotel", "title": "Book the hotel"},
            {"id": "share", "title": "Share the itinerary", "after": ["flight"]},
        ]
        return {"objective": objective, "deadline": "2026-04-10", "steps": steps} | fields

    return make
