from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support import types
from zhongshu import Principal
from zhongshu.state.errors import InputError, NotFoundError, RefusedError

TUESDAY, THURSDAY = "We release on Tuesdays", "We release on Thursdays"


def test_a_decision_through_its_four_states_on_the_command_line(cli):
    [entry] = cli.json("memory", "add", "The bank's API is down every Monday")
    [first] = cli.json("decision", "propose", "Settlement runs on Tuesdays", "--basis", entry["id"])
    assert (first["state"], first["superseded_by"], first["author"]) == ("proposed", None, "Dana")
    assert [(c["id"], c["kind"]) for c in cli.json("inbox")] == [(first["approval"], "decision")]
    cli("approve", first["approval"])
    assert first["id"] in [ground["id"] for ground in cli.json("impact", entry["id"])]
    assert entry["id"] in [ground["id"] for ground in cli.json("why", first["id"])]

    [amendment] = cli.json("decision", "amend", first["id"], "Refunds go out daily")
    [shown] = cli.json("decision", "show", first["id"])
    assert (shown["state"], shown["approval"], shown["amendments"]) == ("active", None, [])
    cli("approve", amendment["approval"])
    assert cli.json("decision", "show", first["id"])[0]["state"] == "amended"
    assert "Refunds go out daily" in cli("decision", "show", first["id"]).stdout

    [heir] = cli.json(
        "decision", "supersede", first["id"], "We settle in real time", "--reason", "a new bank"
    )
    cli("approve", heir["approval"])
    [old] = cli.json("decision", "show", first["id"])
    assert (old["state"], old["superseded_by"], old["superseded_because"]) == (
        "superseded",
        heir["id"],
        "a new bank",
    )
    assert [d["id"] for d in cli.json("decision", "list")] == [heir["id"]]
    assert heir["id"] in cli("decision", "amend", first["id"], "Too late", code=1).stderr


def test_chat_proposes_and_a_repeat_joins_the_same_card(team, zs):
    first = team.read_as("decide", "Sam", TUESDAY, channel="pay")
    again = team.read_as("decide", "Ana", "We release on Tuesdays.", channel="ops")
    assert types(first) == types(again) == ["propose_decision"]
    [card] = [card for card in zs.inbox() if card.kind == "decision"]
    assert card.show_at > team.now
    assert zs.binding() == []
    zs.approve(card.id)
    [decision] = zs.binding("pay")
    assert (decision.author, decision.scope) == ("Sam", "pay")
    assert {first.fact, again.fact} <= {ground.id for ground in zs.why(decision.id)}


def test_a_repeat_is_told_so(zs, decide):
    held = decide(TUESDAY, scope="pay")
    repeat = zs.propose_decision("we release on tuesdays.", scope="pay/api")
    assert (repeat.id, repeat.repeated, zs.inbox()) == (held, True, [])
    assert held in repeat.notice
    assert not zs.propose_decision(TUESDAY, scope="search").repeated


def test_a_contradiction_replaces_nothing_until_it_is_approved(team, zs, decide):
    held = decide(TUESDAY, scope="pay")
    assert zs.propose_decision(THURSDAY, scope="search").conflicts == ()
    verdict = team.read_as("decide", "Sam", THURSDAY + " now", channel="pay")
    assert types(verdict) == ["propose_decision"]
    rival = zs.propose_decision("We release on Fridays", scope="pay")
    assert held in rival.conflicts
    assert held in rival.notice
    assert [d.id for d in zs.binding("pay")] == [held]
    zs.approve(rival.approval)
    assert [d.id for d in zs.binding("pay")] == [rival.id]
    assert zs.decision(held).superseded_by == rival.id


def test_the_owner_may_keep_both(zs, decide):
    held, rival = decide(TUESDAY), zs.propose_decision(THURSDAY)
    zs.answer(rival.approval, "both")
    assert {d.id for d in zs.binding()} == {held, rival.id}


def test_an_edit_cannot_slip_in_a_contradiction(zs, decide):
    decide(TUESDAY)
    other = zs.propose_decision("Invoices are kept in S3")
    with pytest.raises(RefusedError, match="contradict"):
        zs.approve(other.approval, text=THURSDAY)
    zs.approve(other.approval, text="Invoices are archived in Glacier")
    assert zs.decision(other.id).statement == "Invoices are archived in Glacier"


