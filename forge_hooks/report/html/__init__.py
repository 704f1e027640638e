"""A page as one HTML file, which holds no script and asks for nothing else."""

from __future__ import annotations

from importlib.resources import files

from forge_hooks import __version__
from forge_hooks.report.html.markup import Markup, tag
from forge_hooks.report.html.radius import picture
from forge_hooks.report.pages import (
    Badge,
    Block,
    Cell,
    Code,
    Figure,
    Line,
    Listing,
    Note,
    Page,
    PageSection,
    RadiusDiagram,
    Rate,
    Remark,
    Table,
    pieces,
)

# Should escaping ever fail, the browser would still run and fetch nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
)
# The class and the label of a new line, by whether a test ran it.
COVERAGE = {True: ("covered", "run"), False: ("missed", "not run"), None: ("added", "")}


def render(page: Page) -> str:
    style = Markup(files(__name__).joinpath("style.css").read_text("utf-8"))
    heading = tag("h1", page.title), _status(page.status) if page.status else ""
    body = tag(
        "body",
        tag("header", tag("div", *heading, class_="heading"), tag("p", *_prose(page.subtitle))),
        tag(
            "main",
            tag("dl", *map(_figure, page.figures), class_="figures"),
            *(tag("p", *_prose(caution), class_="caution") for caution in page.cautions),
            *map(_section, page.sections),
        ),
        tag("footer", f"Written by forge-hooks {__version__}"),
    )
    head = tag("head", HEAD, tag("title", page.title), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}"


def _figure(figure: Figure) -> Markup:
    value = tag("dd", figure.value, class_="value")
    detail = tag("dd", figure.detail)
    return tag("div", tag("dt", figure.label), value, detail, class_=figure.tone)


def _section(section: PageSection) -> Markup:
    return tag("section", tag("h2", section.title), *map(_block, section.blocks))


def _block(block: Block) -> Markup:
    match block:
        case Table():
            return _table(block)
        case Remark():
            return _remark(block)
        case Listing():
            return _listing(block)
        case RadiusDiagram():
            return picture(block.files)
    return tag("p", *_prose(block))


def _table(table: Table) -> Markup:
    """On a phone each row is a card, and its cells are named by their labels."""
    head = tag("tr", *(tag("th", name, scope="col") for name in table.header))
    labelled = (zip(table.header, row, strict=True) for row in table.rows)
    cells = ([tag("td", _cell(cell), data_label=name) for name, cell in row] for row in labelled)
    return tag("table", tag("thead", head), tag("tbody", *(tag("tr", *row) for row in cells)))


def _cell(cell: Cell) -> Markup:
    match cell:
        case Rate():
            return _rate(cell)
        case Badge():
            return _status(cell)
        case Code():
            return tag("code", cell)
    return tag("span", *_prose(cell))


def _rate(rate: Rate) -> Markup:
    """A track from none to all, with the interval as a band and the rate as a mark."""
    low, high = rate.interval
    band = tag("span", class_="band", style=f"left:{low:.1%};width:{high - low:.1%}")
    mark = tag("span", class_="mark", style=f"left:{rate.rate:.1%}")
    track = tag("span", band, mark, class_="track")
    return tag("div", tag("b", rate.percent), " ", tag("small", rate.basis), track, class_="rate")


def _status(status: Badge) -> Markup:
    return tag("span", status.words, class_=f"status {status.tone}")


def _remark(remark: Remark) -> Markup:
    where = _status(remark.severity), tag("code", remark.place), tag("small", remark.rule)
    return tag(
        "div",
        tag("div", *where, class_="where"),
        tag("p", *_prose(remark.message)),
        tag("p", "Fix: ", *_prose(remark.fix), class_="fix") if remark.fix else "",
        class_="remark",
    )


def _listing(listing: Listing) -> Markup:
    summary = tag("summary", tag("code", listing.path), " ", tag("small", listing.summary))
    hunks = (tag("div", *map(_line, hunk), class_="hunk") for hunk in listing.hunks())
    return tag("details", summary, *hunks, open="")


def _line(line: Line) -> Markup:
    kind, coverage = COVERAGE[line.covered]
    return tag(
        "div",
        tag("span", str(line.number), class_="number"),
        tag("span", "+" if line.added else "", class_="sign"),
        tag("code", line.text),
        tag("span", coverage, class_="coverage"),
        *map(_note, line.notes),
        class_=f"line {kind}" if line.added else "line",
    )


def _note(note: Note) -> Markup:
    return tag("p", tag("b", f"{note.label}: "), *_prose(note.text), class_=f"note {note.tone}")


def _prose(text: str) -> list[str]:
    return [tag("code", part) if number % 2 else part for number, part in enumerate(pieces(text))]
