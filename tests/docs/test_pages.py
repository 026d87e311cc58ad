"""The pages lead where they say, and name what the product has."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from zhongshu.interfaces.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", read(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    listed = read(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in listed] == []


def test_the_command_line_page_lists_every_command():
    listed = set(re.findall(r"`([a-z-]+)[` ]", read(ROOT / "docs/cli.md")))
    assert set(typer.main.get_command(app).commands) <= listed


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_sample_chat_shows_two_promises_kept_and_one_hanging(cli, readme):
    line = re.search(r"^zhongshu (ingest .*)", read(ROOT / readme), re.M)[1]
    command, sample, *options = shlex.split(line, comments=True)
    assert "3 tracked, 2 kept, 1 open" in cli(command, ROOT / sample, *options).stdout
