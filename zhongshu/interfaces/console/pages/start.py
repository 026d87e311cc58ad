"""The first visit: who the owner is, and bringing in a chat."""

import io
from functools import cache
from typing import Annotated, Literal
from zoneinfo import available_timezones

from fastapi import File, Form, Response, UploadFile
from fastapi.responses import RedirectResponse

from zhongshu.interfaces.console import changes
from zhongshu.interfaces.console.imports import Upload
from zhongshu.interfaces.console.sessions import set_cookie
from zhongshu.interfaces.console.visits import Field, Looking, Posting, Visit, pages
from zhongshu.state.errors import InputError
from zhongshu.state.items import OPEN_STATES, Item

MOST_SPEAKERS = 300
GLANCE, MOST_COMPARED = 10, 5000
router = pages()


@cache
def zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))


@router.get("/welcome")
def welcome(visit: Looking) -> Response:
    if visit.zs.tenant.owners:
        return RedirectResponse("/import", 303)
    return visit.page("welcome", zones=zones())


@router.post("/welcome")
def introduce(
    visit: Posting, names: Field, zone: Field, language: Annotated[Literal["en", "zh"], Form()]
) -> Response:
    visit.zs.configure(owner=names, zone=zone.strip())
    response = visit.done(None, "/import")
    set_cookie(visit.request, response, "language", language)
    return response


def _upload(visit: Visit) -> Upload | None:
    upload: Upload | None = visit.request.app.state.imports.of(visit.zs)
    return upload


@router.get("/import")
def choose(visit: Looking) -> Response:
    upload = _upload(visit)
    if upload and (upload.busy or upload.waits):
        return RedirectResponse("/import/progress", 303)
    return visit.page("import")


@router.post("/import")
def begin(
    visit: Posting,
    file: Annotated[UploadFile | None, File()] = None,
    text: Field = "",
    channel: Field = "",
) -> Response:
    name, content = (
        (channel.strip() or visit.t("pasted_chat")) + ".txt",
        io.BytesIO(text.encode(errors="replace")),
    )
    if bool(file and file.filename) == bool(text.strip()):
        raise InputError("either choose a file or paste some chat")
    given = (file.filename, file.file) if file and file.filename else (name, content)
    visit.request.app.state.imports.begin(visit.zs, *given, channel.strip() or None)
    return visit.done(None, "/import/progress")


@router.get("/import/progress")
def progress(visit: Looking) -> Response:
    if not (upload := _upload(visit)):
        return RedirectResponse("/import", 303)
    stage = upload.stage  # read once, as another thread moves it on
    return visit.page(
        "importing",
        upload=upload,
        stage=stage,
        speakers=upload.speakers.most_common(MOST_SPEAKERS) if stage == "asking" else [],
        found=visit.zs.screens.browse(Item, "due", limit=GLANCE, state=OPEN_STATES, live=False),
        changed=_changed(visit, upload) if upload.result else [],
    )


def _changed(visit: Visit, upload: Upload) -> list[tuple[Item, str]]:
    """The earlier items that the file closed, moved or handed over, from what to what."""
    before = {item.id: item for item in upload.followed}
    now = (
        visit.zs.screens.browse(Item, "due", limit=MOST_COMPARED, id=tuple(before)[:MOST_COMPARED]).rows
        if before
        else []
    )
    return [
        (item, changes.described(visit.t, was, item))
        for item in now
        if ((was := before[item.id]).who, was.due, True) != (item.who, item.due, item.is_open)
    ]


@router.post("/import/date")
def name_date(visit: Posting, start: Field) -> Response:
    if upload := _upload(visit):
        upload.date(start)
    return visit.done(None, "/import/progress")


@router.post("/import/speaker")
def name_speaker(visit: Posting, speaker: Field = "") -> Response:
    zs, upload = visit.zs, _upload(visit)
    if upload and upload.stage == "asking":
        if speaker in upload.speakers:
            if any(person.name == speaker for person in zs.people()):  # from an earlier file
                zs.link_person(zs.tenant.owners[0], speaker)
            zs.configure(owner=(*zs.tenant.owners, speaker))
        upload.judge()
    return visit.done(None, "/import/progress")


@router.post("/import/stop")
def stop(visit: Posting) -> Response:
    if upload := _upload(visit):
        upload.stop()
    return visit.done(None, "/import/progress" if upload and upload.result else "/import")


@router.post("/import/adopt")
def adopt_all(visit: Posting) -> Response:
    """Doubtful readings are left out, as adopting one would take it for a commitment."""
    imported = [item for item in visit.zs.items() if not item.live and item.state != "watching"]
    for item in imported:
        visit.zs.adopt(item.id)
    return visit.done("adopted_many", "/items", count=len(imported))
