"""The manual: each platform's page fits a screen, and every link leads somewhere."""

import re

import pytest
from harness import ROOT

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
ADAPTERS = sorted(
    source.parent.name
    for source in ROOT.glob("plugins/*/main.c")
    if "kit_adapter_plugin(" in source.read_text()
)
assert ADAPTERS


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", [*ADAPTERS, "mcp"])
def test_a_platforms_page_fits_a_screen_and_ends_with_what_it_was_tested_against(name):
    text = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    lines = text.splitlines()
    assert len(lines) <= 50
    assert [line for line in lines if len(line) > 100 and not line.startswith("|")] == []
    assert len([word for word in text.split() if re.search(r"\w", word)]) <= 500
    assert [line for line in lines if line.startswith("#")][-1] == "## Tested against"


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def settings_of(config):
    section = ""
    for line in config.splitlines():
        if line.startswith("["):
            section = line
        elif line and not line.startswith("#"):
            yield section, line


def test_the_upgrade_page_switches_on_all_that_a_new_bot_gets():
    page = (ROOT / "docs/upgrading.md").read_text(encoding="utf-8")
    shown = set(settings_of(re.search(r"(?s)```ini\n(.*?)```", page)[1]))
    shipped = set(settings_of((ROOT / "conf/ndfc.ini").read_text(encoding="utf-8")))
    in_the_first_release = {("[plugin.alive]", "split = true")}
    assert shown == shipped - in_the_first_release
