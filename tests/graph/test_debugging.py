"""What a debugger sees and does: each node's result, breakpoints, replays, forks and dry runs."""

import json

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from pydantic import ValidationError

from tests.graph.test_supervisor import calling, once_then_echo
from tests.support import ScriptedModel
from zhongshu.state.commands.items import AddItem
from zhongshu.state.errors import InputError, UnknownUserError
from zhongshu.state.reading import Part, Reading

THREAD = {"configurable": {"thread_id": "a"}}
LEASE = {"at": "2026-03-16T10:00:00+08:00", "sender": "Sam", "text": "I'll send the lease by Tuesday."}
KEYS = LEASE | {"text": "I'll return the keys by Friday."}
NOTE = "remember this: we ship on Tuesdays"


class Literal:
    """A reader that takes "I'll" for a promise, "done" for a delivery and a question for a look-up."""

    def read(self, scene):
        text = scene.message.text
        if text == "done" and scene.items:
            return Reading(parts=(Part(act="done", text=text, confidence=1, item=scene.items[0].id),))
        act = "promise" if "I'll" in text else "lookup" if text.endswith("?") else "chat"
        return Reading(parts=(Part(act=act, text=text[-200:], confidence=1),))


@pytest.fixture
def team(make_team):
    return make_team(reader=Literal())


@pytest.fixture
def graph(team):
    return team.zs.graph(InMemorySaver())


def stored(team):
    return len(list(team.zs.facts())), [(item.id, item.version) for item in team.zs.items()]


def before(graph, node):
    return [state for state in graph.get_state_history(THREAD) if node in state.next][-1].config


def outcomes(result):
    return [outcome["type"] for outcome in result["verdict"]["outcomes"]]


def test_each_node_shows_its_result_and_none_of_the_words(graph):
    updates = list(graph.stream({"fact": LEASE}, THREAD, stream_mode="updates"))
    shown = {node: update for step in updates for node, update in step.items()}
    assert shown["perceive"]["perception"]["signals"][0]["act"] == "promise"
    assert shown["bind"]["bindings"] == [{"act": "promise", "who": "Sam", "item": None}]
    (scored,) = shown["score"]["bindings"]
    assert scored["scores"].keys() == scored["score_reasons"].keys()
    assert shown["adjudicate"]["rulings"][0]["type"] == "create_concern"
    (item,) = shown["concern"]["planned"]["concern"]["records"]
    assert item in shown["review"]["reviewed"]["records"]
    assert shown["commit"]["verdict"]["outcomes"][0]["item"] == item["id"]
    assert "lease" not in json.dumps(updates)


@pytest.mark.parametrize("restarts", [False, True])
def test_a_run_that_stops_before_every_node_finishes(team, make_team, graph, restarts):
    graph.invoke({"fact": LEASE}, THREAD, interrupt_before="*")
    stops = []
    while following := graph.get_state(THREAD).next:
        stops += following
        assert len(stops) < 20
        if restarts:
            graph = make_team(reader=Literal()).zs.graph(graph.checkpointer)
        result = graph.invoke(None, THREAD, interrupt_before="*")
    assert [stops.count(node) for node in ("perceive", "score", "concern", "commit")] == [1] * 4
    assert (outcomes(result), len(team.zs.items())) == (["create_concern"], 1)


def test_stepping_through_a_request_calls_no_model_or_tool_twice(make_team):
    model, calls = ScriptedModel(script=once_then_echo(calling("stock"))), []

    def stock() -> str:
        """What is in stock."""
        calls.append(1)
        return "seven crates"

    team = make_team(reader=Literal(), model=model)
    team.zs.register_tool(stock, risk="low")
    graph = team.zs.graph(InMemorySaver())
    graph.invoke({"messages": [("user", "what is in stock?")]}, THREAD, interrupt_before="*")
    for _ in range(20):
        result = graph.invoke(None, THREAD, interrupt_before="*")
    assert (result["messages"][-1].text, result["lookup"]["tools"]) == ("seven crates", ["stock"])
    assert graph.invoke(None, before(graph, "lookup"))["verdict"]["dry_run"]
    assert calls == [1]


