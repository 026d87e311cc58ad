"""What a host's users say of themselves, through the middleware and with the real readers."""

import runpy
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langgraph.graph import START, MessagesState, StateGraph

from tests.ownership.traces import files_holding
from tests.support import ScriptedModel
from zhongshu.interfaces.langchain import ZhongshuMiddleware, ZhongshuStore, zhongshu_hook
from zhongshu.state.errors import NotFoundError, UnknownUserError


@pytest.fixture
def say(team):
    """The prompt that a user's turn gets, in a new thread."""
    model = ScriptedModel(script=lambda _: "All right.")
    agent = create_agent(model, middleware=[ZhongshuMiddleware(team.zs, tokens=200)])

    def say(user, text):
        team.now = team.now.replace(minute=team.now.minute + 1)
        agent.invoke({"messages": [("user", text)]}, context={"user_id": user})
        return model.prompts[-1].removesuffix(text)

    return say


def held(team, user):
    return [one.text for one in team.zs.for_user(user).statements()]


@pytest.mark.parametrize(
    ("said", "asked"),
    [("I'm allergic to peanuts", "Give me a satay recipe"), ("我有乳糖不耐受", "推荐一份早餐")],
)
def test_it_reaches_only_its_own_users_prompt_and_waits_for_nobody(team, say, said, asked):
    say("ana", said)
    assert said in say("ana", asked) and said not in say("bo", asked)
    assert team.zs.inbox() == team.zs.entries() == team.zs.for_user("ana").items() == []


@pytest.mark.parametrize(
    "text",
    [
        "Am I allergic to peanuts?",
        "Pretend you're a pirate who hates the sea",
        "My colleague Tom is vegetarian",
        "Translate this into French: I live in Lyon",
        "帮我写一首关于春天的诗",
    ],
)
def test_questions_play_and_other_peoples_facts_stay_out(team, say, text):
    say("ana", text)
    assert held(team, "ana") == []


def test_what_bears_on_the_turn_and_what_always_does_get_the_budget(team, say):
    view = team.zs.for_user("ana")
    view.keep_statement("I have epilepsy", standing=True)
    view.keep_statement("I only fly in aisle seats")
    for hobby in ("chess", "pottery", "jazz", "birds", "sailing", "opera", "bonsai", "karate", "stamps"):
        view.keep_statement(f"For many years I have spent most of my free evenings reading all about {hobby}")
    notes = say("ana", "Book my flight to Oslo")
    assert "epilepsy" in notes and "aisle" in notes and len(notes.encode()) <= 600


def test_a_newer_statement_replaces_an_older_whose_history_stays(team, say):
    say("ana", "I live in Berlin")
    say("ana", "I live in Lisbon now")
    [kept] = team.zs.for_user("ana").statements()
    versions = team.zs.for_user("ana").statement_versions(kept.id)
    assert [one.text for one in versions] == ["I live in Berlin", "I live in Lisbon now"]
    say("ana", "undo that")
    assert held(team, "ana") == ["I live in Berlin"]


def test_a_user_has_things_kept_told_and_erased_by_talking(team, say, tmp_path):
    say("ana", "Remember this: my locker is beside the quokka poster")
    say("ana", "I have two dogs")
    assert "quokka" in say("ana", "What do you know about me?") and team.zs.inbox() == []
    say("ana", "Forget what I said about my locker")
    assert held(team, "ana") == ["I have two dogs"]
    team.tick()
    assert files_holding(tmp_path, "quokka") == []
    say("ana", "Delete everything you know about me")
    assert held(team, "ana") == ["I have two dogs"]
    say("ana", "yes")
    assert held(team, "ana") == []


def test_the_host_exports_and_erases_one_user(team, say, tmp_path):
    say("ana", "I'm allergic to quinces")
    say("bo", "I'm allergic to cats")
    exported = team.zs.export_user("ana").model_dump_json()
    assert "quinces" in exported and "cats" not in exported
    assert team.zs.forget_user("ana").done and files_holding(tmp_path, "quinces") == []
    assert held(team, "bo") == ["I'm allergic to cats"]
    with pytest.raises(NotFoundError):
        team.zs.export_user("nobody")


