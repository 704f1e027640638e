"""The test script of `package.json`, and the settings of Jest, Vitest and Mocha."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from posixpath import basename

from forge_hooks.core.documents import load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import JAVASCRIPT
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
from forge_hooks.runners.node.settings import Values, values_in

EXCLUDING_EXPRESSIONS = ("testPathIgnorePatterns", "modulePathIgnorePatterns")
INCLUDING = ("testMatch", "include", "roots", "spec", "files")
NAME_FILTERS = ("testNamePattern", "grep", "fgrep")
FORGIVING = (("testFailureExitCode", 0), ("dangerouslyIgnoreUnhandledErrors", True))
SCRIPT_USE = r"\b(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?(?: -\S+)* ([\w:.-]+)"


def read(snapshot: Snapshot, path: str, content: bytes) -> Entries:
    entries: Entries = {}
    try:
        if basename(path) == "package.json":
            entries["test"] = _test_script(load_object(content, path).get("scripts"))
        entries[SETTINGS] = [list(_limits(values_in(path, content)))]
    except BadInput:  # the runner will not start, so nothing is hidden
        return {}
    return {key: [placed(run, path, JAVASCRIPT) for run in entries[key]] for key in entries}


def _test_script(table: object) -> list[Run]:
    bodies = {name: str(body) for name, body in table.items()} if isinstance(table, dict) else {}
    # `test:unit`, or `cd web && npm run test:coverage`, may have taken the place of `test`.
    known = [*bodies, *re.findall(SCRIPT_USE, " ".join(bodies.values()))]
    if "test" not in bodies and any(name.startswith("test") for name in known):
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
