"""Commands as classes: one registry, every surface, and what earlier releases stored."""

from pathlib import Path

import pytest

import zhongshu
from tests.serving import served
from tests.support import at
from zhongshu import Principal
from zhongshu.graph.dispatch import AREAS
from zhongshu.interfaces.agents import as_agent
from zhongshu.services import intake
from zhongshu.state.commands import REGISTRY, Command, Query
from zhongshu.state.commands.base import CardAnswer, Timer
from zhongshu.state.commands.items import AddItem, FollowUp, ItemId, RenameItem
from zhongshu.state.errors import InputError, NotFoundError, RefusedError
from zhongshu.state.facts import Order
from zhongshu.state.items import Item

STAND_FOR_ANOTHER = {
    "inbox.approve", "inbox.reject", "inbox.answer", "inbox.reference",
    "decision.amend", "decision.supersede", "decision.rule", "source.document",
}  # fmt: skip


@pytest.fixture
def item(team):
    return team.zs.run(AddItem("Renew the lease", "Sam", "Friday"))


def test_each_stored_command_has_one_node_and_each_query_a_handler():
    for verb, cls in REGISTRY.items():
        nodes = [name for name, handlers in AREAS.items() if handlers.takes(verb)]
        assert len(nodes) == (issubclass(cls, Command) and verb not in STAND_FOR_ANOTHER), verb
        assert not issubclass(cls, Query) or cls.handler, verb
        assert cls.__doc__, verb


def test_no_tool_answers_a_card_or_fires_a_timer():
    for cls in (cls for cls in REGISTRY.values() if cls.tool):
        assert "agent" in cls.roles and not issubclass(cls, CardAnswer | Timer)
        assert not cls.verb.startswith(("inbox.", "forget"))


def test_an_item_added_by_hand_is_followed_renamed_and_undone(team, item):
    assert (item.who, item.asker, item.due) == ("Sam", "Dana", at("03-20 18:00"))
    assert team.zs.run(RenameItem(item.id[:9], "Sign the lease")).said == "Sign the lease"
    assert [(nudge.to, nudge.item) for nudge in team.tick("03-20 18:01") if nudge.type == "nudge"] == [
        ("Sam", item.id)
    ]
    own = team.zs.run(AddItem("写周报"))
    assert (team.zs.tenant.is_owner(own.who), own.due, own.language) == (True, None, "zh")
    team.zs.undo(own.id)
    assert [one.id for one in team.zs.items()] == [item.id]


def test_a_renamed_item_keeps_what_was_said(team):
    team.read_as("promise", "Sam", "I'll send the audit report by Friday")
    (item,) = team.zs.items()
    renamed = team.zs.run(RenameItem(item.id, "Audit"))
    assert (renamed.goal, renamed.said, renamed.next_at) == ("Audit", item.said, item.next_at)
    team.zs.undo(item.id)
    assert team.zs.item(item.id).goal == item.goal


def test_bad_input_and_wrong_roles_change_nothing(team, item):
    with pytest.raises(InputError, match="a title takes 1 to 500"):
        RenameItem(item.id, " ")
    with pytest.raises(RefusedError, match="names no future time"):
        team.zs.run(AddItem("Pay the rent", due="whenever"))
    with pytest.raises(RefusedError, match="not yours"):
        team.zs.acting_as(Principal(role="member", name="Lee")).run(RenameItem(item.id, "Nothing"))
    with pytest.raises(RefusedError, match="system"):
        team.zs.run(FollowUp(id=item.id, version=item.version))
    assert team.zs.items() == [item]


@pytest.mark.parametrize(
    ("verb", "args", "field", "value"),
    [
        (
            "item.reschedule",
            {"due": "2026-03-25T18:00:00+08:00", "assumed": False, "timed": False},
            "timed",
            False,
        ),
        ("item.snooze", {"until": "2026-03-26T10:00:00+08:00"}, "next_at", at("03-26 10:00")),
        (
            "team.respond",
            {"choice": "new_date", "due": "2026-03-24T09:00:00+08:00", "assumed": False, "timed": True},
            "due",
            at("03-24 09:00"),
        ),
        ("item.close", {"state": "cancelled"}, "state", "cancelled"),
        ("item.unheard_of", {}, "version", 1),
    ],
)
def test_a_command_that_an_earlier_release_queued_still_runs(team, item, verb, args, field, value):
    order = Order(verb=verb, subject=item.id, args=args)
    intake.accept_order(team.zs.engine.env, "default", "command", order)
    team.tick()
    assert getattr(team.zs.item(item.id), field) == value
    assert team.zs.parked() == []


def test_http_has_each_command_with_its_roles_and_none_of_its_internal_fields(team, item):
    with served(team.zs) as web:
        owner, agent, path = web.owner, web.holder("bot", "agent"), f"/api/items/{item.id}"
        assert owner.post(f"{path}/pin").json()["pinned"] is True
        assert owner.post(f"{path}/pin", json={"pinned": False}).json()["pinned"] is False
        assert owner.post(f"{path}/rename", json={"title": "Lease"}).json()["goal"] == "Lease"
        assert owner.post(f"{path}/adopt").status_code == 200
        added = owner.post("/api/items", json={"title": "Book the room", "due": "tomorrow 3pm"})
        assert (added.status_code, added.json()["due"]) == (201, "2026-03-17T15:00:00+08:00")
        assert owner.post(f"{path}/close?state=cancelled").json()["state"] == "cancelled"

        said = team.read_as("promise", "Sam", "I'll send the audit report by Friday")
        assert owner.post(f"/api/correct/{said.fact}", json={"act": "chat"}).status_code == 200
        assert [one.goal for one in team.zs.items()] == ["Book the room"]

        assert agent.post(f"{path}/pin").status_code == agent.get("/api/people").status_code == 403
        hidden = {"text": "We ship on Tuesdays", "rule": {"pass_cosmetic": True}}
        assert agent.post("/api/decisions", json=hidden).status_code == 422
        assert "/api/ledger/sweep" not in owner.get("/openapi.json").json()["paths"]


def test_the_command_line_adds_and_renames(cli):
    (added,) = cli.json("add", "Order toner", "--who", "Sam", "--due", "tomorrow")
    (renamed,) = cli.json("rename", added["item"], "Order paper")
    assert (renamed["item"], renamed["goal"], renamed["who"]) == (added["item"], "Order paper", "Sam")


def test_no_surface_reaches_into_the_engine():
    root = Path(zhongshu.__file__).parent
    files = [file for part in ("interfaces", "connectors") for file in (root / part).rglob("*.py")]
    reaching = ("zs.engine", ").engine", "._context")
    assert [file.name for file in files if any(one in file.read_text("utf-8") for one in reaching)] == []


def test_an_agent_cannot_give_a_command_on_an_item_that_it_may_not_see(team):
    class Touch(Command[Item], roles=("agent",)):
        id: ItemId

    said = team.read_as("promise", "Sam", "I'll send the salary review by Friday", audience=("Sam", "Dana"))
    with pytest.raises(NotFoundError):
        as_agent(team.zs, "bot", None).run(Touch(said.outcomes[0].item))