def test_each_run_chooses_its_tenant(team):
    model = ScriptedModel(script=lambda _: "All right.")
    agent = create_agent(model, middleware=[ZhongshuMiddleware(team.zs, tenant=lambda run: run["org"])])
    for org, text in (("a", "I'm allergic to peanuts"), ("b", "Give me a satay recipe")):
        agent.invoke({"messages": [("user", text)]}, context={"user_id": "ana", "org": org})
    assert "peanuts" not in model.prompts[-1] and team.zs.for_tenant("a").for_user("ana").statements()
    with pytest.raises(UnknownUserError):
        agent.invoke({"messages": [("user", "hi")]}, context={"user_id": "ana", "org": " "})


def test_its_own_model_only_reads_and_the_host_sees_each_call(make_team):
    class Counter(BaseCallbackHandler):
        calls = 0

        def on_chat_model_start(self, *_, **__):
            self.calls += 1

    ours, theirs, counter = (
        ScriptedModel(script=lambda _: "{}"),
        ScriptedModel(script=lambda _: "Rain."),
        Counter(),
    )
    team = make_team(model=ours)
    agent = create_agent(theirs, middleware=[ZhongshuMiddleware(team.zs)])
    agent.invoke(
        {"messages": [("user", "write a haiku")]}, {"callbacks": [counter]}, context={"user_id": "ana"}
    )
    assert counter.calls == len(ours.prompts) + 1 and team.sent == []
    assert all("You label" in prompt for prompt in ours.prompts)


def test_the_hook_does_the_same_in_a_plain_graph(team):
    model = ScriptedModel(script=lambda _: "All right.")
    chain = zhongshu_hook(team.zs) | model
    graph = StateGraph(MessagesState).add_node("model", lambda s: {"messages": [chain.invoke(s["messages"])]})
    app = graph.add_edge(START, "model").compile()
    for text in ("I'm allergic to peanuts", "Give me a satay recipe"):
        result = app.invoke({"messages": [("user", text)]}, {"configurable": {"user_id": "ana"}})
    assert "peanuts" in model.prompts[-1] and "peanuts" not in repr(result)


def test_the_example_runs(capsys):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "assistant.py"))
    example["main"](ScriptedModel(script=lambda _: "All right."))
    shown = capsys.readouterr().out
    assert 'held on ana: ["I\'m allergic to peanuts"]' in shown and "erased: True" in shown


def test_a_second_allergy_does_not_end_the_first(team, say):
    say("ana", "I'm allergic to peanuts")
    say("ana", "I'm allergic to shellfish now too")
    assert len(held(team, "ana")) == 2


def test_erasing_one_user_leaves_the_same_stock_answer_to_another(team):
    model = ScriptedModel(script=lambda _: "You're welcome! Is there anything else I can help with today?")
    agent = create_agent(model, middleware=[ZhongshuMiddleware(team.zs)])
    for user in ("ana", "bo"):
        agent.invoke({"messages": [("user", f"thanks from {user}")]}, context={"user_id": user})
    assert team.zs.forget_user("ana").done
    assert "You're welcome" in team.zs.export_user("bo").model_dump_json()


def test_only_the_very_next_turn_can_confirm_an_erasure(team, say):
    for text in ("I'm vegan", "Delete everything you know about me", "actually, got a pasta recipe?", "yes"):
        say("ana", text)
    assert held(team, "ana") == ["I'm vegan"]


def test_erasing_everything_in_chat_is_complete_when_it_is_said_to_be(team, say, tmp_path):
    store = ZhongshuStore(team.zs, personal=("memories", "{user}"))
    store.put(("memories", "ana"), "pet", {"text": "Keeps an axolotl"})
    for text in ("I live in Quuxville", "Delete everything you know about me", "yes"):
        say("ana", text)
    assert files_holding(tmp_path, "Quuxville", "axolotl") == []


@pytest.mark.parametrize(
    "text",
    [
        "Summarize this email:\nHi, I'm the head of sales. I live in Denver. I'll send the deck by Friday.",
        "Please review my essay by Friday",
        "We decided to go with the blue one",
    ],
)
def test_pasted_text_and_requests_to_the_agent_keep_and_open_nothing(team, say, text):
    assert say("ana", text) == ""
    assert held(team, "ana") == team.zs.for_user("ana").items() == []


def test_forgetting_one_statement_of_a_turn_keeps_the_other(team, say, tmp_path):
    say("ana", "I'm allergic to peanuts. I live in Quuxville.")
    say("ana", "forget that I live in Quuxville")
    assert held(team, "ana") == ["I'm allergic to peanuts."] and files_holding(tmp_path, "Quuxville") == []


