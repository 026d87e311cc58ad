"""A browser with no JavaScript: it follows links and submits the forms that a page really has."""

from urllib.parse import urljoin

from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from zhongshu.interfaces.http import create_app


class Page:
    def __init__(self, client, response):
        self.client, self.response, self.url = client, response, str(response.url)
        self.html = BeautifulSoup(response.text, "html.parser")

    def text(self, selector="main"):
        return " ".join(" ".join(one.get_text(" ") for one in self.html.select(selector)).split())

    def submit(self, action, **typed):
        """The first form whose action ends so, with its hidden fields."""
        form = self.html.select_one(f'form[method=post][action$="{action}"]')
        hidden = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
        sent = self.client.post(form["action"], data=hidden | typed, headers={"referer": self.url})
        return Page(self.client, sent)

    def follow(self, selector):
        return Page(self.client, self.client.get(urljoin(self.url, self.html.select_one(selector)["href"])))


class Console:
    def __init__(self, zs):
        self.app = create_app(zs)
        self.token = self.app.state.guard.generated
        self.client = TestClient(self.app, base_url="http://localhost")

    def __call__(self, path, **options):
        return Page(self.client, self.client.get(path, **options))

    def signed_in(self, token=None):
        self("/login", params={"token": token or self.token})
        return self
