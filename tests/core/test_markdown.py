import random

import pytest
from markdown_it import MarkdownIt

from forge_hooks.core import markdown

ROWS = (
    "", "text", "```", "````", "```py", "``` sh x", "```a```", "~~~", "~~~~", "~~~ `a`", "``",
    "``` ", "# One", "## Two ##", "### C#", "#", "# #", "#tag", "####### seven", "   # Indented",
    "#\tTab", "## a \\#", "text ```",
)  # fmt: skip


def fenced_lines(text):
    return [number for number, _, fenced in markdown.lines(text) if fenced]


def test_fences_and_headings_are_those_of_commonmark():
    chance, parser = random.Random(1), MarkdownIt()
    for _ in range(600):
        text = "\n".join([*chance.choices(ROWS, k=8), "end"])
        tokens = parser.parse(text)
        fences = [token.map for token in tokens if token.type == "fence"]
        assert fenced_lines(text) == [n + 1 for span in fences for n in range(*span)], text
        expected = [
            (int(token.tag[1]), tokens[index + 1].content)
            for index, token in enumerate(tokens)
            if token.type == "heading_open"
        ]
        found = [markdown.heading(line) for _, line, fenced in markdown.lines(text) if not fenced]
        assert [heading for heading in found if heading[0]] == expected, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. ```sh\n   a\n   ```\nb", [1, 2, 3]),
        ("- a\n  - b\n\n      ```\n      c\n      ```\nd", [4, 5, 6]),
        ("> ```\n> a\n> ```\n> b", [1, 2, 3]),
        ("> ```\n> a\nb", [1, 2]),
        ("```\n> ```\n    ```\n- ```\n```\nb", [1, 2, 3, 4, 5]),
        ("a\r\n```\r\nb\x0c\r\n```\rc", [2, 3, 4]),
    ],
)
def test_fences_in_lists_and_quotes(text, expected):
    assert fenced_lines(text) == expected


def test_an_open_fence_is_known_by_its_mark_and_label():
    fences = markdown.Fences()
    assert fences.read("- ````bash title=x") == markdown.OPENING
    assert fences.read("  ```") == markdown.CODE
    assert (fences.mark, fences.label) == ("````", "bash")
    assert [fences.read("  ````"), fences.read("a")] == [markdown.CLOSING, markdown.PROSE]
    assert not fences.mark


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\na: 1\nb: 2\n---\nbody\n---\n", (2, "a: 1\nb: 2")),
        ("\r\n--- \r\na: 1\r\n---", (3, "a: 1")),
        ("---\na: 1\n", (0, "")),
        ("----\na: 1\n---\n", (0, "")),
        ("text\n---\na: 1\n---\n", (0, "")),
    ],
)
def test_front_matter(text, expected):
    assert markdown.front_matter(text) == expected
