"""Signing in and out, and how the console looks in this browser."""

from typing import Annotated, Literal

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse

from zhongshu.interfaces.console.rendering import sign_in_page
from zhongshu.interfaces.console.sessions import cookie, matches, set_cookie
from zhongshu.interfaces.console.visits import Field, Posting, pages

router = pages()


@router.get("/login")
def follow_link(request: Request, token: str | None = None) -> Response:
    if token is None:
        return sign_in_page(request, 200)
    if request.app.state.guard.owner_view(token.strip()) is None:
        return sign_in_page(request, 401, "wrong_token")
    response = RedirectResponse("/", 303)  # which takes the token out of the address bar
    request.app.state.sessions.start(request, response, token.strip())
    return response


@router.post("/login")
def sign_in(request: Request, token: Field = "", csrf: Field = "") -> Response:
    if not matches(csrf, cookie(request, "login")):
        return sign_in_page(request, 403, "forged")
    return follow_link(request, token)


@router.post("/logout")
def sign_out(visit: Posting) -> Response:
    response = RedirectResponse("/login", 303)
    visit.request.app.state.sessions.end(visit.request, response)
    return response


@router.post("/look")
def change_look(
    visit: Posting,
    language: Annotated[Literal["en", "zh"] | None, Form()] = None,
    theme: Annotated[Literal["light", "dark", "system"] | None, Form()] = None,
) -> Response:
    response = visit.done(None)
    for name, value in (("language", language), ("theme", theme)):
        if value:
            set_cookie(visit.request, response, name, value)
    return response
