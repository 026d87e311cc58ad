"""Bringing a chat in through the console."""

import json

from tests.chat.loopback import until
from tests.console.pages import Page


def upload(console, name, content):
    csrf = console("/import").html.select_one("[name=csrf]")["value"]
    console.client.post("/import", data={"csrf": csrf}, files={"file": (name, content)})
    return settled(console)


def settled(console):
    until(lambda: not console("/import/progress").html.select("progress"))
    return console("/import/progress")


def test_a_large_export_is_read_with_its_bad_rows_named_and_only_once(console, team):
    said = {"at": "2026-03-16T09:00:00+08:00", "sender": "Sam", "text": "I'll send the lease by Friday"}
    content = f"{json.dumps(said)}\n{{broken\n" + (" " * 1000 + "\n") * 1100
    assert upload(console, "../../team.jsonl", content).text("h1").endswith("Which of these is you?")
    console("/import").submit("/speaker", speaker="")
    page = settled(console)
    assert "line 2" in page.text(".warning") and "lease" in page.text("a.row")
    assert [item.live for item in team.zs.items()] == [False] and team.zs.tenant.owners == ("Dana", "林岚")
    upload(console, "team.jsonl", content).submit("/speaker", speaker="")
    assert "Known already: 1" in settled(console).text()
    console.client.cookies.clear()
    refused = console.client.post(
        "/import", files={"file": ("a.txt", content)}, headers={"accept": "text/html"}
    )
    assert refused.status_code == 413 and "sign in" in Page(console.client, refused).text()


def test_an_import_lists_the_earlier_items_that_it_changed(console, team):
    for hour, text in (
        ("08", "I'll send the lease by Friday"),
        ("09", "The lease is done, I have just sent it"),
    ):
        said = {"at": f"2026-03-16T{hour}:00:00+08:00", "sender": "Dana", "text": text}
        page = upload(console, "team.jsonl", json.dumps(said))
    assert "Earlier items that this changed" in page.text() and "lease" in page.text("a.row")


def test_what_is_no_chat_is_refused_in_words(console, team):
    assert "does not look like a chat" in upload(console, "notes.txt", "just some prose").text(".warning")
    assert "choose a file or paste" in console("/import").submit("/import").text(".notice.bad")
    console("/import").submit("/import", text="Sam: hello\nDana: hi\nSam: I'll send the lease by Friday")
    settled(console).submit("/stop")
    assert list(team.zs.facts()) == [] and console("/import").html.select("[type=file]")
