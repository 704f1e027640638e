"""The workspaces and lone crates that have tests, and the options of `cargo test`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import join, normpath

from forge_hooks.core.paths import is_inside
from forge_hooks.languages import RUST
from forge_hooks.languages.rust.manifest import MANIFEST, document
from forge_hooks.runners.layout import Layout, Suite, nearest
from forge_hooks.runners.programs import Program

PROGRAM = Program(
    r"cargo(?: \+\S+)? (?:test|nextest run)",
    RUST,
    picking="--skip",
    dropping="--no-run --list --lib --doc",
)


def discover(layout: Layout) -> Iterator[Suite]:
    roots: list[str] = []
    for folder in layout.projects(MANIFEST):
        above = nearest(folder, roots)
        if above is None or (
            _stands_apart(layout, folder, above) and _has_rust_tests(layout, folder)
        ):
            roots.append(folder)
            yield Suite("cargo", folder)


def _has_rust_tests(layout: Layout, crate: str) -> bool:
    files = (path for path in layout.paths if path.endswith(".rs") and is_inside(path, crate))
    return any(re.search(RUST.inline_tests, layout.read(path) or b"") for path in files)


def _stands_apart(layout: Layout, crate: str, above: str) -> bool:
    """Whether `cargo test --workspace` in the folder above leaves this crate out."""
    own = layout.once(document, join(crate, MANIFEST))
    outer = layout.once(document, join(above, MANIFEST))
    if not outer:  # it is damaged, and Cargo will say so
        return False
    workspace = outer.get("workspace")
    if not isinstance(workspace, dict) or "workspace" in own:
        return True
    listed = workspace.get("exclude")
    excluded = (
        [normpath(join(above, str(path))) for path in listed] if isinstance(listed, list) else []
    )
    return any(is_inside(crate, path) for path in excluded)
