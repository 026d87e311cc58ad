"""GitLab's webhooks as Facts: merge requests, issues, comments and pipelines."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import AwareDatetime, BeforeValidator

from zhongshu.connectors import webhooks
from zhongshu.connectors.payloads import Payload
from zhongshu.connectors.results import Skipped
from zhongshu.connectors.webhooks import Happening
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.facts import Fact

# Some events carry ISO 8601, and others "2027-03-18 02:05:00 UTC" or "... +0800".
_Time = Annotated[
    AwareDatetime,
    BeforeValidator(lambda given: str(given).replace(" UTC", "Z").replace(" +", "+").replace(" -", "-")),
]
_VERBS = {
    "open": "opened", "reopen": "reopened", "close": "closed", "merge": "merged",
    "approved": "approved", "approval": "approved", "unapproved": "unapproved", "unapproval": "unapproved",
}  # fmt: skip
_PIPELINE_RESULTS = {"success": "passed", "failed": "failed"}


class _User(Payload):
    name: str = "GitLab"
    username: str | None = None


class _Project(Payload):
    path_with_namespace: str


class _Numbered(Payload):
    iid: int
    title: str = ""
    confidential: bool = False


class _Attributes(Payload):
    iid: int | None = None
    title: str = ""
    action: str | None = None
    state: str = ""
    url: str | None = None
    created_at: _Time | None = None
    updated_at: _Time | None = None
    finished_at: _Time | None = None
    confidential: bool = False
    note: str = ""
    internal: bool = False
    system: bool = False
    status: str = ""
    ref: str = ""
    source: object = None
    """What started a pipeline. A merge request has a project here."""

    @property
    def at(self) -> datetime:
        if moment := self.finished_at or self.updated_at or self.created_at:
            return moment
        raise InputError("the payload is malformed: object_attributes has no time")

    @property
    def verb(self) -> str:
        """A hook's Test button sends the state and no action."""
        return _VERBS.get(self.action, "updated") if self.action else self.state or "updated"

    def mark(self, sign: str) -> str:
        if self.iid is None:
            raise InputError("the payload is malformed: object_attributes has no iid")
        return f"{sign}{self.iid}"


class _Hook(Payload):
    event_type: str = ""
    user: _User = _User()
    project: _Project
    object_attributes: _Attributes
    merge_request: _Numbered | None = None
    issue: _Numbered | None = None
    assignees: tuple[_User, ...] = ()

    @property
    def audience(self) -> list[str] | None:
        own = self.object_attributes
        secret = own.confidential or own.internal or (self.issue and self.issue.confidential)
        hidden = secret or self.event_type.startswith("confidential")
        return [user.name for user in (self.user, *self.assignees)] if hidden else None


def receive(headers: Mapping[str, str], body: bytes, secret: str | None) -> Fact | Skipped:
    """A delivery, verified by its secret token or, for a `whsec_` secret, by its signature.

    Raises RefusedError when it cannot be trusted, and InputError when it is malformed.
    """
    secret, headers = webhooks.required("GitLab", secret), webhooks.headers_of(headers, body)
    if secret.startswith("whsec_"):
        _verify_signature(headers, body, secret)
    else:
        webhooks.verify(headers, "X-Gitlab-Token", secret)
    # Not X-Gitlab-Event-UUID, which different events share when one hook sets off another.
    return translate(webhooks.payload_in(body), headers.get("webhook-id") or headers.get("idempotency-key"))


def _verify_signature(headers: dict[str, str], body: bytes, secret: str) -> None:
    from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook, WebhookVerificationError

    try:
        Webhook(secret).verify(body, headers, json_parse=False)
    except (WebhookVerificationError, EmptyWebhookSecretError, ValueError) as error:
        raise RefusedError(f"webhook-signature does not match the signing token: {error}") from error


def recognises(payload: Mapping[str, Any]) -> bool:
    return "object_kind" in payload


def translate(payload: Mapping[str, Any], delivery_id: str | None = None) -> Fact | Skipped:
    kind = str(payload.get("object_kind", payload.get("event_name")))
    if kind == "build":
        return Skipped("a GitLab job event: its pipeline's event tells the result")
    if kind not in _KINDS:
        return Skipped(f"a GitLab {kind!r:.40} event: not a merge request, issue, comment or pipeline")
    hook = _Hook.of(payload)
    happening, user = _KINDS[kind](hook, hook.object_attributes), hook.user
    if isinstance(happening, Skipped):
        return happening
    fact_id, sender_id = webhooks.event_id("gitlab", payload, delivery_id), user.username
    return happening.as_fact(
        fact_id, hook.project.path_with_namespace, user.name, sender_id and f"gitlab:{sender_id}"
    )


def _merge_request(_: _Hook, own: _Attributes) -> Happening:
    # Closing it unmerged neither keeps the promise nor calls it off: the work often moves to another.
    status = {"merged": "done", "closed": "blocked"}.get(own.verb, "progress")
    verb = "closed without merging" if own.verb == "closed" else own.verb
    return Happening("merge_request", status, own.at, f"{verb}: {own.title}", [own.mark("!")], own.url)


def _issue(hook: _Hook, own: _Attributes) -> Happening:
    status, text = "done" if own.verb == "closed" else "progress", f"{own.verb}: {own.title}"
    return Happening("issue", status, own.at, text, [own.mark("#")], own.url, audience=hook.audience)


def _comment(hook: _Hook, own: _Attributes) -> Happening | Skipped:
    if own.system:
        return Skipped("a note that GitLab wrote itself")
    marks = [f"{sign}{on.iid}" for sign, on in (("!", hook.merge_request), ("#", hook.issue)) if on]
    text = f"comment: {own.note}"
    return Happening("comment", "progress", own.at, text, marks, own.url, audience=hook.audience)


def _pipeline(hook: _Hook, own: _Attributes) -> Happening | Skipped:
    result = _PIPELINE_RESULTS.get(own.status)
    if result is None:
        return Skipped("a pipeline that has neither passed nor failed")
    if own.source == "parent_pipeline":
        return Skipped("a child pipeline, whose failure would be counted again with its parent's")
    marks = [f"!{hook.merge_request.iid}"] if hook.merge_request else []
    return Happening("pipeline", result, own.at, f"pipeline {result} on {own.ref}", marks, own.url, own.ref)


_KINDS: dict[str, Callable[[_Hook, _Attributes], Happening | Skipped]] = {
    "merge_request": _merge_request,
    "issue": _issue,
    "note": _comment,
    "pipeline": _pipeline,
}
