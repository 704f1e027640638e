"""The test script of `package.json`, and the settings of Jest, Vitest and Mocha."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from posixpath import basename

from forge_hooks.core import grammars
from forge_hooks.core.documents import load_object, load_yaml
from forge_hooks.core.errors import BadInput
from forge_hooks.core.grammars import text_of
from forge_hooks.core.text import decode
from forge_hooks.languages.treesitter.nodes import field_text, parts
from forge_hooks.runners import commands
from forge_hooks.runners.limits import (
    FORCED,
    NARROWED,
    SETTINGS,
    Entries,
    Limit,
    Run,
    excluding,
    including,
    placed,
    search,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    Values = Iterator[tuple[str, object]]  # each setting's key and value

EXCLUDING_EXPRESSIONS = ("testPathIgnorePatterns", "modulePathIgnorePatterns")
INCLUDING = ("testMatch", "include", "roots", "spec", "files")
NAME_FILTERS = ("testNamePattern", "grep", "fgrep")
# The objects that hold a runner's own settings. Others, such as `coverage`, reuse the same keys.
SECTIONS = ("test", "projects", "workspace")
CONFIGURED_IN_PACKAGE = ("jest", "mocha", "ava")
FORGIVING = (("testFailureExitCode", 0), ("dangerouslyIgnoreUnhandledErrors", True))
SCRIPT_USE = r"\b(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?(?: -\S+)* ([\w:.-]+)"


def read(path: str, content: bytes) -> Entries:
    name, entries = basename(path), {}
    try:
        if name == "package.json":
            package = load_object(content, path)
            values = _items([package.get(runner) for runner in CONFIGURED_IN_PACKAGE])
            entries["test"] = _test_script(package.get("scripts"))
        elif name.endswith((".json", ".jsonc")):
            values = _items(load_object(content, path, comments=True))
        elif name.endswith((".yml", ".yaml")):
            values = _items(load_yaml(content, path))
        else:
            tree = grammars.parse("typescript", decode(content).encode())
            values = _pairs(tree, wanted=not name.startswith("vite"))
    except BadInput:  # the runner will not start, so nothing is hidden
        return {}
    entries[SETTINGS] = [list(_limits(values))]
    return {key: [placed(run, path, "javascript") for run in entries[key]] for key in entries}


def steering_part(package: bytes | None) -> object:
    """All of a `package.json` that bears on its tests."""
    try:
        manifest = load_object(package, "package.json")
    except BadInput:
        return None
    return [manifest.get(key) for key in ("scripts", *CONFIGURED_IN_PACKAGE)]


def _test_script(table: object) -> list[Run]:
    bodies = {name: str(body) for name, body in table.items()} if isinstance(table, dict) else {}
    if "test" not in bodies and any(name.startswith("test") for name in bodies):
        return []

    def script_of(name: str) -> tuple[list[str], str]:
        body = bodies.get(name, "")
        return [used for used in re.findall(SCRIPT_USE, body) if used in bodies], body

    script = commands.inlined("test", script_of)
    as_runs = re.sub(SCRIPT_USE, lambda use: "npm test" if "test" in use[1] else use[0], script)
    return commands.of_test_script("test", script, list(commands.runs(as_runs)))


def _limits(values: Values) -> Iterator[Limit]:
    wanted: list[object] = []
    for key, value in values:
        given = value if isinstance(value, list) else [value]
        texts = [text for text in given if isinstance(text, str)]
        if key in INCLUDING:
            wanted += [glob for glob in given if not str(glob).startswith("!")]
            yield from (excluding(f"{key} {g}", g[1:]) for g in texts if g.startswith("!"))
        elif key in ("exclude", "ignore"):
            yield from (excluding(f"{key} {glob}", glob) for glob in texts)
        elif key in EXCLUDING_EXPRESSIONS:
            yield from (Limit(NARROWED, f"{key} {e}", partial(_found, e)) for e in texts)
        elif key == "testRegex" and texts:
            either = "|".join(texts)
            yield Limit(NARROWED, f"{key} {either}", partial(_not_found, either))
        elif key in NAME_FILTERS and value:
            yield Limit(NARROWED, f"{key} {value}")
        elif (key, value) in FORGIVING:
            yield Limit(FORCED, key)
    if wanted and all(isinstance(glob, str) for glob in wanted):
        globs = list(map(str, wanted))
        yield including(" ".join(globs), globs)


def _found(expression: str, path: str) -> bool:
    return search(expression.replace("<rootDir>", "^"), f"/{path}")


def _not_found(expression: str, path: str) -> bool:
    return not _found(expression, path)


def _items(settings: object) -> Values:
    for table in settings if isinstance(settings, list) else [settings]:
        for key, value in table.items() if isinstance(table, dict) else ():
            yield from _items(value) if key in SECTIONS else [(key, value)]


def _pairs(node: Node, *, wanted: bool) -> Values:
    """The settings that are written out in a script. It is read, and never run."""
    for child in node.named_children:
        if child.type != "pair":
            yield from _pairs(child, wanted=wanted)
        elif (key := field_text(child, "key").strip("'\"")) in SECTIONS:
            yield from _pairs(child, wanted=True)
        elif wanted:
            yield key, _value(child.named_children[-1])


def _value(node: Node) -> object:
    """None stands for whatever is computed."""
    text = text_of(node)
    if node.type == "array":
        return list(map(_value, parts(node)))
    if node.type in ("string", "regex"):
        return text[1:-1].replace("\\\\", "\\")
    return {"0": 0, "true": True}.get(text)
