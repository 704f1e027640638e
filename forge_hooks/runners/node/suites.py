"""The packages that have tests, and the options of the tools that run them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import join, normpath, relpath

from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import is_inside, is_named, matches
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.javascript.manifest import PACKAGE, document, table
from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.node.scripts import member_filters, only_calls_members, test_scripts
from forge_hooks.runners.programs import Program

BUN_PROJECT = ("bun.lock", "bun.lockb", "bunfig.toml")
PROGRAM = Program(
    r"jest|vitest|mocha|_mocha|ava|tape?|jasmine|(?:node|tsx)(?: -\S+)* --test|(?:bun|deno) test",
    JAVASCRIPT,
    picking="-t --testNamePattern --testPathPattern --testPathPatterns -g --grep --fgrep "
    "--testPathIgnorePatterns --test-name-pattern --test-skip-pattern --match",
    dropping="--listTests --onlyChanged --changed --dry-run --test-only --version --help",
    plain_call=r"(npx )?(jest|vitest|mocha)|bun test|node --test",
)


def discover(layout: Layout) -> Iterator[Suite]:
    members: list[str] = []  # globs for the packages that a suite above them stands for
    for folder in layout.projects("package.json"):
        if matches(folder, members):
            continue
        manifest = _manifest(layout, folder)
        scripts = _scripts(manifest)
        if only_calls_members(scripts):
            members += _filtered_out(layout, folder, member_filters(scripts))
        chosen = _test_scripts(manifest)
        if chosen:
            yield from (Suite("node", folder, text, script=name) for name, text in chosen.items())
            members += (f"/{normpath(join(folder, g))}" for g in _members(layout, folder, manifest))
        elif _has_bun_tests(layout, folder):
            yield Suite("node", folder, command="bun test")
            members.append(f"/{join(folder, '*')}")


def _members(layout: Layout, folder: str, manifest: dict[str, object]) -> list[str]:
    """A workspace's globs. A list that we cannot read stands for every package below."""
    pnpm = join(folder, "pnpm-workspace.yaml")
    if pnpm in layout.paths:
        from forge_hooks.core.documents import load_yaml

        try:
            listed = load_yaml(layout.read(pnpm) or b"", pnpm)
        except BadInput:
            listed = None
    elif (listed := manifest.get("workspaces")) is None:
        return []
    globs = listed.get("packages") if isinstance(listed, dict) else listed
    if not isinstance(globs, list) or re.search(r"[{(]", str(globs)):
        return ["*"]
    return [glob for glob in map(str, globs) if glob.strip("./")]


def _filtered_out(layout: Layout, top: str, filters: list[str]) -> Iterator[str]:
    """A glob for each member that pnpm's filters leave out."""
    wanted = [selector for selector in filters if selector[0] != "!"]
    unwanted = [selector[1:] for selector in filters if selector[0] == "!"]
    for folder in layout.projects(PACKAGE) if filters else ():
        if folder == top or not is_inside(folder, top):
            continue
        name = str(_manifest(layout, folder).get("name"))
        spellings = (f"./{relpath(folder, top or '.')}", name, name.rpartition("/")[2])
        is_wanted = not wanted or any(_selects(selector, spellings) for selector in wanted)
        if not is_wanted or any(_selects(selector, spellings[:2]) for selector in unwanted):
            yield f"/{folder}"


def _selects(selector: str, spellings: Sequence[str]) -> bool:
    from fnmatch import fnmatchcase

    return any(fnmatchcase(spelling, selector.rstrip("/")) for spelling in spellings)


def _has_bun_tests(layout: Layout, folder: str) -> bool:
    """`bun test` needs no script. But Bun may be only the installer, so a test must name it."""
    if not any(join(folder, name) in layout.paths for name in BUN_PROJECT):
        return False
    # Where a package below has a script of its own, that script knows best.
    below = (other for other in layout.projects("package.json") if is_inside(other, folder))
    if any(_test_scripts(_manifest(layout, other)) for other in below):
        return False
    scripts = (
        path
        for path in layout.paths
        if path.endswith(JAVASCRIPT.suffixes) and is_inside(path, folder)
    )
    tests = (path for path in scripts if is_named(path, JAVASCRIPT.test_names))
    return any("bun:test" in layout.text(path) for path in tests if not layout.is_aside(path))


def _test_scripts(manifest: dict[str, object]) -> dict[str, str]:
    """The text of each script that is to be run, by its name."""
    scripts = _scripts(manifest)
    if only_calls_members(scripts):
        return {}
    return {name: scripts[name] for name in test_scripts(scripts)}


def _scripts(manifest: dict[str, object]) -> dict[str, str]:
    return {name: str(text) for name, text in table(manifest, "scripts").items()}


def _manifest(layout: Layout, folder: str) -> dict[str, object]:
    """A damaged one is taken to have tests, so that the package manager says what is wrong."""
    manifest = layout.once(document, join(folder, PACKAGE))
    return {"scripts": {"test": "test"}} if manifest is None else manifest
