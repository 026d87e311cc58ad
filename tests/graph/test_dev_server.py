"""The graph under the real `langgraph dev`, driven through langgraph-sdk."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from tests.servers import free_port, running

ROOT = Path(__file__).parents[2]


@pytest.fixture
def client(tmp_path, monkeypatch):
    """As in a fresh clone: no .env, no owner and no database."""
    monkeypatch.delenv("ZHONGSHU_DB")
    shutil.copy(ROOT / "langgraph.json", tmp_path)
    port = free_port()
    command = [
        Path(sys.executable).with_name("langgraph"),
        "dev",
        "--no-browser",
        "--no-reload",
        "--port",
        str(port),
    ]
    offline = {
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
    }
    with running(command, f"http://127.0.0.1:{port}/ok", tmp_path / "dev.log", env=os.environ | offline):
        yield get_sync_client(url=f"http://127.0.0.1:{port}")


def test_it_draws_chats_interrupts_and_resumes(client, make_team, tmp_path):
    team = make_team(db=tmp_path / ".langgraph_api/studio.db")
    (assistant,) = client.assistants.search(graph_id="zhongshu")
    schemas = client.assistants.get_schemas(assistant["assistant_id"])
    assert set(schemas["input_schema"]["properties"]) == {"fact", "messages"}
    assert schemas["input_schema"]["$defs"]["Fact"]["properties"]["sender"]["description"]
    assert "messages" in schemas["state_schema"]["properties"]
    edges = client.assistants.get_graph("zhongshu")["edges"]
    assert ("supervisor", "confirm") in {(edge["source"], edge["target"]) for edge in edges}

    thread = client.threads.create()["thread_id"]
    said = {"messages": [{"role": "user", "content": "remember this: we ship on Tuesdays"}]}
    events = list(client.runs.stream(thread, "zhongshu", input=said, stream_mode=["values", "updates"]))
    assert "error" not in {event.event for event in events}
    (paused,) = client.threads.get_state(thread)["interrupts"]
    assert (paused["value"]["action_requests"][0]["name"], team.zs.entries()) == ("memory", [])
    result = client.runs.wait(thread, "zhongshu", command={"resume": {"decisions": [{"type": "approve"}]}})
    assert result["messages"][-1]["type"] == "ai"
    assert [entry.conclusion for entry in team.zs.entries()] == ["we ship on Tuesdays"]

    idle = {"fact": {}, "messages": [{"role": "user", "content": " "}]}
    assert (
        "nothing here to follow up"
        in client.runs.wait(thread, "zhongshu", input=idle)["messages"][-1]["content"]
    )
    (example,) = schemas["input_schema"]["properties"]["fact"]["examples"]
    result = client.runs.wait(thread, "zhongshu", input={"fact": example})
    assert result["verdict"]["outcomes"][0]["who"] == "Sam"