@pytest.mark.parametrize("node", ["supervisor", "perceive", "score", "review", "commit"])
def test_a_replay_is_judged_again_and_writes_nothing(team, graph, node):
    first = graph.invoke({"fact": LEASE}, THREAD)
    held = stored(team)
    again = graph.invoke(None, before(graph, node))
    assert again["verdict"] == first["verdict"] | {"dry_run": True}
    assert stored(team) == held


def test_a_replayed_delivery_sees_its_item_as_it_was(team, graph):
    team.zs.ingest(LEASE)
    graph.invoke({"fact": LEASE | {"text": "done", "at": "2026-03-16T11:00:00+08:00"}}, THREAD)
    assert outcomes(graph.invoke(None, before(graph, "perceive"))) == ["close_concern"]


@pytest.mark.parametrize("named", [{}, {"id": "m1"}])
@pytest.mark.parametrize("node", ["__start__", "supervisor", "score", "commit"])
def test_a_fork_with_an_edited_fact_is_judged_and_writes_nothing(team, graph, node, named):
    graph.invoke({"fact": LEASE | named}, THREAD)
    held, as_node = stored(team), "__start__" if node == "__start__" else None
    fork = graph.update_state(before(graph, node), {"fact": KEYS | named}, as_node=as_node)
    (outcome,) = graph.invoke(None, fork)["verdict"]["outcomes"]
    assert (outcome["type"], outcome["due"][:10], stored(team)) == ("create_concern", "2026-03-20", held)
    assert "dry_run" not in graph.invoke({"fact": KEYS}, THREAD)["verdict"]


def test_a_fact_given_at_a_past_checkpoint_is_a_fork(team, graph):
    graph.invoke({"fact": LEASE}, THREAD)
    held = stored(team)
    assert graph.invoke({"fact": KEYS}, before(graph, "supervisor"))["verdict"]["dry_run"]
    assert stored(team) == held


def test_the_same_input_again_is_a_duplicate(graph):
    graph.invoke({"fact": LEASE}, THREAD)
    assert graph.invoke({"fact": LEASE}, THREAD)["verdict"]["kind"] == "duplicate"


@pytest.mark.parametrize("context", [{}, {"user": "u7", "tenant": "acme"}])
def test_a_dry_run_stores_nothing_even_past_a_breakpoint(team, graph, context):
    said = {"messages": [("user", NOTE)]}
    graph.invoke(said, THREAD, context=context | {"dry_run": True}, interrupt_before=["commit"])
    result = graph.invoke(None, THREAD)
    assert (outcomes(result), "__interrupt__" in result) == (["propose_memory"], False)
    assert ("dry run" in result["messages"][-1].text, team.zs.access.tenants(), team.sent) == (True, [], [])


def test_a_dry_run_answers_no_card(team, graph):
    graph.invoke({"messages": [("user", NOTE)]}, THREAD)
    with pytest.raises(ValidationError, match="dry run"):
        graph.invoke(Command(resume={"decisions": [{"type": "approve"}]}), THREAD, context={"dry_run": True})
    assert team.zs.entries() == []


@pytest.mark.parametrize("user", ["u7", "Dana"])
@pytest.mark.parametrize("key", ["user", "user_id"])
def test_a_runs_user_is_never_the_owner_by_its_spelling(team, graph, key, user):
    said = {"messages": [HumanMessage(NOTE, name="Dana")]}
    assert "__interrupt__" not in graph.invoke(said, THREAD, context={key: user, "tenant": "acme"})
    acme = team.zs.for_tenant("acme")
    (fact,) = (fact for fact in acme.for_user(user).facts() if fact.kind == "message")
    assert (fact.authority, fact.sender != "Dana", list(team.zs.facts())) == ("member", True, [])


