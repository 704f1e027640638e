"""Markdown's code fences, headings and front matter, read line by line; and quoting as code.

Hooks load this, so it uses neither a parser library nor regular expressions. It follows CommonMark
but does not track lists, so a fence may open at any indentation.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

PROSE = "prose"
OPENING = "opening"
CODE = "code"
CLOSING = "closing"
MOST_INDENT = 3  # one more space makes a line indented code
DEEPEST_HEADING = 6


class Fences:
    """Follows the code fences of a text that is given to `read` one line at a time."""

    def __init__(self) -> None:
        self.mark = ""  # the backticks or tildes of the fence that is open, if one is
        self.label = ""  # the first word after them, which names the language
        self.quoted = False  # the fence stands in a block quote
        self._column = 0

    def read(self, line: str) -> str:
        """What this line is: `PROSE`, `OPENING`, `CODE` or `CLOSING`."""
        if self.quoted and not line.lstrip().startswith(">"):
            self.mark = ""
            self.quoted = False
        if not self.mark:
            return OPENING if self._open(line) else PROSE
        if self._is_closed_by(line):
            self.mark = ""
            self.quoted = False
            return CLOSING
        return CODE

    def _open(self, line: str) -> bool:
        if "```" not in line and "~~~" not in line:
            return False
        bare = _without_bullet(line.lstrip("> \t"))
        if not bare.startswith(("```", "~~~")):
            return False
        info = bare.lstrip(bare[0])
        if bare[0] == "`" and "`" in info:  # a code span
            return False
        margin = line.removesuffix(bare)
        self.mark = bare.removesuffix(info)
        self.label = "".join(info.split()[:1])
        self.quoted = ">" in margin
        self._column = len(margin.expandtabs(4))
        return True

    def _is_closed_by(self, line: str) -> bool:
        bare = line.lstrip("> \t" if self.quoted else " \t")
        if not bare.startswith(self.mark) or bare.rstrip().strip(self.mark[0]):
            return False
        return len(line.removesuffix(bare).expandtabs(4)) <= self._column + MOST_INDENT


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this breaks only where an editor does, so line numbers agree."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line with its number, and whether it is part of a fenced block, fences included."""
    fences = Fences()
    for number, line in enumerate(split_lines(text), 1):
        yield number, line, fences.read(line) != PROSE


def heading(line: str) -> tuple[int, str]:
    """The level and title of a `#` heading. Any other line gives `(0, "")`."""
    bare = line.lstrip(" ")
    rest = bare.lstrip("#")
    level = len(bare) - len(rest)
    indent = len(line) - len(bare)
    if not 0 < level <= DEEPEST_HEADING or indent > MOST_INDENT or rest[:1].strip():
        return 0, ""
    title = rest.rstrip()
    unclosed = title.rstrip("#")
    return level, (unclosed if unclosed.endswith((" ", "\t")) else title).strip()


def front_matter(text: str) -> tuple[int, str]:
    """The number of its first line, and the text between the `---` lines. Else `(0, "")`."""
    if not text.lstrip().startswith("---"):
        return 0, ""
    rows = split_lines(text)
    first = next(index for index, row in enumerate(rows) if row.strip())
    if rows[first].strip() == "---":
        for end in range(first + 1, len(rows)):
            if rows[end].rstrip() == "---":
                return first + 2, "\n".join(rows[first + 1 : end])
    return 0, ""


def code_span(text: str) -> str:
    """Text as code within a sentence, whatever backticks it holds itself."""
    fence = fence_for(text, "`")
    pad = " " if "`" in text else ""
    return text and f"{fence}{pad}{text}{pad}{fence}"


def fence_for(text: str, fence: str = "```") -> str:
    """More backticks than any run of them in the text."""
    while fence in text:
        fence += "`" * len(fence)
    return fence


def _without_bullet(line: str) -> str:
    marker, _, rest = line.partition(" ")
    is_number = marker[:-1].isdigit() and marker.endswith((".", ")"))
    return rest.lstrip() if is_number or marker in ("-", "*", "+") else line
