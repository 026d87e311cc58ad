"""GitHub's webhooks as Facts: pull requests, reviews, issues, comments and workflow runs."""

import hmac
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote_to_bytes

from pydantic import AwareDatetime

from zhongshu.connectors import webhooks
from zhongshu.connectors.payloads import Payload
from zhongshu.connectors.results import Skipped
from zhongshu.connectors.webhooks import Happening
from zhongshu.state.facts import Fact

_SUBJECTS = ("pull_request", "issue", "workflow_run")
_RUN_RESULTS = {"success": "passed", "failure": "failed", "timed_out": "failed", "startup_failure": "failed"}
_UNREAD = Skipped("a GitHub event that is about no pull request, issue or workflow run")


class _User(Payload):
    login: str = "GitHub"


class _Repository(Payload):
    full_name: str


class _Numbered(Payload):
    number: int


class _Issue(_Numbered):
    """A pull request too."""

    title: str = ""
    html_url: str | None = None
    updated_at: AwareDatetime
    merged: bool = False
    state_reason: str | None = None


class _Remark(Payload):
    """A comment or a review."""

    body: str = ""
    state: str = ""
    html_url: str | None = None
    updated_at: AwareDatetime | None = None
    submitted_at: AwareDatetime | None = None


class _Run(Payload):
    name: str = ""
    conclusion: str = ""
    head_branch: str = ""
    html_url: str | None = None
    updated_at: AwareDatetime
    pull_requests: tuple[_Numbered | None, ...] = ()


class _Hook(Payload):
    action: str
    sender: _User = _User()
    repository: _Repository
    pull_request: _Issue | None = None
    issue: _Issue | None = None
    comment: _Remark | None = None
    review: _Remark | None = None
    workflow_run: _Run | None = None


def receive(headers: Mapping[str, str], body: bytes, secret: str | None) -> Fact | Skipped:
    """A delivery, verified by its signature. Either of a hook's content types will do.

    Raises RefusedError when it cannot be trusted, and InputError when it is malformed.
    """
    secret, headers = webhooks.required("GitHub", secret), webhooks.headers_of(headers, body)
    webhooks.verify(
        headers, "X-Hub-Signature-256", f"sha256={hmac.digest(secret.encode(), body, 'sha256').hex()}"
    )
    if body.startswith(b"payload="):
        body = unquote_to_bytes(body.removeprefix(b"payload=").replace(b"+", b" "))
    return translate(webhooks.payload_in(body), headers.get("x-github-delivery"))


def recognises(payload: Mapping[str, Any]) -> bool:
    return "zen" in payload or any(isinstance(payload.get(key), dict) for key in ("repository", *_SUBJECTS))


def translate(payload: Mapping[str, Any], delivery_id: str | None = None) -> Fact | Skipped:
    """The event's name travels in a header that a saved payload has lost, so its keys tell what it is."""
    if not any(subject in payload for subject in _SUBJECTS):
        return _UNREAD
    hook = _Hook.of(payload)
    happening, login = _happening(hook), hook.sender.login
    if isinstance(happening, Skipped):
        return happening
    fact_id = webhooks.event_id("github", payload, delivery_id)
    return happening.as_fact(fact_id, hook.repository.full_name, login, f"github:{login}")


def _happening(hook: _Hook) -> Happening | Skipped:
    if hook.workflow_run:
        return _run(hook.action, hook.workflow_run)
    subject = hook.pull_request or hook.issue
    if subject is None:
        return _UNREAD
    if remark := hook.comment or hook.review:
        return _remark(hook, subject, remark)
    status, verb = _change(hook, subject)
    kind, text = "pull_request" if hook.pull_request else "issue", f"{verb}: {subject.title}"
    return Happening(kind, status, subject.updated_at, text, [f"#{subject.number}"], subject.html_url)


def _change(hook: _Hook, subject: _Issue) -> tuple[str, str]:
    if hook.action != "closed":
        return "progress", "updated" if hook.action == "synchronize" else hook.action.replace("_", " ")
    if hook.pull_request:
        return ("done", "merged") if subject.merged else ("blocked", "closed without merging")
    if subject.state_reason == "duplicate":
        return "blocked", "closed as a duplicate"
    return (
        ("cancelled", "closed as not planned")
        if subject.state_reason == "not_planned"
        else ("done", "closed")
    )


def _remark(hook: _Hook, subject: _Issue, remark: _Remark) -> Happening | Skipped:
    if hook.action in ("deleted", "dismissed"):
        return Skipped(f"a comment or review that was {hook.action}")
    kind, state = "comment" if hook.comment else "review", remark.state.lower()
    return Happening(
        kind,
        "blocked" if state == "changes_requested" else "progress",
        remark.updated_at or remark.submitted_at or subject.updated_at,
        f"{kind} {state.replace('_', ' ')}".strip() + f": {remark.body or subject.title}",
        [f"#{subject.number}"],
        remark.html_url,
    )


def _run(action: str, run: _Run) -> Happening | Skipped:
    result = _RUN_RESULTS.get(run.conclusion)
    if action != "completed" or result is None:
        return Skipped("a workflow run that has neither passed nor failed")
    marks = [f"#{pull.number}" for pull in run.pull_requests if pull]
    text, check = f"{run.name or 'workflow'} {result} on {run.head_branch}", f"{run.head_branch}:{run.name}"
    return Happening("pipeline", result, run.updated_at, text, marks, run.html_url, check)
