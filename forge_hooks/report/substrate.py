"""The pre-action stages as text for a person. Each function gives the lines of one stage."""

from __future__ import annotations

from forge_hooks.core.text import clip, plural, printable, some
from forge_hooks.report.checklist import as_data
from forge_hooks.report.redact import redact
from forge_hooks.report.terminal import paint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from forge_hooks.memory.ledger.claim import ClaimJson
    from forge_hooks.substrate import results

MOST_LISTED = 5
MOST_ROWS = 15
WIDEST_CLAIM = 400


def inert(lines: Iterable[str]) -> str:
    """The lines without secrets or control characters, which even a file's name can hold."""
    masked: str = redact("\n".join(map(printable, lines)))
    return masked


def whole(result: results.AllStages) -> str:
    sections = {
        "ask": result["assumption"]["questions"],
        "route": route(result["route"]),
        "atlas": atlas(result["atlas"]),
        "impact": impact(result["impact"]),
        "predict": [some(result["predict"]["tests"])],
        "reuse": reuse(result["reuse"]),
        "context": coverage(result["context"]),
        "scope": scope(result["scope"], MOST_LISTED),
        "memory": memory(result["memory"]),
        "lean": result["lean"]["warnings"],
        "anchor": drift(result["anchor"]["drift"]),
        "verify": result["verification"]["checklist"],
    }
    lines = []
    for title, section in sections.items():
        rows = enumerate(filter(None, section))
        lines += [f"  {'' if number else title:8} {row}" for number, row in rows]
    colour = "INCOMPLETE" if result["assumption"]["questions"] else "PASS"
    return f"{paint(result['verdict'], colour)} ({result['preflight']['intent']})\n{inert(lines)}"


def preflight(data: results.Preflight) -> Iterator[str]:
    yield f"{data['verdict']} ({data['intent']})"
    yield from (f"  {question}" for question in data["assumption"]["questions"])
    lists = {"found": data["symbols"], "files": data["files"], "to create": data["new"]}
    for title, names in lists.items():
        if names:
            yield f"  {title}: {some(names)}"


def route(data: results.Route) -> Iterator[str]:
    yield f"{data['tier']} ({data['model']}): {'; '.join(data['reasons'])}"


def atlas(data: results.Atlas) -> Iterator[str]:
    for row in data["definitions"]:
        yield f"{row['name']} at {row['path']}:{row['line']}"


def impact(data: results.Impact) -> Iterator[str]:
    files = data["files"]
    if files:
        count = ("" if data["complete"] else "at least ") + plural(len(files), "file")
        over = f", over the threshold of {data['threshold']}" if data["over_threshold"] else ""
        yield f"{count}{over}: {some(files)}"


def existing(row: results.ExistingCode) -> str:
    return f"{row['name']} at {row['path']}:{row['line']}: {row['why']}"


def reuse(data: results.Reuse) -> Iterator[str]:
    yield from map(existing, data["existing"])
    for claim in data["solutions"]:
        yield from stored(claim).split("\n")


def stored(claim: ClaimJson) -> str:
    about = f" about {inert([some(claim['paths'], 2)])}" if claim["paths"] else ""
    title = f"An earlier {claim['kind']}{about}, confidence {claim['confidence']:.2f}"
    return as_data(title, claim["text"], WIDEST_CLAIM)


def coverage(data: results.Context) -> Iterator[str]:
    if data["items"]:
        size = f"{data['tokens']:,} of {data['budget']:,} tokens"
        yield f"{plural(len(data['items']), 'piece')} in {size}"
    if data["missing"]:
        yield f"cannot be assembled without {some(data['missing'])}"
    if data["uncovered"]:
        yield f"not covered: {some(data['uncovered'])}"


def context(data: results.Context) -> Iterator[str]:
    if data["text"]:
        yield from data["text"].expandtabs(4).split("\n")
    summary = "; ".join(coverage(data)) or "the task names no code in this repository"
    yield f"{'COMPLETE' if data['complete'] else 'NOT COMPLETE'}: {summary}"


def scope(data: results.Scope, most: int = MOST_ROWS) -> Iterator[str]:
    clusters = data["clusters"]
    if len(clusters) > 1:
        yield from (f"independent cluster {n}: {some(c)}" for n, c in enumerate(clusters, 1))
    elif clusters:
        yield f"one cluster: {some(clusters[0])}"
    yield from (f"coupled: {row['path']} ({row['why']})" for row in data["coupled"][:most])
    if len(data["coupled"]) > most:
        yield f"... and {len(data['coupled']) - most:,} more; --json lists them all"


def memory(data: results.Memory) -> Iterator[str]:
    for claim in data["lessons"]:
        yield from stored(claim).split("\n")
    note = data["handoff"]
    if note:
        yield from as_data("The last handoff", note, 2 * len(note)).split("\n")


def lean(data: results.Lean) -> Iterator[str]:
    size = f"{plural(len(data['files']), 'file')}, {plural(data['lines_added'], 'line')} added"
    yield f"{size}, {plural(len(data['new_definitions']), 'new definition')}"
    yield from (f"warning: {warning}" for warning in data["warnings"])
    if data["warnings"] and data["unrequested"]:
        yield f"not asked for: {some(data['unrequested'])}"


def drift(paths: Sequence[str]) -> Iterator[str]:
    if paths:
        yield f"changed, and not connected to the goal: {some(paths)}"


def anchor(data: results.Anchor) -> Iterator[str]:
    if not data["goal"]:
        yield "no goal is set"
        return
    yield f"{'goal' if data['pinned'] else 'latest task'}: {clip(data['goal'], 300)}"
    yield from (f"  on goal: {path} ({why})" for path, why in data["on_goal"].items())
    yield from (f"  drift:   {path}" for path in data["drift"])
