import threading
from queue import Queue

from tests.support import ScriptedModel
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


def test_no_timer_fires_until_the_connectors_have_caught_up(team):
    team.zs.allow(person="Sam")
    team.read_as("promise", "Sam", "I'll merge !7 by Tuesday")
    missed = team.fact("gitlab", "", "03-19 10:00", kind="merge", data={"status": "done", "refs": ["!7"]})
    caught_up, events = threading.Event(), Queue()
    with Pump(team.zs.engine, caught_up=caught_up.is_set, on_event=events.put):
        team.zs.submit(missed)
        assert events.get(timeout=60).outcomes[0].type == "close_concern"
        caught_up.set()
    team.tick()
    assert team.sent_of("nudge") == []