def test_a_user_cannot_answer_the_owners_card(team, graph):
    graph.invoke({"messages": [("user", NOTE)]}, THREAD)
    paused = graph.get_state(THREAD).config
    with pytest.raises(ValidationError, match="still waits"):
        graph.invoke(Command(resume={"decisions": [{"type": "approve"}]}), THREAD, context={"user": "u7"})
    for _ in range(2):
        graph.invoke(Command(resume={"decisions": [{"type": "reject"}]}), paused)
    answers = [fact.data["args"]["type"] for fact in team.zs.facts() if fact.kind == "answer"]
    assert (answers, team.zs.entries()) == (["reject"], [])


@pytest.mark.parametrize(
    ("context", "error"), [({"user": " "}, UnknownUserError), ({"dry_run": "perhaps"}, InputError)]
)
def test_a_bad_context_is_refused(team, context, error):
    with pytest.raises(error):
        team.zs.graph().invoke({"fact": LEASE}, context=context)


def test_an_edited_message_replaces_the_first_and_ids_do_not_clash_across_threads(team, graph):
    def send(day, thread):
        said = HumanMessage(f"I'll send the lease by {day}.", id="1")
        graph.invoke({"messages": [said]}, {"configurable": {"thread_id": thread}})
        return [item.due.day for item in team.zs.items()]

    assert [send(day, "a") for day in ("Tuesday", "Friday", "Tuesday")] == [[17], [20], [17]]
    other = graph.invoke({"messages": [HumanMessage("hello", id="1")]}, {"configurable": {"thread_id": "b"}})
    assert outcomes(other) == ["session_update"]


@pytest.mark.parametrize("pasted", ["", "log line\n" * 2800], ids=["short", "long"])
def test_the_users_turn_is_judged_after_a_hosts_model_has_replied(team, pasted):
    parent = StateGraph(MessagesState).add_node("model", lambda _: {"messages": [AIMessage("Sure.")]})
    parent.add_node("brain", team.zs.graph()).add_edge(START, "model").add_edge("model", "brain")
    parent.compile().invoke({"messages": [("user", pasted + LEASE["text"])]})
    assert [item.who for item in team.zs.items()] == ["Dana"]


@pytest.mark.parametrize("nested", ["graph", "call"])
def test_nested_model_calls_reach_the_hosts_callbacks(make_team, nested):
    class Counter(BaseCallbackHandler):
        calls = 0

        def on_chat_model_start(self, *_, **__):
            self.calls += 1

    def call(state):
        team.zs.say(state["messages"][-1].text)

    model, counter = ScriptedModel(script=lambda _: "Seven."), Counter()
    team = make_team(reader=Literal(), model=model)
    node = team.zs.graph() if nested == "graph" else call
    host = StateGraph(MessagesState).add_node("brain", node).add_edge(START, "brain").compile(InMemorySaver())
    host.invoke({"messages": [("user", "write a haiku about rain")]}, THREAD | {"callbacks": [counter]})
    assert counter.calls == len(model.prompts) > 0


def test_an_answer_from_the_inbox_is_judged_by_the_run_that_waited(team):
    class Nodes(BaseCallbackHandler):
        def on_chain_start(self, *_, name=None, **__):
            ran.append(name)

    ran, card = [], team.zs.say(NOTE).cards[0]
    host = StateGraph(MessagesState).add_node("host", lambda _: team.zs.approve(card.id) and None)
    host.add_edge(START, "host").compile().invoke({"messages": []}, {"callbacks": [Nodes()]})
    assert ran.index("confirm") < ran.index("memory") < ran.index("commit")
    assert (len(team.zs.entries()), team.zs.engine.threads.paused()) == (1, [])


