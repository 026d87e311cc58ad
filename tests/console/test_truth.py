"""The console says what happened, and the list does what it says."""

import json

from tests.console.pages import Console
from tests.support import ScriptedModel, at


def test_a_nudge_that_did_not_leave_is_never_called_sent(make_team):
    team = make_team(sender=None)
    item = team.read_as("promise", "Sam", "I'll send the report by Wednesday").outcomes[0].item
    console = Console(team.zs).signed_in()
    team.tick("03-18 18:05")
    assert "Nudge awaits you" in console("/items").text(".entry")
    assert "No channel is connected" in console("/inbox").submit("/approve").text(".notice.bad")
    team.tick("03-19 18:05")
    console("/inbox").submit("/reject")
    story = console(f"/items/{item}")
    assert "You rejected it" in story.text() and "Not chased" in story.text(".facts")
    assert "Chased" not in story.text() and "Sent" not in story.text()
    assert "no channel reaches Sam" in story.submit("/chase").text(".notice.bad")
    team.tick("03-24 18:05")
    card = console(f"/items/{item}").follow(".warning a")
    assert card.text("article .actions > form").split()[:3] == ["It", "is", "done"]
    assert "→ Done" in card.submit("/answer").text(".notice") and team.zs.items() == []


def test_a_near_miss_is_asked_about_and_a_change_says_from_what_to_what(console, team, item):
    team.zs.import_people([{"name": "Priya"}])
    team.zs.add_alias("Priya", "P")
    asked = console(f"/items/{item}").submit("/reassign", who="Pryia")
    assert "Did you mean" in asked.text(".asking") and team.zs.item(item).who == "Sam"
    page = asked.submit("/reassign")
    assert "Sam → Priya" in page.text(".notice") and "Sam → Priya" in page.text(".story")
    assert "Wed 18 Mar → Fri 8 Jan 2027" in page.submit("/reschedule", text="2027-01-08").text(".notice")
    assert page.html.select_one('[action="/correct"] [name=who]')["value"] == "Priya"
    asked = console("/settings").submit("/aliases", name="Sam", text="P")
    assert "Priya" in asked.text(".asking") and team.zs.profile("P").name == "Priya"
    asked.submit("/aliases")
    assert team.zs.profile("P").name == "Sam"
    wishes = console("/person?name=Sam")
    assert "From now on" in wishes.submit("/prefer", text="He doesn't work Fridays").text(".notice")
    assert "cannot act on" in wishes.submit("/prefer", text="likes tea").text(".notice")


def test_the_list_is_added_to_filtered_reshaped_and_exported(console, team, item):
    zs, page = team.zs, console("/items")
    page.submit("/items", text="=Book the room", who="me", due="Friday")
    console(f"/items/{item}").submit("/split", text="Draft the report\r\nSend the report")
    page = console("/items?who=Sam&due_until=2026-03-18")
    picked = [box["value"] for box in page.html.select("[name=picked]")]
    sheet = page.follow('[href^="/agenda.csv"]').response.text
    assert len(picked) == 2 and "Draft the report" in sheet and "Book the room" not in sheet
    moved = page.submit("/bulk", change="edit", picked=picked, due="Thursday")
    assert {zs.item(one).due for one in picked} == {at("03-19 18:00")}
    moved.submit("/undo")
    assert {zs.item(one).due for one in picked} == {at("03-18 18:00")}
    page.submit("/bulk", change="merge", picked=picked)
    assert len(zs.items()) == 2
    team.read_as("chat", "Mei", "the invoices still need filing")
    marked = console("/messages").submit("/missed", who="Sam")
    assert "invoices" in marked.text(".chip") and [one.who for one in zs.items()].count("Sam") == 2
    console("/person?name=Sam").submit("/leave", until="2026-03-20", cover="Mei")
    assert [one.who for one in zs.items()].count("Mei") == 2
    assert "handed back" in console("/person?name=Sam").submit("/back").text(".notice")


def test_a_task_is_planned_by_the_model_and_a_rejected_question_can_still_be_answered(make_team):
    steps = [
        {"id": "a", "title": "Book the venue", "needs": [{"requirement": "headcount", "blocking": "HARD"}]}
    ]
    zs = make_team(model=ScriptedModel(script=lambda _: json.dumps({"steps": steps}))).zs
    console = Console(zs).signed_in()
    plan = console("/understanding").submit("/plans", text="Hold the offsite")
    if plan.html.select("a.primary"):
        plan.follow("a.primary").submit("/approve")
    console("/inbox").submit("/reject")
    step = console(plan.url).follow(".step a")
    assert "headcount" in step.text()
    answered = step.submit(zs.gaps()[0].id, text="twelve")
    assert "twelve" in answered.text(".row") and zs.gaps() == []


