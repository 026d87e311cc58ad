import hmac
import json

from tests.connectors import payloads
from tests.serving import served


def test_other_sites_are_refused_on_every_kind_of_route(team):
    with served(team.zs, hosts=["brain.example"]) as web:
        for path in ("/healthz", "/api/facts", "/mcp", "/webhooks/gitlab", "/"):
            assert web.owner.post(path, headers={"Host": "other.example"}).status_code == 400
            for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
                assert "pages of" in web.owner.post(path, headers={"Origin": origin}).json()["detail"]
        for own in (
            {"Origin": web.url},
            {"Host": "localhost:80"},
            {"Host": "[::1]"},
            {"Host": "brain.example"},
        ):
            answer = web.stranger.get("/healthz", headers=own)
            assert answer.json() == {"status": "ok"}
            assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


def test_a_large_body_is_refused_whether_or_not_it_says_so(web):
    body, kind = b" " * (2**20 + 1), {"Content-Type": "application/json"}
    for path in ("/api/facts", "/mcp"):
        assert "1 MB" in web.owner.post(path, content=body, headers=kind).json()["detail"]
        assert web.owner.post(path, content=iter([body]), headers=kind).status_code == 413


def test_a_runaway_caller_is_slowed_and_no_other(team):
    with served(team.zs, rate_limit=3) as web:
        agent = web.holder("bot", "agent")
        answers = [agent.get("/api/agenda") for _ in range(4)]
        assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
        assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
        assert web.owner.get("/api/agenda").status_code == web.stranger.get("/healthz").status_code == 200


def test_with_no_secret_set_every_delivery_is_refused(web):
    for service in ("gitlab", "github"):
        answer = web.owner.post(f"/webhooks/{service}", json={}, headers={"X-Gitlab-Token": ""})
        assert answer.status_code == 403 and "secret" in answer.json()["detail"]


def test_a_verified_merge_closes_the_promise_once(make_team, monkeypatch):
    monkeypatch.setenv("ZHONGSHU_GITLAB_SECRET", "lab")
    monkeypatch.setenv("ZHONGSHU_GITHUB_SECRET", "hub")
    team = make_team()
    team.read_as("promise", "Sam", "I'll merge !318 by Friday")
    team.read_as("promise", "Priya", "I'll land dark mode in #77 by Friday")
    merge = payloads.merge_request("merge") | {"padding": " " * 2**21}
    pull = json.dumps(payloads.github("closed", merged=True)).encode()
    signed = {"X-Hub-Signature-256": "sha256=" + hmac.digest(b"hub", pull, "sha256").hex()}
    with served(team.zs) as web:
        post = web.stranger.post
        assert post("/webhooks/gitlab", json=merge, headers={"X-Gitlab-Token": "hub"}).status_code == 403
        assert post("/webhooks/github", content=pull + b" ", headers=signed).status_code == 403
        token = {"X-Gitlab-Token": "lab", "Idempotency-Key": "k1"}
        assert "skipped" in post("/webhooks/gitlab", json={"object_kind": "emoji"}, headers=token).json()
        assert post("/webhooks/gitlab", content=b"{", headers=token).status_code == 422
        for _ in range(2):
            assert post("/webhooks/gitlab", json=merge, headers=token).status_code == 202
            assert post("/webhooks/github", content=pull, headers=signed).status_code == 202
    team.tick()
    assert [item.state for item in team.zs.items(closed_too=True)] == ["done", "done"]
    assert [fact.principal for fact in team.zs.facts() if fact.authority == "source"] == [
        "source:gitlab",
        "source:github",
    ]
