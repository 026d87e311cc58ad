"""A source may say who spoke. It gains nothing private of theirs by that."""

import pytest

from tests.dialogue.marked import Talk
from zhongshu import Principal
from zhongshu.state.errors import RefusedError

PRIVATE = {"audience": ["Li"], "direct": True, "channel": "dm"}


@pytest.fixture
def source(team):
    team.read_as("promise", "Li", "I'll send the axolotl letter by Friday", id="own", **PRIVATE)
    team.read_as("promise", "Li", "I'll send the roadmap by Friday")
    return team.zs.acting_as(Principal(role="source", name="relay"))


def test_it_is_answered_with_what_all_may_see_and_orders_nothing(team, source, monkeypatch):
    talk, held = Talk(team, monkeypatch), team.zs.items(viewer="Li")
    for marked in (
        "<q_open>what is still open?",
        "<close>close {ref|the axolotl one}",
        "<close>close {ref|the roadmap}",
    ):
        source.submit(team.fact("Li", talk.mark(marked), **PRIVATE))
        team.tick()
    replies = "\n".join(action.text for action in team.sent_of("reply"))
    assert "roadmap" in replies and "axolotl letter" not in replies
    assert [team.zs.item(item.id, viewer="Li") for item in held] == held


def test_its_news_reaches_only_the_private_items_that_it_brought(team, source):
    source.submit(team.fact("Li", "I'll send the lease by Friday", id="its", **PRIVATE))
    team.tick()
    for origin, what in (("own", "the axolotl letter"), ("its", "the lease")):
        source.submit(team.fact("Li", f"done, I sent {what}", reply_to=origin, **PRIVATE))
        team.tick()
    versions = {item.source: item.version for item in team.zs.items(viewer="Li", closed_too=True)}
    assert versions["own"] == 1 < versions["its"]


def test_it_gives_no_account_the_name_of_someone_with_private_records(team, source):
    for name in ("Li", "Noor"):
        source.submit(team.fact(name, "morning all", sender_id=f"slack:U{name}"))
    team.tick()
    linked = {person.name: person.sender_id for person in team.zs.people()}
    assert (linked["Li"], linked["Noor"]) == (None, "slack:UNoor")


def test_it_recalls_only_what_it_brought(team, source):
    assert source.retract(source.submit(team.fact("Li", "morning all")).id)
    with pytest.raises(RefusedError):
        source.retract("own")