def test_a_decision_gets_its_basis_and_a_change_names_what_it_touches(console, team):
    zs = team.zs
    nightly, report = map(zs.propose_decision, ("Reconcile nightly", "Finance reports at eight"))
    zs.approve(nightly.approval)
    zs.approve(report.approval)
    assert "Reconcile nightly" in console(f"/ledger/{report.id}").submit("/basis", basis=nightly.id).text(
        "a.row"
    )
    amendment = console(f"/ledger/{nightly.id}").submit("/amend", text="Skip public holidays")
    assert "Finance reports at eight Active" in amendment.text("a.row")
    card = amendment.follow("a.primary").text(".summary")
    assert "Finance reports at eight" in card and "de_" not in card


def test_the_chat_says_what_became_of_a_proposal(console, team):
    page = console("/chat").submit("/chat", text="Remember this: we ship on Tuesdays").submit("/approve")
    assert "Approved" in page.text(".theirs")
    entry = team.zs.remember("The door code is 4821")
    assert "4821" in console("/chat").submit("/chat", text="What is the door code?").text(".theirs")
    team.zs.forget(entry.id)
    assert console("/chat").text(".theirs").endswith("you had me forget.")


def test_a_chase_in_quiet_hours_promises_no_delivery_when_there_is_no_channel(make_team):
    team = make_team(sender=None)
    item = team.read_as("promise", "Sam", "I'll send the report by Wednesday").outcomes[0].item
    team.now = at("03-16 23:30")
    page = Console(team.zs).signed_in()(f"/items/{item}").submit("/chase")
    assert "no channel reaches Sam" in page.text(".notice.bad") and "at the earliest" not in page.text()


def test_a_finished_item_is_renamed_and_keeps_its_day(console, team, item):
    ended = team.zs.close_item(item).touched_at
    team.now = at("03-25 10:00")
    console(f"/items/{item}").submit("/rename", text="Send the audit report")
    assert (team.zs.item(item).goal, team.zs.item(item).touched_at) == ("Send the audit report", ended)


def test_a_deadline_is_corrected_to_a_day_that_has_passed_and_is_no_slip(console, team, item):
    team.now = at("03-25 10:00")
    console(f"/items/{item}").submit("/reschedule", text="March 23")
    assert team.zs.item(item).due == at("03-23 18:00") and not team.zs.report().slipped


def test_a_tick_on_a_receipt_keeps_its_item(console, team):
    team.say("Dana", "1. @韩冬 周四前订好会场\n2. @苏晴 周五前写完邀请函\n3. @高远 下周一前给预算表")
    team.zs.close_item(next(item.id for item in team.zs.items() if item.who == "苏晴"))
    page = console("/inbox")
    assert len(page.html.select(".lines input[checked]")) == 3
    page.submit("/lines", ticked=[1, 3])
    assert {item.who for item in team.zs.items()} == {"韩冬", "高远"} and not team.zs.report().done


def test_the_report_can_end_before_today(console, team, item):
    team.now = at("03-23 10:00")
    team.zs.close_item(item)
    assert [len(team.zs.report("2026-03-16", until=end).done) for end in ("2026-03-22", None)] == [0, 1]
    assert "Sun 22 Mar" in console("/report").follow('.tabs a[href*="until=2026"]').text("header")


def test_a_slip_counts_from_the_date_that_was_taken_on(team):
    item = team.read_as("call", "Dana", "who can do the slides by Friday?").outcomes[0].item
    team.read_as("accept", "Sam", "me, by Wednesday", item=item)
    team.zs.reschedule(item, "Thursday")
    assert [one.was_due.day for one in team.zs.report().slipped] == [18]


def test_a_slip_belongs_to_the_period_in_which_the_date_was_moved(team, item):
    team.zs.reschedule(item, "Tuesday")
    team.now = at("03-23 10:00")
    team.zs.reschedule(item, "Thursday")
    periods = [("2026-03-16", "2026-03-22"), ("2026-03-23", None), ("2026-03-16", None)]
    slipped = [team.zs.report(since, until=until).slipped for since, until in periods]
    assert [[one.was_due.day for one in each] for each in slipped] == [[], [17], [17]]
