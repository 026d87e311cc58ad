"""A host's own sources and actions, as the clinic example registers them."""

import asyncio
import runpy
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage

from tests.support import ScriptedModel, types
from zhongshu.state.errors import InputError, NotFoundError

SAMPLE = {"number": "LAB-41", "test": "Blood panel", "patient": "Mr Reyes", "ready": False}


@pytest.fixture
def clinic():
    return runpy.run_path(str(Path(__file__).parents[2] / "examples/clinic.py"))


def booking(messages):
    if messages[-1].type == "tool" or "Please book" not in messages[-1].text:
        return "It waits for the doctor."
    call = {"id": "1", "name": "book", "args": {"slot": "Tuesday 10:00", "patient": "Mr Reyes"}}
    return AIMessage("", tool_calls=[call])


def test_a_late_sample_is_known_at_the_desk_chased_and_closed(team, clinic, run):
    model = ScriptedModel(script=lambda _: "Not yet.")
    desk = clinic["front_desk"](team.zs, model)
    team.zs.receive("lab", SAMPLE | {"promised": "2026-03-17T12:00:00+08:00"})
    run(desk, "Mr Reyes rang about his blood panel.", context={"staff": "Mia"})
    assert "Blood panel for Mr Reyes" in model.prompts[0]
    assert ("nudge", "lab") in [(action.type, action.to) for action in team.tick("03-17 12:01")]
    (verdict,) = asyncio.run(team.zs.areceive("lab", SAMPLE | {"ready": True}))
    assert types(verdict) == ["close_concern"]


@pytest.mark.parametrize("awaited", [False, True])
def test_a_booking_waits_for_the_doctor(make_team, clinic, awaited):
    async def book(slot: str, patient: str) -> str:
        """Book an appointment."""
        return clinic["book"](slot, patient)

    team = make_team(model=ScriptedModel(script=booking))
    team.zs.register_tool(book if awaited else clinic["book"])
    team.read_as("query", "Mia", "@zhongshu Please book Mr Reyes")
    assert len(clinic["free_slots"]()) == 2
    team.zs.approve(team.zs.inbox()[0].id)
    assert clinic["free_slots"]() == ["Tuesday 14:30"]


def test_the_example_runs(clinic, capsys):
    clinic["main"](ScriptedModel(script=lambda _: "Not yet."))
    assert capsys.readouterr().out.count("Desk: Not yet.") == 2


def test_a_poll_comes_before_the_timers_and_its_failures_stop_nothing(team, clinic, caplog):
    team.zs.register_source("down", dict, poll=lambda: [1 / 0])
    team.zs.register_source("lab", clinic["from_lab"], poll=lambda: [{}, SAMPLE | {"ready": True}])
    team.zs.receive("lab", SAMPLE | {"promised": "2026-03-17T12:00:00+08:00"})
    assert "nudge" not in [action.type for action in team.tick("03-17 12:01")]
    assert team.zs.items() == []
    assert "could not poll down" in caplog.text and "from lab was not taken" in caplog.text


def test_a_source_has_no_authority_whoever_it_names(team):
    team.zs.register_source("mail", lambda text: [{"kind": "message", "sender": "Dana", "text": text}])
    team.zs.receive("mail", "haha")
    assert [fact.authority for fact in team.zs.facts()] == ["source"]


def test_misuse_is_named(team, clinic):
    with pytest.raises(NotFoundError, match="no source called 'lab'"):
        team.zs.receive("lab", SAMPLE)
    with pytest.raises(InputError, match="low or high"):
        team.zs.register_tool(clinic["book"], risk="medium")
    with pytest.raises(InputError, match="docstring"):
        team.zs.register_tool(lambda: None)
