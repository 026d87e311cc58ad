"""The ranking rules, on graphs too deep to build by talking."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import at
from zhongshu.policy.plans.evidence_graph import EvidenceGraph
from zhongshu.policy.plans.gaps import Survey
from zhongshu.state.gaps import Need, Source, Topic
from zhongshu.state.memory import Entry

NOW = at("03-16 10:00")
COMMON = {"tenant": "t", "source": "f", "zone": "UTC", "created_at": NOW, "updated_at": NOW}


def survey(links, answers, confirmed=()):
    """Each link is two letters, of which the first rests on the second. `answers` are the needed nodes."""
    nodes = {*"".join(links), *answers}
    trust = {node: "confirmed" if node in confirmed else "unverified" for node in nodes}
    records = {node: Entry(id=node, conclusion=node, trust=trust[node], **COMMON) for node in nodes}
    graph = EvidenceGraph({n: 1 if n in confirmed else 0.3 for n in nodes}, [(*link, True) for link in links])
    topics = [
        Topic(id=n, requirement=n, demand=1, needed_at=NOW, sources=(Source(id=n, sure=True),), **COMMON)
        for n in answers
    ]
    return Survey(topics, records, graph, NOW)


def queue(surveyed, blocking="SOFT"):
    step = dict.fromkeys(("objective", "objective_title", "step", "step_title", "item"), "x") | COMMON
    return surveyed.queue(
        Need(id=t, topic=t, requirement=t, blocking=blocking, fresh_days=9, **step) for t in surveyed.topics
    )


@pytest.mark.parametrize(("blocking", "fragile"), [("SOFT", {"d"}), ("HARD", {"b", "c", "d"})])
def test_a_long_chain_is_fragile_and_a_hard_need_takes_no_chain(blocking, fragile):
    gaps = queue(survey(["ba", "cb", "dc"], "abcd", confirmed="a"), blocking)
    assert {gap.id for gap in gaps} == fragile
    assert {gap.gap_type for gap in gaps} == {"fragile"}


def test_what_others_rest_on_comes_first_and_confirming_it_repairs_them():
    links = ["ba", "ca"]
    first, *rest = queue(survey(links, "zbca"))
    assert first.id == "a" and first.leverage > max(gap.leverage for gap in rest)
    assert [gap.id for gap in queue(survey(links, "zbca", confirmed="a"))] == ["z"]


def test_a_single_point_is_one_with_no_way_round_it():
    surveyed = survey(["bh", "ch", "hx", "hy", "dh", "dy"], "bcd")
    assert {gap.id: gap.weak_point for gap in queue(surveyed)} == {"b": "h", "c": "h", "d": None}
    (worst,) = surveyed.single_points(1)
    assert (worst.id, set(worst.requirements)) == ("h", {"b", "c"})


@given(st.lists(st.text("abcdef", min_size=2, max_size=2), max_size=12), st.sampled_from("abcdef"))
def test_confirming_never_lowers_confidence_even_in_a_cycle(links, node):
    before, after = (survey(links, "abcdef", confirmed) for confirmed in ("", node))
    assert all(after.standings[n].confidence >= before.standings[n].confidence for n in "abcdef")
    assert all(0 < gap.leverage <= 1 and gap.priority > 0 for gap in queue(before))
