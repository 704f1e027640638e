"""A blast radius as a picture: the change in the middle, and one ring for each step from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import cos, sin, tau
from typing import Any

from forge_hooks.report.html.markup import Markup, tag

File = Mapping[str, Any]
RINGS = (92, 136, 180)  # the last also holds all that lies beyond it, or at no known distance
SIZE = 400
DOT = 13
CENTRE = 38
FEWEST_PLACES = 16  # around the circle
LEGEND = (
    "Filled dots are code, and hollow ones tests. Each ring is one file further from the change. "
    "A dashed line is a link other than a chain of calls or imports, and has no distance."
)


def picture(files: Sequence[File]) -> Markup:
    """Dots are numbered and named in a list, since paths would not fit on a phone's screen."""
    branches = [[root, *_outwards(files, root)] for root in files if not _parent(files, root)]
    ordered = [file for branch in branches for file in branch]
    points = dict(_points(branches))
    drawing = tag(
        "svg",
        *(tag("circle", r=radius, class_="ring") for radius in reversed(RINGS)),
        *(_edge(file, points) for file in ordered),
        tag("g", tag("circle", r=CENTRE), tag("text", "change"), class_="centre"),
        *(_dot(file, number, points[file["path"]]) for number, file in enumerate(ordered, 1)),
        viewBox=f"{-SIZE // 2} {-SIZE // 2} {SIZE} {SIZE}",
        role="img",
        aria_label="The files in the list, in rings by their distance from the change",
    )
    names = (_entry(file, number) for number, file in enumerate(ordered, 1))
    return tag("figure", drawing, tag("ol", *names), tag("figcaption", LEGEND), class_="radius")


def _parent(files: Sequence[File], file: File) -> File | None:
    nearer = (other for other in files if (other["distance"] or 0) < (file["distance"] or 0))
    return next((other for other in nearer if other["path"] == file["through"]), None)


def _outwards(files: Sequence[File], parent: File) -> Iterator[File]:
    """Each file straight after the one that it is reached through, so that few lines cross."""
    for file in files:
        if _parent(files, file) is parent:
            yield file
            yield from _outwards(files, file)


def _points(branches: list[list[File]]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Spare places go between the branches, so that no line passes through the middle."""
    count = sum(map(len, branches))
    places = max(count, FEWEST_PLACES)
    place = 0.0
    for branch in branches:
        for file in branch:
            yield file["path"], _point(file, place / places)
            place += 1
        place += (places - count) / len(branches)


def _ring(file: File) -> int:
    return min(int(file["distance"] or len(RINGS)), len(RINGS)) - 1


def _point(file: File, turn: float) -> tuple[int, int]:
    radius = RINGS[_ring(file)]
    return round(radius * sin(tau * turn)), round(-radius * cos(tau * turn))


def _edge(file: File, points: Mapping[str, tuple[int, int]]) -> Markup:
    (x1, y1) = points.get(file["through"], (0, 0))
    (x2, y2) = points[file["path"]]
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, class_="use" if file["distance"] else "other")


def _dot(file: File, number: int, point: tuple[int, int]) -> Markup:
    parts = tag("title", file["path"]), tag("circle", r=DOT), tag("text", str(number))
    return tag("g", *parts, transform=f"translate{point}", class_=_kind(file))


def _entry(file: File, number: int) -> Markup:
    dot = tag("span", str(number), class_=f"dot {_kind(file)}")
    return tag("li", dot, tag("span", tag("code", file["path"]), tag("small", file["why"])))


def _kind(file: File) -> str:
    return "test" if file["test"] else "code"
