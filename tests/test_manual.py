"""The manual's links and paths lead somewhere, and every command has --help."""

import re
from pathlib import Path

import pytest

from terzetto.cli.main import COMMANDS, PROBE_FLAGS, main

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def relative_links(page):
    """Each as its file and its anchor."""
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', prose(page)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in relative_links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    linked = {file for file, _ in relative_links(README)}
    assert {page.resolve() for page in PAGES[1:]} <= linked


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in relative_links(page)}
    assert {picture.resolve() for picture in (ROOT / "docs/images").iterdir()} <= shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_file_that_is_named_exists(page):
    named = re.findall(r"`([\w-]+/[\w/-]+\.(?:py|s|inc|tsv|txt))`", prose(page))
    roots = (ROOT, ROOT / "app/terzetto")
    assert [name for name in named if not any((root / name).exists() for root in roots)] == []


@pytest.mark.parametrize("command", [*COMMANDS, *PROBE_FLAGS])
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as ending:
        main([command, "--help"])
    assert ending.value.code == 0
    assert capsys.readouterr().out.startswith("usage: terzetto")
