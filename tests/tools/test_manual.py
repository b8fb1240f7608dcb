"""Every link in the README and the manual leads somewhere, and so does every mention of a page."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = ("firmware", "host", "tools", "examples", "tests")


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def links(page):
    """The targets of the page's links and pictures, without those on the web."""
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [child.attrGet("href") or child.attrGet("src") for child in inline]
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them of the headings."""
    found = tokens(page)
    headings = [found[n + 1].content for n, t in enumerate(found) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_missing_page_picture_or_anchor_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# At 3.3 V\n\n[a](#at-33-v) [b](#at-5-v) [c](gone.md) ![d](gone.svg)\n")
    assert broken_links(page) == ["#at-5-v", "gone.md", "gone.svg"]


def test_the_readme_leads_to_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert set(PAGES[1:]) <= listed


def test_every_page_that_the_source_names_exists():
    files = [ROOT / "Makefile"]
    for folder in SOURCES:
        files += [f for f in (ROOT / folder).rglob("*") if f.suffix in (".py", ".conf", ".mjs")]
    named = {
        (file, name)
        for file in files
        for name in re.findall(r"\bdocs/[\w/-]+\.(?:md|svg)", file.read_text())
    }
    assert named
    assert [(file, name) for file, name in named if not (ROOT / name).exists()] == []