def test_a_replay_of_a_run_that_waits_at_a_breakpoint_starts_from_its_own_step(make_team):
    team = make_team()
    graph = team.zs.graph(InMemorySaver())
    graph.invoke(
        {"messages": [("user", "remind me tomorrow at 9 to call the bank")]},
        THREAD,
        interrupt_before=["commit"],
    )
    waiting = graph.get_state(THREAD).config
    graph.invoke(None, before(graph, "perceive"), context={"dry_run": True}, interrupt_before=["score"])
    assert team.zs.items() == []

    steps = [
        name for step in graph.stream(None, before(graph, "perceive"), stream_mode="updates") for name in step
    ]
    graph.invoke(None, waiting)
    assert "dialogue" in steps and len(team.zs.items()) == 1


CONTEXTS = [{"dry_run": True}, {"user": "7"}, {"tenant": "acme"}]
PRIVATE = {"messages": [("user", "I'll see the doctor on Friday")]}


@pytest.mark.parametrize("context", CONTEXTS)
def test_a_run_that_stops_before_it_begins_keeps_its_context(team, graph, context):
    graph.invoke(PRIVATE, THREAD, context=context, interrupt_before=["supervisor"])
    assert outcomes(graph.invoke(None, THREAD)) == ["create_concern"]
    assert graph.get_state(THREAD).values["started_with"] == context and team.zs.items() == []


@pytest.mark.parametrize("node", [START, "supervisor"])
@pytest.mark.parametrize("context", CONTEXTS)
def test_a_replay_from_the_top_keeps_the_first_runs_context(team, graph, context, node):
    graph.invoke(PRIVATE, THREAD, context=context)
    was = stored(team)
    assert graph.invoke(None, before(graph, node))["verdict"]["dry_run"] and stored(team) == was


@pytest.mark.parametrize("continued", [True, False])
@pytest.mark.parametrize("node", ["perceive", "concern", "review", "finish"])
def test_a_fork_at_the_supervisors_checkpoint_is_judged_and_new_input_is_real(team, graph, node, continued):
    graph.invoke({"fact": LEASE}, THREAD)
    fork = graph.update_state(before(graph, node), {"fact": KEYS})
    if continued:
        verdict = graph.invoke(None, fork)["verdict"]
        assert verdict["dry_run"] and verdict["fact"] not in [fact.id for fact in team.zs.facts()]
    graph.invoke({"fact": LEASE | {"sender": "Ann", "text": "I'll paint the hall."}}, THREAD)
    assert sorted(item.who for item in team.zs.items()) == ["Ann", "Sam"]


def test_a_fork_that_was_never_run_is_not_stored_by_the_next_turn(team, graph):
    graph.invoke({"fact": LEASE}, THREAD)
    graph.update_state(THREAD, {"fact": KEYS})
    graph.invoke({"messages": [("user", "hello")]}, THREAD)
    assert [fact.text for fact in team.zs.facts() if fact.kind == "message"] == [LEASE["text"], "hello"]


@pytest.mark.parametrize(
    "order", ["remind me on Friday at 3pm to water the plants", "the lease is done, close it"]
)
def test_a_replayed_order_meets_the_items_as_they_were(team, graph, order):
    team.zs.run(AddItem("Sign the lease"))
    first = graph.invoke({"messages": [("user", order)]}, THREAD)
    assert outcomes(graph.invoke(None, before(graph, "perceive"))) == outcomes(first) != ["record_only"]


def test_the_reply_to_an_edited_turn_names_what_it_changed(make_team):
    graph = make_team().zs.graph(InMemorySaver(), always_reply=True)
    for hour in (10, 11):
        turn = HumanMessage(f"remind me tomorrow at {hour}am to see the doctor", id="m")
        reply = graph.invoke({"messages": [turn]}, THREAD)["messages"][-1].text
    assert "10:00" in reply and "11:00" in reply


@pytest.mark.parametrize("context", CONTEXTS)
def test_a_message_edited_at_a_breakpoint_keeps_the_runs_context(team, graph, context):
    first, edit = (HumanMessage(f"I'll {deed} on Friday", id="m") for deed in ("pay rent", "feed the cat"))
    graph.invoke({"messages": [first]}, THREAD, context=context, interrupt_before=["review"])
    graph.update_state(THREAD, {"messages": [edit]})
    graph.invoke(None, THREAD)
    assert graph.get_state(THREAD).values["started_with"] == context and team.zs.items() == []


