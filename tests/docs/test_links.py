"""Every link in the README and the docs leads somewhere, and every picture is shown."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Each local link's file and anchor."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    found = re.findall(r'(?:\]\(|\b(?:src|href)=")(?!\w+:)([^)"#\s]*)#?([^)"\s]*)', text)
    return [((page.parent / path if path else page).resolve(), anchor) for path, anchor in found]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    plain = (re.sub(r"\]\(.*?\)|[^\w -]", "", heading) for heading in headings)
    return {heading.lower().replace(" ", "-") for heading in plain}


def broken(page):
    return [
        f"{page.name} -> {target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_every_link_leads_to_a_file_and_a_heading():
    assert [link for page in PAGES for link in broken(page)] == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text('# It\'s here\n[1](#its-here) [2](a.md#gone) ![3](b.png) <img src="c.png"> `[4](code)`')
    assert broken(page) == ["a.md -> a.md#gone", "a.md -> b.png#", "a.md -> c.png#"]


def test_every_picture_is_shown_on_a_page():
    pictures = {path.resolve() for path in (ROOT / "docs").rglob("*") if path.suffix in (".png", ".webp")}
    assert pictures - {target for page in PAGES for target, _ in links(page)} == set()
