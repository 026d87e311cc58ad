import asyncio

import pytest
from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import AIMessage
from langgraph.store.base import PutOp

from tests.support import ScriptedModel
from zhongshu.interfaces.langchain import ZhongshuStore
from zhongshu.state.errors import InputError, RefusedError

SAM = ("users", "sam")


@pytest.fixture
def store(team):
    return ZhongshuStore(team.zs)


def approve_all(team):
    for card in team.zs.inbox():
        team.zs.approve(card.id)


def test_a_write_from_an_agents_tool_waits_for_the_owner(team, store, run):
    @tool
    def save(runtime: ToolRuntime) -> str:
        """Save the diet."""
        runtime.store.put(SAM, "diet", {"avoids": ["nuts"], "strict": True})
        return "saved"

    call = AIMessage("", tool_calls=[{"id": "1", "name": "save", "args": {}}])
    model = ScriptedModel(script=lambda seen: call if len(seen) == 1 else "Done.")
    run(create_agent(model, [save], store=store), "go")
    assert (store.get(SAM, "diet"), store.search(()), store.list_namespaces()) == (None, [], [])
    approve_all(team)
    assert asyncio.run(store.aget(SAM, "diet")).value == {"avoids": ["nuts"], "strict": True}


def test_an_overwrite_waits_and_the_last_write_wins(team, store):
    store.put(SAM, "desk", {"floor": 1})
    approve_all(team)
    for floor in (2, 3, 3):
        store.put(SAM, "desk", {"floor": floor})
    assert (len(team.zs.inbox()), store.get(SAM, "desk").value) == (1, {"floor": 1})
    approve_all(team)
    store.put(SAM, "desk", {"floor": 3})
    assert ([item.value for item in store.search(SAM)], team.zs.inbox()) == ([{"floor": 3}], [])


def test_keys_with_like_values_stay_apart_and_are_searched_and_listed(team, store):
    for name, floor in (("sam", 1), ("li", 1), ("mia", 4)):
        store.put(("users", name), "desk", {"floor": floor})
    approve_all(team)
    assert team.zs.inbox() == []
    team.zs.remember("We ship on Tuesdays")
    assert [item.namespace for item in store.search(("users",), filter={"floor": {"$gt": 1}})] == [
        ("users", "mia")
    ]
    assert [len(store.search(("users",), limit=2, offset=offset)) for offset in (0, 2)] == [2, 1]
    assert store.list_namespaces(max_depth=1) == [("memories",), ("users",)]
    assert store.list_namespaces(prefix=("*", "li")) == [("users", "li")]
    (found,) = store.search((), query="which day do we ship")
    assert store.get(found.namespace, found.key).value == {"text": "We ship on Tuesdays"}


@pytest.mark.parametrize(
    "value", [{}, {"text": ""}, {"text": " a\n"}, {"text": '{"a": 1}'}, {"text": "七号车位"}]
)
def test_a_value_comes_back_as_it_was_put(team, store, value):
    store.put(SAM, "k", value)
    approve_all(team)
    assert store.get(SAM, "k").value == value


def test_the_owner_edits_rejects_and_forgets_and_the_key_can_be_used_again(team, store):
    store.put(SAM, "bay", {"text": "Sam parks in bay 7"})
    team.zs.approve(team.zs.inbox()[0].id, text="Sam parks in bay 8")
    store.put(SAM, "bay", {"text": "Sam parks in bay 9"})
    team.zs.reject(team.zs.inbox()[0].id)
    assert store.get(SAM, "bay").value == {"text": "Sam parks in bay 8"}
    team.zs.forget(team.zs.entries()[0].id)
    assert store.get(SAM, "bay") is None
    store.put(SAM, "bay", {"text": "Sam cycles"})
    approve_all(team)
    assert store.get(SAM, "bay").value == {"text": "Sam cycles"}


def test_a_delete_or_a_bad_value_refuses_the_whole_batch(team, store):
    for value, error in (
        (None, RefusedError),
        ({"a": object()}, InputError),
        ({"a": "x" * 30_000}, InputError),
    ):
        with pytest.raises(error):
            store.batch([PutOp(SAM, "good", {"a": 1}), PutOp(SAM, "bad", value)])
    assert team.zs.inbox() == []


def test_a_users_store_is_private(team, store):
    own = ZhongshuStore(team.zs, user="Sam")
    own.put(SAM, "plan", {"text": "Sam moves teams in April"})
    approve_all(team)
    others = (store, ZhongshuStore(team.zs, user="Li"))
    assert [len(view.search(SAM)) for view in (own, *others)] == [1, 0, 0]
    assert [view.get(SAM, "plan") for view in others] == [None, None]
    with pytest.raises(RefusedError):
        store.put(("memories",), team.zs.entries()[0].id, {"text": "Sam stays"})
