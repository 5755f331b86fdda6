"""The Chinese pages say nothing in code that the English ones do not, and their links lead on."""

import re

import pytest
from harness import ROOT

# Each Chinese page, and the English pages that it follows.
SOURCES = {
    "README.zh.md": ["README.md"],
    "docs/qq.zh.md": ["docs/container.md", "docs/chat-commands.md", "docs/alerts.md"],
}
BLOCK = re.compile(r"^ *```\w*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", SOURCES)


def read(page):
    return (ROOT / page).read_text()


def code_of(text):
    """Each line of a block without its comment, and each span. A setting has its section first."""
    code = {" ".join(span.split()) for span in re.findall("`([^`]+)`", BLOCK.sub("", text))}
    for block in BLOCK.findall(text):
        section = ""
        for line in block.splitlines():
            line = re.sub(r"(^|\s)#.*", "", line).strip()
            if line.startswith("["):
                section = line
            elif line:
                code.add(f"{section} {line}".strip())
    return code


def anchors_of(text):
    headings = re.findall("^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_chinese_page_is_checked():
    pages = [*ROOT.glob("*.zh.md"), *ROOT.glob("docs/*.zh.md")]
    assert {str(page.relative_to(ROOT)) for page in pages} == set(SOURCES)


@each_page
def test_its_commands_and_settings_stand_in_the_english(page):
    english = set().union(*(code_of(read(source)) for source in SOURCES[page]))
    chinese = code_of(read(page))
    assert chinese
    assert chinese - english == set(), f"these are not in {SOURCES[page]}"


@pytest.mark.parametrize("page", [*SOURCES, "docs/container.md"])
def test_its_links_resolve(page):
    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page))
    assert links
    for path, anchor in links:
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.is_file(), path
        assert not anchor or anchor in anchors_of(target.read_text()), f"{path}#{anchor}"


def test_the_words_in_corner_brackets_are_the_consoles():
    scripts = "".join(file.read_text() for file in ROOT.glob("plugins/web/static/**/*.js"))
    words = re.findall("「(.*?)」", "".join(map(read, SOURCES)))
    assert words
    assert [word for word in words if f'"{word}"' not in scripts] == []
