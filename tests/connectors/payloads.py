"""Payloads in the shapes that the services document."""

import json

WHEN = "2026-03-17T02:00:00Z"


def gitlab(kind, repository="pay/api", *, around=None, **attributes):
    return {
        "object_kind": kind,
        "user": {"name": "Sam", "username": "sam"},
        "project": {"path_with_namespace": repository},
        "object_attributes": {"title": "Retry refunds", "updated_at": "2026-03-17 02:00:00 UTC"} | attributes,
    } | (around or {})


def merge_request(action, repository="pay/api", iid=318, **attributes):
    return gitlab("merge_request", repository, iid=iid, action=action, **attributes)


def pipeline(status, minute=0, iid=None, ref="main"):
    finished = f"2026-03-17 10:{minute:02}:00 +0800"
    around = {"merge_request": iid and {"iid": iid}}
    return gitlab("pipeline", status=status, ref=ref, finished_at=finished, around=around)


def github(action, subject="pull_request", *, around=None, **fields):
    return {
        "action": action,
        "sender": {"login": "sam"},
        "repository": {"full_name": "Pay/Web"},
        subject: {"number": 77, "title": "Dark mode", "updated_at": WHEN} | fields,
    } | (around or {})


def slack(text="Morning", **fields):
    return {"type": "message", "user": "U1", "ts": "1773712800.000100", "text": text} | fields


def feishu(content, kind="text", sender_type="user", **fields):
    message = {
        "message_id": "om_1",
        "chat_id": "oc_1",
        "chat_type": "group",
        "create_time": "1773712800000",
        "message_type": kind,
        "content": json.dumps(content),
    }
    sender = {"sender_id": {"open_id": "ou_1"}, "sender_type": sender_type}
    header = {"event_id": "e1", "event_type": "im.message.receive_v1"}
    return {"schema": "2.0", "header": header, "event": {"sender": sender, "message": message | fields}}
