"""The Chinese pages say nothing in code that the English ones do not, and quote the console."""

import re

import pytest
from harness import ROOT

# Each Chinese page, and the English pages that it follows.
SOURCES = {
    "README.zh.md": ["README.md"],
    "docs/qq.zh.md": [
        f"docs/{name}.md" for name in ("container", "install", "chat-commands", "alerts")
    ],
}
BLOCK = re.compile(r"^ *```\w*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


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


def test_every_chinese_page_is_checked():
    pages = [*ROOT.glob("*.zh.md"), *ROOT.glob("docs/*.zh.md")]
    assert {str(page.relative_to(ROOT)) for page in pages} == set(SOURCES)


@pytest.mark.parametrize("page", SOURCES)
def test_its_commands_and_settings_stand_in_the_english(page):
    english = set().union(*(code_of(read(source)) for source in SOURCES[page]))
    chinese = code_of(read(page))
    assert chinese
    assert chinese - english == set(), f"these are not in {SOURCES[page]}"


def test_the_words_in_corner_brackets_are_the_consoles():
    scripts = "".join(file.read_text() for file in ROOT.glob("plugins/web/static/**/*.js"))
    words = re.findall("「(.*?)」", "".join(map(read, SOURCES)))
    assert words
    assert [word for word in words if f'"{word}"' not in scripts] == []
