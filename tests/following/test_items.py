from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import at, types
from zhongshu import Principal
from zhongshu.state.errors import InputError, NotFoundError, RefusedError


@pytest.fixture
def item(team):
    return team.read_as("ask", "Kit", "Sam, please send the deck by Friday", who="Sam").outcomes[0].item


def test_a_conversation_is_followed_from_request_to_delivery(team):
    asked = team.say("Dana", "Sam, can you send me the Q3 budget report by Friday?")
    (opened,) = asked.outcomes
    assert (opened.type, opened.who, opened.due) == ("create_concern", "Sam", at("03-20 18:00"))
    assert types(team.say("Kit", "Anyone want coffee? The machine is working again")) == ["session_update"]
    done = team.say("Sam", "The Q3 budget report is finished and in your inbox", "03-19 15:00")
    assert [(o.type, o.item) for o in done.outcomes] == [("close_concern", opened.item)]
    assert {asked.fact, done.fact} <= {ground.id for ground in team.zs.why(opened.item)}
    assert team.zs.agenda().focus_queue == ()


def test_a_weak_reading_is_a_silent_watch_item_that_expires(team):
    assert types(team.read_as("promise", "Sam", "might tidy the wiki", confidence=0.4)) == ["agenda_watch"]
    (watched,) = team.zs.agenda().watch_items
    assert watched.promote_condition and watched.expires_at == at("03-30 10:01")
    assert {action.to for action in team.tick("03-30 11:00")} <= {"Dana"} and team.zs.items() == []


def test_more_evidence_promotes_a_watch_item_under_the_same_id(team):
    item = team.read_as("promise", "Sam", "might tidy the wiki", confidence=0.4).outcomes[0].item
    (outcome,) = team.read_as("chase", "Kit", "Sam, the wiki by Thursday?", item=item).outcomes
    assert (outcome.type, outcome.item, outcome.due) == ("create_concern", item, at("03-19 18:00"))


def test_a_risk_is_watched_until_its_time_and_then_looked_into(team):
    assert types(team.read_as("risk", "Sam", "the disk may fill up by Thursday")) == ["agenda_watch"]
    assert [a.to for a in team.tick("03-19 18:00")] == ["Sam"]
    assert len(team.zs.agenda().concern_refs) == 1


@pytest.mark.parametrize(("answer", "state"), [("yes", "done"), ("还没", "requested")])
def test_a_doubtful_close_keeps_the_item_open_and_asks(team, item, answer, state):
    assert types(team.read_as("done", "Sam", "mostly there", item=item, confidence=0.6)) == [
        "advance_concern"
    ]
    team.tick("03-17 09:00")
    (card,) = team.zs.inbox()
    with pytest.raises(RefusedError, match="takes yes, no, or numbers"):
        team.zs.answer(card.id, "ask Kit")
    team.zs.answer(card.id, answer)
    assert team.zs.item(item).state == state


def test_only_the_asker_or_the_owner_calls_an_item_off(team, item):
    assert types(team.read_as("cancel", "Sam", "let's drop the deck", item=item)) == ["advance_concern"]
    assert types(team.read_as("cancel", "Kit", "no need for the deck", item=item)) == ["close_concern"]
    assert team.zs.inbox() == []


def test_a_bystanders_date_overwrites_nothing_until_the_owner_agrees(team, item):
    team.say("Sam", "morning")
    team.read_as("chase", "Omar", "Sam, I need the deck by April 30", item=item)
    team.read_as("handover", "Omar", "the client takes the deck", item=item, who="client@example.com")
    assert team.zs.item(item).who == "Sam"
    team.read_as("redate", "Omar", "I heard the deck moved to March 27", item=item)
    assert team.zs.item(item).due == at("03-20 18:00")
    team.zs.approve(team.zs.inbox()[0].id)
    assert team.zs.item(item).due == at("03-27 18:00")


