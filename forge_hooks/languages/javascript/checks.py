"""How strictly `tsconfig.json` checks the project, and the scripts that may run a checker."""

from __future__ import annotations

import re
from posixpath import basename

from forge_hooks.core.documents import load_object
from forge_hooks.core.text import decode
from forge_hooks.languages import language_of

STRICT_FAMILY = (
    "noImplicitAny", "noImplicitThis", "strictFunctionTypes", "strictNullChecks",
    "strictPropertyInitialization", "useUnknownInCatchVariables",
)  # fmt: skip
TIGHTENING = ("checkJs", "noEmitOnError", "noImplicitReturns", "noUncheckedIndexedAccess")
NEXT_ESCAPES = ("ignoreBuildErrors", "ignoreDuringBuilds")


def strictness(path: str, content: bytes) -> dict[str, int]:
    if basename(path).startswith("next.config"):
        code = re.sub(r"(?m)^\s*//.*", "", decode(content))
        return {key: -bool(re.search(rf"\b{key}\W*:\s*true", code)) for key in NEXT_ESCAPES}
    document = load_object(content, path, comments=True)
    options = document.get("compilerOptions")
    if not isinstance(options, dict):
        return {}
    levels = {"noCheck": -(options.get("noCheck") is True)}
    inherits = "extends" in document
    for key in ("strict", *STRICT_FAMILY, *TIGHTENING):
        value = options.get(key, options.get("strict") if key in STRICT_FAMILY else None)
        if value is False and inherits:  # it overrides its base
            levels[key] = -1
        elif value is not None or not inherits:
            levels[key] = int(value is True)
    return levels


def exemptions(path: str, content: bytes) -> set[str]:
    is_settings = basename(path).startswith(("tsconfig", "jsconfig"))
    globs = load_object(content, path, comments=True).get("exclude") if is_settings else None
    named = map(str, globs) if isinstance(globs, list) else ()
    # A folder or a pattern is how builds and tests are kept out. One source file stands out.
    return {name for name in named if "*" not in name and language_of(name)}


def scripts(path: str, content: bytes) -> dict[str, str]:
    table = load_object(content, path).get("scripts") if basename(path) == "package.json" else None
    return {name: str(body) for name, body in table.items()} if isinstance(table, dict) else {}
