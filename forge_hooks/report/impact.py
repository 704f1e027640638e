"""A blast radius as text, JSON or a Mermaid diagram."""

from __future__ import annotations

from forge_hooks.core.text import plural
from forge_hooks.report.redact import redact
from forge_hooks.report.text import safe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.impact import Impact
    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.users import Use

MOST_EXPLAINED = 10
MOST_LISTED = 40
MOST_DRAWN = 25


def render(impact: Impact, style: str) -> str:
    if style == "json":
        import json

        return json.dumps(redact(as_json(impact)), indent=2)
    return as_mermaid(impact) if style == "mermaid" else as_text(impact)


def as_json(impact: Impact) -> dict[str, object]:
    return {
        "files": impact.files,
        "tests": impact.tests,
        "targets": list(dict.fromkeys(target.address for target in impact.targets)),
        "complete": impact.complete,
        "estimate": impact.is_estimate,
    }


def hop_as_json(hop: Use) -> dict[str, object]:
    return {
        "path": hop.user.path,
        "line": hop.line,
        "caller": hop.user.name,
        "kind": hop.verb,
        "target": hop.used.address,
        "certain": hop.certain,
    }


def describe_hop(hop: Use) -> str:
    verb = hop.verb if hop.certain else f"probably {hop.verb}"
    user = hop.user.name or "the module"
    return safe(f"{hop.user.path}:{hop.line}: {user} {verb} {_label(hop.used)}")


def as_text(impact: Impact) -> str:
    targets = list(dict.fromkeys(target.address for target in impact.targets))
    lines = [safe(f"Target: {address}") for address in targets[:MOST_EXPLAINED]]
    if len(targets) > MOST_EXPLAINED:
        lines.append(f"... and {plural(len(targets) - MOST_EXPLAINED, 'more target')}")
    tests = impact.tests
    others = _others(impact)
    heading = f"{plural(len(tests), 'test file')}, the likeliest to fail first:"
    lines += ["", heading if tests else "No test was found to reach it.", *_explain(impact, tests)]
    if others:
        lines += ["", f"{plural(len(others), 'other file')}, the nearest first:"]
        lines += _explain(impact, others)
    if impact.is_estimate:
        lines += [
            "",
            "The tests are an estimate from the code: no recorded run covers all of this.",
        ]
    if not impact.complete:
        lines += ["", "This repository is large, so only the nearest were found; --all finds all."]
    return "\n".join(lines)


def _others(impact: Impact) -> list[str]:
    tests = set(impact.tests)
    return [path for path in impact.files if path not in tests]


def _explain(impact: Impact, paths: list[str]) -> list[str]:
    """Lines that say why each path is reached: every hop for the first few, then only one."""
    lines = []
    for number, path in enumerate(paths[:MOST_LISTED]):
        reason = impact.reason(path)
        hops = [safe(reason)] if isinstance(reason, str) else list(map(describe_hop, reason))
        if number >= MOST_EXPLAINED and len(hops) > 1:
            hops = [f"{hops[0]}, and {plural(len(hops) - 1, 'more hop')}"]
        lines += [f"  {safe(path)}", *(f"      {hop}" for hop in hops)]
    if len(paths) > MOST_LISTED:
        lines.append(f"  ... and {len(paths) - MOST_LISTED:,} more; --json lists them all")
    return lines


def as_mermaid(impact: Impact) -> str:
    nodes: dict[str, str] = {}

    def node(*parts: str) -> str:
        return nodes.setdefault("<br>".join(map(_escaped, filter(None, parts))), f"n{len(nodes)}")

    targets = list(dict.fromkeys(node(target.name, target.path) for target in impact.targets))
    edges = []
    for path in impact.tests[:MOST_DRAWN] + _others(impact)[:MOST_DRAWN]:
        reason = impact.reason(path)
        if isinstance(reason, str):
            node(path)
            continue
        for hop in reason:
            user = node(hop.user.name, hop.user.path)
            used = node(hop.used.name, hop.used.path)
            edges.append(f"  {user} {'-->' if hop.certain else '-.->'}|{hop.verb}| {used}")
    boxes = [f'  {name}["{label}"]' for label, name in nodes.items()]
    styles = [f"  style {name} stroke-width:3px" for name in targets]
    return "\n".join(["flowchart LR", *boxes, *dict.fromkeys(edges), *styles])


def _label(symbol: Symbol) -> str:
    return symbol.name or symbol.path


def _escaped(text: str) -> str:
    """Mermaid reads a label as Markdown and HTML, so all but plain characters go as entities."""
    marks = " ./-" if "__" in text or text.endswith("_") else " ./-_"
    return "".join(c if c.isalnum() or c in marks else f"#{ord(c)};" for c in safe(text))