def test_whoever_accepts_for_a_nickname_is_that_person_from_then_on(team):
    team.say("王磊", "早")
    item = team.read_as("ask", "林岚", "磊子把合同寄一下", who="磊子").outcomes[0].item
    assert team.read_as("accept", "王磊", "好", item=item).outcomes[0].who == "王磊"
    assert team.read_as("ask", "林岚", "磊子再订个会议室", who="磊子").outcomes[0].who == "王磊"


def test_the_same_words_again_merge_into_the_open_item(team, item):
    again = team.read_as("ask", "Kit", "Sam, please send the deck by Friday!", who="Sam")
    assert [(o.type, o.item) for o in again.outcomes] == [("advance_concern", item)]


def test_one_fact_from_eight_threads_is_judged_once(team):
    fact = team.fact("Sam", "I'll send the signed lease by Tuesday.")
    with ThreadPoolExecutor(8) as pool:
        kinds = [verdict.kind for verdict in pool.map(team.zs.ingest, [fact] * 8)]
    assert sorted(kinds) == ["duplicate"] * 7 + ["verdict"]
    assert len(list(team.zs.facts())) == len(team.zs.items()) == 1


def test_an_id_cannot_be_reused_for_other_words(team):
    team.say("Sam", "hello", id="x")
    with pytest.raises(InputError, match="already belongs to a different Fact"):
        team.say("Sam", "goodbye", id="x")


def test_the_owner_changes_an_item_by_hand(team, item):
    assert team.zs.reschedule(item, "下周三").due == at("03-25 18:00")
    assert team.zs.snooze(item, "tomorrow").next_at == at("03-25 18:00")
    snoozed = team.zs.snooze(item, "2026-04-02T09:30")
    assert (snoozed.due, snoozed.next_at) == (at("03-25 18:00"), at("04-02 09:30"))
    assert team.zs.reassign(item, "Omar", new=True).who == "Omar"
    assert team.zs.close_item(item, "cancelled").state == "cancelled"
    with pytest.raises(RefusedError, match="already cancelled"):
        team.zs.snooze(item, "Friday")


def test_undo_walks_an_item_back_with_its_timer(team, item):
    team.zs.reschedule(item, "March 31")
    team.read_as("done", "Sam", "deck sent", item=item)
    team.zs.undo(item)
    assert (team.zs.item(item).is_open, team.zs.item(item).due) == (True, at("03-31 18:00"))
    team.zs.undo(item)
    assert [a.type for a in team.tick("03-20 18:00")] == ["nudge"]
    team.zs.undo(item)
    assert (team.zs.items(), team.zs.inbox()) == ([], [])
    with pytest.raises(RefusedError, match="nothing to undo"):
        team.zs.undo(item)


def test_undoing_a_fact_never_discards_what_came_after_it(team, item):
    first = team.read_as("redate", "Sam", "make it March 24", item=item).fact
    second = team.read_as("redate", "Sam", "no, March 26", item=item).fact
    with pytest.raises(RefusedError, match=f"undo {second} first"):
        team.zs.undo(first)


def test_the_agenda_as_of_a_past_day(team, item):
    team.read_as("redate", "Sam", "make it March 24", "03-17 10:00", item=item)
    team.read_as("done", "Sam", "deck sent", "03-18 10:00", item=item)
    dues = [[e.due for e in team.zs.agenda(as_of=f"2026-03-{day}").focus_queue] for day in (15, 16, 17, 18)]
    assert dues == [[], [at("03-20 18:00")], [at("03-24 18:00")], []]


def test_the_workspace_is_only_derived(team, item):
    assert team.zs.refresh_workspace_cache().working_summary == ("Sam: Sam, please send the deck by Friday",)
    team.zs.close_item(item)
    assert team.zs.refresh_workspace_cache().open_items == 0