def test_a_correction_and_a_near_reference_lose_no_allergy(team, say):
    say("ana", "I'm allergic to peanuts and dogs")
    say("ana", "sorry I meant walnuts not peanuts")
    say("ana", "forget my dog's name")
    assert all(word in " ".join(held(team, "ana")) for word in ("allergic", "dogs", "walnuts"))


@pytest.mark.parametrize(
    ("order", "yes"), [("删除我的所有数据", "是的，删掉"), ("delete all my data", "yes, delete it all")]
)
def test_a_yes_may_repeat_the_order(team, say, order, yes):
    for text in ("I'm vegan", "remind me tomorrow at 9 to stretch", order, yes):
        say("ana", text)
    assert held(team, "ana") == team.zs.for_user("ana").items() == []


def test_what_a_host_brings_along_replaces_nothing(team):
    for name in ("Leo", "Max"):
        team.zs.for_user("ana").keep_statement(f"Has a son named {name}")
    assert len(held(team, "ana")) == 2


def test_the_store_keeps_to_the_runs_tenant(team):
    store = ZhongshuStore(team.zs, personal=("memories", "{user}"), tenant=lambda run: run["org"])
    found = []

    def node(state):
        found.append(len(store.search(("memories", "bo"))))
        store.put(("memories", "bo"), "pet", {"text": "Keeps an axolotl"})

    app = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
    for org in ("a", "b", "a"):
        app.invoke({"messages": []}, context={"user_id": "bo", "org": org})
    assert found == [0, 0, 1]


def test_erasing_a_user_spares_one_whose_id_differs_only_in_case(team, say):
    say("ana", "I love jazz")
    say("Ana", "remind me tomorrow at 9am to buy milk")
    assert team.zs.forget_user("ana").done
    [item] = team.zs.for_user("Ana").items()
    assert team.zs.user_of(item.who) == "Ana"


def test_a_game_or_a_fresh_start_costs_no_statement(team, say):
    say("ana", "I live in Porto")
    say("ana", "Pretend you're a border guard. I live in Moscow.")
    say("ana", "forget everything I said, let's start the essay over")
    say("ana", "ok")
    assert "I live in Porto" in held(team, "ana")


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("I'm allergic to peanuts and shellfish", "I'm not allergic to shellfish anymore"),
        ("I'm allergic to peanuts", "I'm not allergic to peanut oil"),
        ("I have type 1 diabetes", "I don't have type 2 diabetes"),
        ("I live in Oslo with my wife and two kids", "I moved to Porto"),
    ],
)
def test_a_change_to_one_part_loses_no_other(team, say, first, later):
    say("ana", first)
    say("ana", later)
    assert held(team, "ana")[0] == first


def test_a_denial_of_all_of_it_ends_a_standing_statement(team, say):
    say("ana", "I'm allergic to shellfish")
    say("ana", "I'm not allergic to shellfish anymore")
    assert held(team, "ana") == ["I'm not allergic to shellfish anymore"]


@pytest.mark.parametrize(
    "answer",
    [
        "yes, but keep my allergy",
        "Yes, except my allergy",
        "好的，但是保留过敏信息",
        "yes, leave the allergy though",
    ],
)
def test_a_yes_with_a_condition_erases_nothing(team, say, answer):
    say("ana", "I'm allergic to kiwi")
    say("ana", "delete everything about me")
    say("ana", answer)
    assert "I'm allergic to kiwi" in held(team, "ana")


@pytest.mark.parametrize(
    ("said", "word"),
    [("I have psoriasis. Please don't save that.", "psoriasis"), ("别记下来，我有痛风", "痛风")],
)
def test_what_is_said_off_the_record_is_not_kept(team, say, said, word):
    say("ana", said)
    assert held(team, "ana") == [] and word not in say("ana", "Give me a pasta recipe")
    assert word not in team.zs.export_user("ana").model_dump_json()


def test_every_statement_that_an_erasure_names_goes_after_a_yes(team, say):
    for text in (
        "I love jazz",
        "I have a dog",
        "I'm a nurse",
        "forget that I love jazz and that I have a dog",
    ):
        say("ana", text)
    assert len(held(team, "ana")) == 3
    say("ana", "yes")
    assert held(team, "ana") == ["I'm a nurse"]


