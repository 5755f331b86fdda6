"""The string literals of C source, each as a template with {} for every conversion."""

import re
from dataclasses import dataclass

STRING = r'"(?:\\.|[^"\\])*"'
TOKEN = re.compile(
    r"//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'"
    rf"|(?P<literal>{STRING}(?:[\s\\]*(?:{STRING}|PRI\w+))*)"
    r"|(?P<function>\w*)(?P<opening>\()|(?P<closing>\))|\w+",
    re.DOTALL,
)
CONVERSION = re.compile(r"%[-+#0-9.*]*[hlz]*[a-zA-Z%]")


@dataclass(frozen=True)
class Text:
    template: str
    line: int
    function: str  # the innermost call that it is an argument of, or ""


def template_of(literal):
    """Joins adjacent strings, as the compiler does."""
    strings = re.findall(rf"{STRING}|PRI\w+", literal)
    text = "".join("d" if string.startswith("PRI") else string[1:-1] for string in strings)
    text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], text)
    return CONVERSION.sub(lambda conversion: "%" if conversion[0] == "%%" else "{}", text)


def texts_of(source):
    calls = [""]
    for token in TOKEN.finditer(source):
        if token["opening"]:
            calls.append(token["function"] or calls[-1])
        elif token["closing"]:
            calls.pop()
        elif token["literal"]:
            line = source.count("\n", 0, token.start()) + 1
            yield Text(template_of(token["literal"]), line, calls[-1])