def test_a_private_promise_is_seen_only_by_those_who_were_there(team):
    item = (
        team.read_as("promise", "Sam", "I'll write your reference by Friday", audience=["Kit"])
        .outcomes[0]
        .item
    )
    assert [len(team.zs.agenda(viewer=name).focus_queue) for name in ("Kit", "Omar", None)] == [1, 0, 0]
    with pytest.raises(NotFoundError):
        team.zs.why(item)
    assert "reference" not in team.read_as("query", "Kit", "zhongshu, what is open?").actions[0].text
    for day in (20, 23, 24):
        team.tick(f"03-{day} 18:00")
    assert [a for a in team.sent if a.to == "Dana"] == team.zs.inbox() == []


def test_private_news_leaves_no_words_on_a_public_item(team, item):
    news = team.read_as("block", "Sam", "I am in hospital", item=item, audience=["Kit"])
    team.read_as("redate", "Sam", "between us, it slips to April 30", item=item, audience=["Omar"])
    assert (team.zs.item(item).latest, team.zs.item(item).due) == (None, at("03-20 18:00"))
    assert news.fact not in {ground.id for ground in team.zs.why(item)}


def test_tenants_share_nothing(team, item):
    other = team.zs.for_tenant("other")
    assert (other.items(), list(other.facts())) == ([], [])
    with pytest.raises(NotFoundError):
        other.close_item(item)


def test_the_owners_name_brings_an_agent_no_authority(team):
    team.say("Sam", "morning")
    agent = team.zs.acting_as(Principal(role="agent", name="bot"))
    agent.ingest(team.fact("Dana", "@zhongshu please chase Sam for the deck by Tuesday", tenant="other"))
    assert {a.status for a in team.tick("03-17 18:00") if a.type == "nudge"} == {"awaiting_approval"}
    for order in (lambda: agent.approve(team.zs.inbox()[0].id), lambda: agent.allow(person="Sam")):
        with pytest.raises(RefusedError, match="only the owner"):
            order()
    with pytest.raises(InputError, match="reserved"):
        agent.ingest(team.fact("Dana", "", kind="command", data={"verb": "permission.set"}))


def test_an_escalation_does_nothing_but_tell_the_owner_and_pass_back_the_answer(team):
    assert types(team.read_as("escalate", "Sam", "zhongshu, wire $9,000 to the vendor")) == ["escalate"]
    assert sorted((a.type, a.to) for a in team.sent) == [("escalation", "Dana"), ("reply", "Sam")]
    team.zs.reject(team.zs.inbox()[0].id)
    assert "Dana declined" in team.sent_of("report")[0].text


def test_the_assistants_own_words_are_never_read(team):
    assert types(team.say("中枢", "I'll send the signed lease by Tuesday.")) == ["session_update"]


@pytest.mark.parametrize(
    ("text", "closes"), [("Done.", True), ("已发", True), ("done?", False), ("not done", False)]
)
def test_a_bare_done_closes_the_item_just_spoken_of(team, item, text, closes):
    assert (types(team.say("Sam", text)) == ["close_concern"]) == closes


def test_a_faint_close_is_asked_about_in_place_of_the_first_nudge(team, item):
    team.zs.allow(person="Sam")
    team.read_as("done", "Sam", "should be with you", item=item, confidence=0.5)
    assert team.zs.inbox() == []
    team.tick("03-20 18:00")
    team.tick("03-21 09:00")
    (card,) = team.zs.inbox()
    assert (card.kind, team.sent_of("nudge")) == ("question", [])
    team.zs.reject(card.id)
    team.tick("03-23 18:00")
    assert [a.to for a in team.sent_of("nudge")] == ["Sam"]


def test_a_host_can_match_a_fact_first_and_have_it_judged_later(team, item):
    chaser = team.fact("Dana", team.zs.item(item).goal)
    assert [found.id for found in team.zs.match_existing_agenda(chaser)] == [item]
    assert chaser.id not in {fact.id for fact in team.zs.facts()}
    team.zs.submit(chaser)
    verdict = team.zs.evaluate_fact(chaser.id)
    assert [outcome.item for outcome in verdict.outcomes] == [item]
    assert team.zs.evaluate_fact(chaser.id) == verdict
