import threading
from queue import Queue

from tests.support import ScriptedModel, Team
from zhongshu.runtime import shifts
from zhongshu.runtime.pump import Pump

FOREIGN = "Ich schicke dir den Bericht morgen, das verspreche ich."


def test_a_slow_model_call_holds_up_no_other_tenant(make_team):
    release, events = threading.Event(), Queue()
    team = make_team(model=ScriptedModel(script=lambda _: release.wait(60) and "{}"), model_timeout=60)
    with Pump(team.zs.engine, on_event=events.put):
        team.zs.submit(team.fact("Jan", FOREIGN, tenant="slow"))
        team.zs.submit(team.fact("ci", "build passed", kind="pipeline", tenant="quick"))
        assert events.get(timeout=60).tenant == "quick"
        release.set()
        assert events.get(timeout=60).tenant == "slow"


def test_a_backlog_gives_up_its_place_to_a_tenant_that_waits(make_team, monkeypatch):
    monkeypatch.setattr(shifts, "SLICE_SECONDS", 0)
    zs, events = make_team().zs, Queue()
    for tenant in ("large", "large", "large", "large", "small"):
        zs.submit(
            {"id": f"e{next(Team.ids)}", "at": zs.now(), "kind": "deploy", "tenant": tenant},
        )
    with Pump(zs.engine, at_once=1, on_event=events.put) as pump:
        assert [events.get(timeout=60).tenant for _ in range(5)] == ["large", "small", *["large"] * 3]
        assert pump.backlog() == 0


def test_timers_that_cannot_fire_are_not_offered_at_every_look(team, monkeypatch):
    monkeypatch.setattr(shifts, "SOONEST_AGAIN_SECONDS", 3600)
    monkeypatch.setattr(shifts, "LATEST_AGAIN_SECONDS", 3600)
    team.read_as("promise", "Sam", "I'll send the report by Tuesday")
    team.zs.configure(paused=True)
    team.tick("03-19 10:00")
    looking = shifts.Shifts(team.zs.engine, print)
    assert looking.wanted() == ["default"]
    looking.offered("default")
    assert looking.wanted() == []
    team.zs.submit(team.fact("Sam", "Good morning"))
    assert looking.wanted() == ["default"]
