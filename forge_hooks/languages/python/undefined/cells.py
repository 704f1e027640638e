"""A Jupyter notebook's cells as one Python module. A row is a line of the JSON file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.documents import load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import decode
from forge_hooks.languages.python.parse import parse_as_ours
from forge_hooks.languages.python.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A line for IPython: a magic, a shell command, an assignment from one, or a call for help.
MAGIC_LINE = r"(?m)^([ \t]*+)(?:(?:[\w, ]++= *)?[%!].*|.*\?|\?.*)$"
# IPython needs no sign before these, and `cd /data` would parse as a division.
BARE_COMMAND = r"(?:cat|cd|clear|cp|env|history|ll|ls|mkdir|mv|pip|pwd|reset|rm|run|whos?)\b[^=(]*"


class Notebook:
    """A notebook's code as one `source`. One that is damaged or is not in Python has no code."""

    def __init__(self, path: str, content: bytes) -> None:
        self.unread = ""  # the magics, and the cells that are not plain Python or are meant to fail
        self.executed: set[int] = set()  # the rows of the cells that have run without an error
        self._rows: list[int] = []
        lines: list[str] = []
        for cell, rows in _code_cells(content):
            code = self._code_of(cell).split("\n")
            lines += code
            self._rows += rows[: len(code)]
            if cell.get("execution_count"):
                self.executed.update(rows)
        self.source = Source(path, "\n".join(lines).encode(errors="replace"))

    def row_of(self, line: int) -> int:
        """The line of the JSON file that holds this line of the code."""
        return self._rows[line - 1]

    def _code_of(self, cell: dict[str, Any]) -> str:
        text = _text(cell)
        if not (text.lstrip().startswith("%%") or _fails(cell) or re.fullmatch(BARE_COMMAND, text)):
            if parse_as_ours(text):
                return text
            code = re.sub(MAGIC_LINE, r"\1pass", text)
            if parse_as_ours(code):
                self.unread += "".join(f"{magic[0]}\n" for magic in re.finditer(MAGIC_LINE, text))
                return code
        self.unread += f"{text}\n"
        return ""


def _code_cells(content: bytes) -> Iterator[tuple[dict[str, Any], list[int]]]:
    """Each cell, with the row of the file for each of its lines."""
    try:
        document = load_object(content, "")
    except BadInput:  # the syntax gate reports that
        return
    if not isinstance(document.get("cells"), list) or not _is_python(document.get("metadata")):
        return
    cells = [cell for cell in document["cells"] if isinstance(cell, dict) and "source" in cell]
    numbered = enumerate(map(str.strip, decode(content).split("\n")), 1)
    heads = [(row, text.endswith("[")) for row, text in numbered if text.startswith('"source":')]
    if len(heads) != len(cells):  # an unusual layout, such as all on one line
        heads = [(1, False)] * len(cells)
    for cell, (head, is_spread) in zip(cells, heads, strict=True):
        if cell.get("cell_type") == "code":
            count = _text(cell).count("\n") + 1
            yield cell, list(range(head + 1, head + 1 + count)) if is_spread else [head] * count


def _text(cell: dict[str, Any]) -> str:
    """A cell's code. Jupyter saves a list of lines, and some editors one string."""
    source = cell["source"]
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    return re.sub(r"\r\n?", "\n", text)


def _is_python(metadata: object) -> bool:
    """Whether the kernel is plain Python. Sage's and Spark's have names of their own in scope."""
    kernel = metadata.get("kernelspec") if isinstance(metadata, dict) else None
    if not isinstance(kernel, dict):
        return "python" in str(metadata).lower()
    is_hosted = re.search(r"(?i)sage(?!maker)|spark|glue", str(kernel))
    return "python" in str(kernel.get("language") or kernel.get("name")).lower() and not is_hosted


def _fails(cell: dict[str, Any]) -> bool:
    """Whether the cell has a saved error, which is most often there to be shown."""
    has_error = "'output_type': 'error'" in str(cell.get("outputs"))
    return has_error or "raises-exception" in str(cell.get("metadata"))
