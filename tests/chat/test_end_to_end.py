"""A promise made in chat is closed by the merge that keeps it. The real reader reads every message."""

import json

import pytest

from tests.connectors.payloads import merge_request
from tests.support import at
from zhongshu.connectors import gitlab

WORDS = {
    "slack": ("can you get !318 merged by Tuesday?", "Sure, I'll get !318 merged by Tuesday", "Approve"),
    "feishu": ("周二前把 !318 合了吧", "好的，我周二前把 !318 合掉", "同意"),
}


@pytest.mark.parametrize("platform", WORDS)
def test_from_a_promise_through_an_approved_nudge_to_the_merge_and_the_report(platform, team, request):
    chat, (ask, promise, approve) = request.getfixturevalue(platform), WORDS[platform]
    with chat.listening():
        asked = chat.say("priya", f"{chat.mention('sam')} {ask}")
        chat.say("sam", promise, thread=asked)
        team.tick("03-16 10:05")
        (concern,) = team.zs.agenda().concern_refs
        assert (concern.who, concern.due) == ("Sam", at("03-17 18:00"))

        team.tick("03-17 18:00")
        team.tick("03-18 09:00")
        card = chat.to("dana")[-1]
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
        merge = json.dumps(merge_request("merge", updated_at="2026-03-18 06:00:00 UTC")).encode()
        team.zs.submit(gitlab.receive({"X-Gitlab-Token": "hook-secret"}, merge, "hook-secret"))
        team.tick()

    assert not team.zs.agenda().concern_refs
    (report,) = chat.to("priya")
    assert "!318" in report.text
    assert all("!318" not in post.text for post in chat.to("pay"))
    team.tick("03-25 12:00")
    assert len(chat.to("sam")) == 1
