"""The manual's links lead somewhere, and it covers every command. `.ci/manual.py` runs its samples."""

import re
from pathlib import Path

import pytest

import mwpgen
from mwpgen.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_pages_that_the_code_names_exist():
    code = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("mwpgen/**/*.py"))
    assert [name for name in re.findall(r"docs/[\w/-]+\.md", code) if not (ROOT / name).exists()] == []


def test_every_command_and_public_name_is_documented():
    reference = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/reference/*.md"))
    api = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"mwpgen {name}" not in reference] == []
    assert [name for name in mwpgen.__all__ if not re.search(rf"`{name}\b", api)] == []