def test_a_replay_on_a_copy_of_the_thread_writes_nothing(team, graph):
    graph.invoke({"messages": [("user", "add a task: order toner")]}, THREAD)
    saver, held = graph.checkpointer, stored(team)
    saver.storage["b"] = saver.storage["a"].copy()
    saver.blobs |= {("b", *key[1:]): blob for key, blob in saver.blobs.items()}
    copy = {"configurable": before(graph, "supervisor")["configurable"] | {"thread_id": "b"}}
    assert graph.invoke(None, copy)["verdict"]["dry_run"] and stored(team) == held


def test_a_replay_does_not_take_back_a_later_edit(team, graph):
    for hour in (9, 11):
        graph.invoke({"messages": [HumanMessage(f"remind me tomorrow at {hour}am to call", id="m")]}, THREAD)
    held = stored(team)
    assert graph.invoke(None, before(graph, "supervisor"))["verdict"]["dry_run"] and stored(team) == held


@pytest.mark.parametrize("left", [{"fact": LEASE}, {"messages": [("user", "I'll pay the rent on Friday")]}])
def test_input_that_was_abandoned_is_not_taken_in_by_the_next_run(team, graph, left):
    graph.invoke(left, THREAD, context={"dry_run": True}, interrupt_before="*")
    graph.invoke({"messages": [("user", "hello")]}, THREAD)
    assert [fact.text for fact in team.zs.facts() if fact.kind == "message"] == ["hello"]


def test_a_bad_fact_fails_only_its_own_run(graph):
    with pytest.raises(InputError):
        graph.invoke({"fact": {"text": "x"}}, THREAD)
    assert graph.invoke({"messages": [("user", "hello")]}, THREAD)["verdict"]


def test_a_new_turn_after_an_edit_does_not_inherit_the_last_run_s_user(team, graph):
    graph.invoke({"messages": [HumanMessage("I'll pay at 9", id="m")]}, THREAD, context={"user": "50"})
    graph.update_state(THREAD, {"messages": [HumanMessage("I'll pay at 10", id="m")]})
    graph.invoke({"messages": [("user", "I'll sign the list")]}, THREAD)
    assert [fact.sender for fact in team.zs.facts() if "list" in fact.text] == ["Dana"]


@pytest.mark.parametrize("text", [LEASE["text"], KEYS["text"]])
def test_a_message_that_was_tried_in_a_dry_run_can_then_be_sent(team, graph, text):
    graph.invoke({"messages": [HumanMessage(LEASE["text"], id="m")]}, THREAD, context={"dry_run": True})
    graph.invoke({"messages": [HumanMessage(text, id="m")]}, THREAD)
    assert [item.said for item in team.zs.items()] == [text]


@pytest.mark.parametrize("context", CONTEXTS)
def test_a_message_added_at_a_breakpoint_keeps_the_runs_context(team, graph, context):
    graph.invoke(
        {"messages": [("user", LEASE["text"])]}, THREAD, context=context, interrupt_before=["review"]
    )
    graph.update_state(THREAD, {"messages": [("user", KEYS["text"])]})
    graph.invoke(None, THREAD)
    assert graph.get_state(THREAD).values["started_with"] == context and team.zs.items() == []


def test_an_answer_is_judged_though_the_message_was_edited_while_it_waited(make_team):
    team = make_team()
    graph = team.zs.graph(InMemorySaver())
    graph.invoke({"messages": [HumanMessage(NOTE, id="m")]}, THREAD)
    graph.update_state(THREAD, {"messages": [HumanMessage(NOTE.replace("Tues", "Wednes"), id="m")]})
    graph.invoke(None, THREAD)
    graph.invoke(Command(resume={"decisions": [{"type": "approve"}]}), THREAD)
    assert [entry.conclusion for entry in team.zs.entries()] == ["we ship on Tuesdays"]
