"""A page as GitHub's Markdown, for a pull request or a job summary."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from forge_hooks.core.markdown import code_span, fence_for
from forge_hooks.core.text import printable
from forge_hooks.report.pages import (
    Badge,
    Block,
    Cell,
    Code,
    Figure,
    Line,
    Listing,
    Page,
    RadiusDiagram,
    Remark,
    Table,
    pieces,
)

LIMIT = 60_000  # a comment on GitHub holds 65,536 characters
LEFT_OUT = "_Some parts were left out for length. The HTML page has them._"
# Words that a host would turn into a link, a mention or an emoji.
AS_CODE = re.compile(r"(?i)((?<![^\s`])[^\s`]*(?:[@#]|://|www\.|:\w+:|\bgh-\d)[^\s`]*)")


def render(page: Page) -> str:
    """The page as Markdown, with a final newline so that more can be appended to a job summary."""
    return "\n\n".join(_within_limit(list(_parts(page)))) + "\n"


def _within_limit(parts: list[str]) -> list[str]:
    excess = sum(len(part) + 2 for part in parts) - LIMIT
    if excess <= 0:
        return parts
    # The longest go first, so that a large diff never crowds out a finding or a waiver.
    for longest in sorted(range(len(parts)), key=lambda at: (len(parts[at]), at), reverse=True):
        excess -= len(parts[longest]) + 2
        parts[longest] = ""
        if excess <= 0:
            break
    return [*filter(None, parts), LEFT_OUT]


def _parts(page: Page) -> Iterator[str]:
    yield f"## {_text(page.title)}" + (f": {page.status}" if page.status else "")
    yield _text(page.subtitle)
    yield "\n".join(map(_figure, page.figures))
    yield from (f"> {_text(caution)}" for caution in page.cautions)
    for section in page.sections:
        yield f"### {section.title}"
        yield from map(_block, section.blocks)


def _figure(figure: Figure) -> str:
    detail = f" ({_text(figure.detail)})" if figure.detail else ""
    return f"- {figure.label}: **{_text(figure.value)}**{detail}"


def _block(block: Block) -> str:
    match block:
        case Table():
            rule = "|---" * len(block.header) + "|"
            return "\n".join([_row(block.header), rule, *map(_row, block.rows)])
        case Remark():
            words = (_cell(block.severity), _code(block.place), _text(block.message))
            item = " ".join(filter(None, ["-", *words, _code(block.rule)]))
            return f"{item}\n  - Fix: {_text(block.fix)}" if block.fix else item
        case Listing():
            lines = _folded("Lines", _diff(block), is_open=block.has_faults)
            return f"{_code(block.path)}: {block.summary}\n\n{lines}"
        case RadiusDiagram():  # the table is for wherever Mermaid is not drawn
            rows = [[Code(file["path"]), file["why"]] for file in block.files]
            table = _block(Table(["File", "How"], rows))
            diagram = _fenced("mermaid", block.mermaid)
            return f"{table}\n\n{_folded('Diagram', diagram)}"
    return _text(block)


def _row(cells: Sequence[Cell]) -> str:
    """A table row. `|` is escaped even in code, since GitHub splits the cells first."""
    return "| " + " | ".join(_cell(cell).replace("|", r"\|") for cell in cells) + " |"


def _cell(cell: Cell) -> str:
    if isinstance(cell, Badge):
        return f"**{_text(cell.words)}**"
    return _code(cell) if isinstance(cell, Code) else _text(str(cell))


def _diff(listing: Listing) -> str:
    hunks = ("\n".join(map(_line, hunk)) for hunk in listing.hunks())
    return _fenced("diff", "\n   ...\n".join(hunks))


def _line(line: Line) -> str:
    notes = [f"{note.label}: {note.text}" for note in line.notes]
    if line.covered is False:
        notes.insert(0, "No test runs this line")
    shown = f"{'+' if line.added else ' '}{line.number:5} {line.text}"
    return "\n".join(map(printable, [shown, *(f"!      ^ {note}" for note in notes)]))


def _folded(summary: str, content: str, *, is_open: bool = False) -> str:
    opening = "<details open>" if is_open else "<details>"
    return f"{opening}<summary>{summary}</summary>\n\n{content}\n\n</details>"


def _text(text: str) -> str:
    parts: list[str] = []
    for number, piece in enumerate(pieces(printable(text).strip())):
        parts += [piece] if number % 2 else AS_CODE.split(piece)
    plain = [re.sub(r"[\\`*_\[\]<>&~$]", r"\\\g<0>", piece) for piece in parts[::2]]
    plain[0] = re.sub(r"^(\d*)([-+=.)])(?!\d)", r"\1\\\2", plain[0])  # or it would start a list
    # Two spans with nothing between them would run their backticks together.
    return plain[0] + "".join(
        code_span(span) + (after or " ") for span, after in zip(parts[1::2], plain[1:], strict=True)
    ).rstrip(" ")


def _code(text: str) -> str:
    return code_span(printable(text))


def _fenced(language: str, content: str) -> str:
    fence = fence_for(content)
    return f"{fence}{language}\n{content}\n{fence}"