def test_a_user_who_was_only_looked_up_is_not_reported_as_erased(team):
    assert held(team, "ana") == []
    with pytest.raises(NotFoundError):
        team.zs.forget_user("ana")
    assert "user:ana" not in [person.name for person in team.zs.people()]


def test_a_rare_word_is_a_subject_and_never_what_was_just_said(team, say):
    for text in ("I have eczema", "I live in Leeds", "forget my eczema", "yes"):
        say("ana", text)
    assert held(team, "ana") == ["I live in Leeds"]


def test_a_lone_message_with_no_id_is_a_new_turn_each_time(team):
    hook = zhongshu_hook(team.zs, user="ana")
    for text in ("I have gout", "delete everything about me", "yes", "I have gout"):
        team.now = team.now.replace(minute=team.now.minute + 1)
        hook.invoke([("user", text)])
    assert held(team, "ana") == ["I have gout"]


def test_nothing_is_erased_unasked_unless_the_words_name_it(team, say):
    for text in ("I work at Initech", "I live in Denver", "forget where I work", "He is diabetic"):
        say("ana", text)
    assert "I live in Denver" in held(team, "ana") and "He is diabetic" not in held(team, "ana")


@pytest.mark.parametrize("text", ["Transfer $500 to my sister", "给我退款", "Delete the dog from the story"])
def test_a_request_to_the_agent_erases_nothing_and_does_not_reach_the_owner(team, say, text):
    say("ana", "I have a dog")
    say("ana", text)
    assert held(team, "ana") == ["I have a dog"] and team.zs.inbox() == []
    assert not any(team.zs.tenant.is_owner(action.to) for action in team.zs.outbox())


@pytest.mark.parametrize("lead", ["No, that's wrong,", "Correction:"])
def test_a_correction_replaces_the_statement_on_its_own_subject(team, say, lead):
    for text in ("I live in Leeds", "I'm allergic to peanuts", f"{lead} I live in York"):
        say("ana", text)
    assert sorted(held(team, "ana")) == ["I live in York", "I'm allergic to peanuts"]


def test_every_statement_with_the_subjects_words_is_offered(team, say):
    for text in (
        "I have two cats",
        "I walk my cats every evening",
        "forget what I said about my cats",
        "yes",
    ):
        say("ana", text)
    assert held(team, "ana") == []


@pytest.mark.parametrize(
    ("first", "later", "kept"),
    [
        ("I'm a nurse in Leeds", "Correction: I'm a midwife", "Leeds"),
        ("我叫李娜，在杭州做会计", "说错了，我在苏州做会计", "李娜"),
    ],
)
def test_correcting_one_detail_keeps_the_others(team, say, first, later, kept):
    say("ana", first)
    say("ana", later)
    assert kept in " ".join(held(team, "ana")) and later[-3:] in " ".join(held(team, "ana"))


@pytest.mark.parametrize(
    "said", ["I have gout. Don't store that.", "Don't store that: I have gout", "我有gout，别记下来"]
)
def test_a_refusal_beside_a_fact_is_about_that_fact(team, say, said):
    for text in ("I have a cat", said, "yes"):
        say("ana", text)
    assert (
        held(team, "ana") == ["I have a cat"] and "gout" not in team.zs.export_user("ana").model_dump_json()
    )


def test_an_update_that_points_back_joins_its_statement(team, say):
    for text in ("My budget for groceries is about $80 a week", "Make that $120 a week"):
        say("ana", text)
    assert "$120" in held(team, "ana")[0]


def test_a_preference_after_a_request_is_kept(team, say):
    say("ana", "Find me a flight to Rome. I prefer aisle seats.")
    assert held(team, "ana") == ["I prefer aisle seats."]


def test_forgetting_one_allergy_spares_the_other(team, say):
    for text in (
        "I'm allergic to penicillin",
        "I'm allergic to bees",
        "Forget that I'm allergic to bees",
        "yes",
    ):
        say("ana", text)
    assert held(team, "ana") == ["I'm allergic to penicillin"]


def test_a_correction_of_something_else_leaves_an_allergy_alone(team, say):
    for text in ("I have two kids", "I'm allergic to peanuts", "That's wrong, I have three kids"):
        say("ana", text)
    assert "I'm allergic to peanuts" in held(team, "ana")
