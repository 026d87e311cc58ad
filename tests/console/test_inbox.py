def test_a_question_with_no_candidate_offers_no_yes(console, team):
    team.zs.plan({"objective": "Trip", "steps": [{"id": "a", "title": "Book", "needs": ["seat preference"]}]})
    forms = console("/inbox").html.select("article form")
    assert [form["action"].rpartition("/")[2] for form in forms] == ["reject", "answer"]
