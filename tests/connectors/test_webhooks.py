import hmac
import json
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest
from standardwebhooks import Webhook

from tests.connectors import payloads as sent
from zhongshu.connectors import github, gitlab
from zhongshu.connectors.results import Skipped
from zhongshu.state.errors import InputError, RefusedError

MERGE = json.dumps(sent.merge_request("merge")).encode()
PULL = json.dumps(sent.github("closed", merged=True)).encode()


def signed(body, secret="s3cret"):
    digest = hmac.digest(secret.encode(), body, "sha256").hex()
    return {"X-Hub-Signature-256": f"sha256={digest}", "X-GitHub-Delivery": "d1"}


@pytest.mark.parametrize(
    ("service", "payload", "status", "refs"),
    [
        (gitlab, sent.merge_request("merge"), "done", ["pay/api!318"]),
        (gitlab, sent.merge_request("close"), "blocked", ["pay/api!318"]),
        (gitlab, sent.merge_request("approved"), "progress", ["pay/api!318"]),
        (gitlab, sent.gitlab("issue", iid=7, action="close"), "done", ["pay/api#7"]),
        (
            gitlab,
            sent.gitlab("note", note="Done, see !9", around={"issue": {"iid": 7}}),
            "progress",
            ["pay/api#7"],
        ),
        (gitlab, sent.pipeline("success", iid=318), "passed", ["pay/api!318"]),
        (gitlab, sent.pipeline("failed"), "failed", []),
        (github, sent.github("closed", merged=True), "done", ["Pay/Web#77"]),
        (github, sent.github("closed", merged=False), "blocked", ["Pay/Web#77"]),
        (github, sent.github("closed", "issue", state_reason="not_planned"), "cancelled", ["Pay/Web#77"]),
        (
            github,
            sent.github("submitted", around={"review": {"state": "changes_requested"}}),
            "blocked",
            ["Pay/Web#77"],
        ),
        (github, sent.github("completed", "workflow_run", conclusion="timed_out"), "failed", []),
    ],
)
def test_an_event_says_what_happened_to_what(service, payload, status, refs):
    fact = service.translate(payload)
    assert (fact.data["status"], fact.data["refs"]) == (status, refs)
    assert fact.at == datetime(2026, 3, 17, 2, tzinfo=UTC)
    assert fact.id == service.translate(dict(reversed(payload.items()))).id


@pytest.mark.parametrize(
    ("service", "payload"),
    [
        (gitlab, {"object_kind": "push"}),
        (gitlab, sent.pipeline("running")),
        (github, {"zen": "Keep it simple."}),
        (github, sent.github("requested", "workflow_run")),
    ],
)
def test_what_tells_nothing_is_skipped(service, payload):
    assert isinstance(service.translate(payload), Skipped)


def test_a_confidential_issue_is_for_its_people_alone():
    payload = sent.gitlab("issue", iid=7, confidential=True, around={"assignees": [{"name": "Li"}]})
    assert gitlab.translate(payload).audience == ("Sam", "Li")


def test_a_verified_delivery_takes_its_id_from_the_header_that_a_retry_repeats():
    assert gitlab.receive({"x-gitlab-token": "t", "Idempotency-Key": "k1"}, MERGE, "t").id == "gitlab:k1"
    assert github.receive(signed(PULL), PULL, "s3cret").id == "github:d1"
    form = urlencode({"payload": PULL}).encode()
    assert github.receive(signed(form), form, "s3cret").text == "Pay/Web#77 merged: Dark mode"


def test_gitlab_may_sign_instead():
    secret, now = "whsec_" + "c2VjcmV0" * 4, datetime.now(UTC)
    headers = {"webhook-id": "k2", "webhook-timestamp": str(int(now.timestamp()))}
    headers["webhook-signature"] = Webhook(secret).sign("k2", now, MERGE.decode())
    assert gitlab.receive(headers, MERGE, secret).id == "gitlab:k2"
    with pytest.raises(RefusedError, match="signing token"):
        gitlab.receive(headers, MERGE + b" ", secret)


@pytest.mark.parametrize(
    ("service", "headers", "secret", "cause"),
    [
        (gitlab, {"X-Gitlab-Token": ""}, "", "no GitLab webhook secret"),
        (gitlab, {}, "t", "is missing"),
        (gitlab, {"X-Gitlab-Token": "té"}, "t", "does not match"),
        (github, signed(PULL, ""), None, "no GitHub webhook secret"),
        (github, signed(PULL, "other"), "s3cret", "does not match"),
    ],
)
def test_an_unverified_delivery_is_refused(service, headers, secret, cause):
    with pytest.raises(RefusedError, match=cause):
        service.receive(headers, PULL, secret)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"[]", "not a JSON object"),
        (b'{"object_kind": "issue"}', "project"),
        (b" " * (26 << 20), "25 MB"),
    ],
    ids=range(4),
)
def test_a_malformed_delivery_names_its_fault(body, cause):
    with pytest.raises(InputError, match=cause):
        gitlab.receive({"X-Gitlab-Token": "t"}, body, "t")