@pytest.mark.parametrize("texts", [(TUESDAY, THURSDAY), (TUESDAY, TUESDAY)])
def test_of_two_racing_agents_one_wins(make_team, texts):
    teams = [make_team(), make_team()]
    for team in teams:
        team.zs.remember(f"The encoder is loaded {id(team)}")
    start = Barrier(2)

    def race(number):
        agent = teams[number].zs.acting_as(Principal(role="agent", name=f"agent{number}"))
        start.wait()
        try:
            return not agent.propose_decision(texts[number], scope="pay").repeated
        except RefusedError:
            return False

    with ThreadPoolExecutor(2) as pool:
        won = list(pool.map(race, (0, 1)))
    [decision] = teams[0].zs.decisions()
    assert sorted(won) == [False, True]
    assert decision.author == f"agent{won.index(True)}"


def test_a_decision_has_one_successor(zs, decide, acting):
    held = decide("Billing runs on PostgreSQL")
    first = acting("agent", "one").supersede_decision(held, "We buy a hosted ledger")
    with pytest.raises(RefusedError, match="proposed first"):
        acting("agent", "two").supersede_decision(held, "Finance takes over the books")
    second, amendment = (
        zs.supersede_decision(held, "Finance takes over"),
        zs.amend_decision(held, "With a replica"),
    )
    zs.approve(first.approval)
    for stale in (second, amendment):
        with pytest.raises(RefusedError, match=first.id):
            zs.approve(stale.approval)
    assert [d.id for d in zs.binding()] == [first.id]


def test_a_rejected_or_ignored_proposal_ends_and_can_be_made_again(team, zs):
    rejected = zs.propose_decision(TUESDAY)
    zs.reject(rejected.approval)
    ignored = zs.propose_decision(TUESDAY)
    team.tick("04-20 10:00")
    assert [zs.decision(d.id).state for d in (rejected, ignored)] == ["rejected", "withdrawn"]
    assert not zs.propose_decision(TUESDAY).repeated


def test_a_decision_is_as_private_as_its_basis(team, zs, decide, acting):
    secret = team.read_as("state", "Sam", "I am moving to the search team", audience=["Dana"]).fact
    private = decide("Ana takes over billing", basis=[secret])
    agent = acting("agent", "bot")
    assert agent.binding() == zs.binding(viewer="Lee") == []
    assert "Ana takes over" not in str([*agent.facts(), agent.decision_graph(), agent.decision_records()])
    for attempt in (lambda: agent.decision(private), lambda: agent.propose_decision("Hm", basis=[secret])):
        with pytest.raises(NotFoundError):
            attempt()
    assert agent.propose_decision("Ana takes over billing").id != private


@pytest.mark.parametrize("options", [{"text": " "}, {"text": "x" * 2001}, {"text": "x", "scope": "s" * 201}])
def test_bad_input_is_refused(zs, options):
    with pytest.raises(InputError):
        zs.propose_decision(**options)


@pytest.mark.parametrize(
    ("text", "proposed"),
    [
        ("我们决定后端统一用 PostgreSQL", True),
        ("We've decided to use Kafka for all events going forward", True),
        ("Decision: invoices go out as PDF", True),
        ("我们决定去吃火锅", False),
        ("We decided to all leave early today", False),
        ("我们决定统一用 PostgreSQL 了吗？", False),
    ],
)
def test_a_declared_decision_is_proposed_however_it_was_read(team, text, proposed):
    team.zs.apply_agenda_decision(team.fact("Sam", text), [])
    cards = [(card.kind, card.text) for card in team.zs.inbox()]
    assert cards == [("decision", text.removeprefix("Decision: "))] * proposed


@pytest.mark.parametrize("text", ["Decision: we never deploy without a review", "决定：所有接口统一走网关"])
def test_a_declared_decision_goes_to_the_ledger_even_when_read_as_a_note(team, text):
    team.read_as("note", "Dana", text, direct=True)
    assert [card.kind for card in team.zs.inbox()] == ["decision"]


def test_with_no_model_a_question_is_answered_from_the_decisions_that_its_hearers_may_see(team):
    team.zs.approve(team.zs.propose_decision("We never deploy without a review").approval)
    team.read_as("decide", "Dana", "Decision: only Omar may deploy at night", audience=["Dana"])
    team.zs.approve(team.zs.inbox()[0].id)
    team.read_as("lookup", "Sam", "@zhongshu what did we decide about deploys?")
    assert team.sent_of("reply")[-1].text.splitlines()[1:] == ["· We never deploy without a review"]


def test_exporting_an_empty_ledger_says_so(cli):
    assert "nothing to export" in cli("decision", "export", "records").stderr
