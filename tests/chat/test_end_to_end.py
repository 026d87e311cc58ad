"""A promise made in chat is closed by the merge that keeps it. The real reader reads every message."""

import pytest

from tests.chat.loopback import until
from tests.connectors.payloads import merge_request
from tests.serving import served
from tests.support import at

WORDS = {
    "slack": (
        "can you get !318 merged by Tuesday?",
        "Sure, I'll get !318 merged by Tuesday",
        "Approve",
        "is done",
    ),
    "feishu": ("周二前把 !318 合了吧", "好的，我周二前把 !318 合掉", "同意", "已完成"),
}


@pytest.fixture
def team(make_team, monkeypatch):
    monkeypatch.setenv("ZHONGSHU_GITLAB_SECRET", "hook-key")
    return make_team()


@pytest.mark.parametrize("platform", WORDS)
def test_from_a_promise_through_an_approved_nudge_to_the_merge_and_the_report(platform, team, request):
    chat, (ask, promise, approve, done) = request.getfixturevalue(platform), WORDS[platform]
    with chat.listening():
        asked = chat.say("dana", f"{chat.mention('sam')} {ask}")
        chat.say("sam", promise, thread=asked)
        team.tick("03-16 10:05")
        (concern,) = team.zs.agenda().concern_refs
        assert (concern.who, concern.due) == ("Sam", at("03-17 18:00"))

        team.tick("03-17 18:00")
        team.tick("03-18 09:00")
        (card,) = chat.to("dana")
        assert "!318" in card.text and chat.to("sam") == []
        for stranger in ("sam", "other"):
            assert not chat.press(stranger, card, approve)[0]
        assert chat.press("dana", card, approve)[0]
        taken, why = chat.press("dana", card, approve)
        assert not taken and "already approved" in why
        team.tick("03-18 10:00")
        (nudge,) = chat.to("sam")
        assert "!318" in nudge.text

        team.now = at("03-18 14:00")
        merge = merge_request("merge", updated_at="2026-03-18 06:00:00 UTC")
        with served(team.zs) as web:
            hook = web.stranger.post("/webhooks/gitlab", json=merge, headers={"X-Gitlab-Token": "hook-key"})
            assert hook.status_code == 202
            until(lambda: len(chat.to("dana")) > 1)

    assert not team.zs.agenda().concern_refs
    _, report = chat.to("dana")
    assert "!318" in report.text and done in report.text
    assert all("!318" not in post.text for post in chat.to("pay"))
    team.tick("03-25 12:00")
    assert len(chat.to("sam")) == 1
