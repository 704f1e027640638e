"""Names that nothing declares: no scope, no runtime, and nothing else in the project."""

from __future__ import annotations

import os
import re
from functools import cache
from posixpath import basename, dirname

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import CODE, suffix
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.hosted.table import AUTO_IMPORTERS
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.undefined.components import is_from_compiler
from forge_hooks.languages.javascript.undefined.program import WHOLE_WORD
from forge_hooks.languages.javascript.undefined.scopes import is_too_early
from forge_hooks.languages.model.candidates import UNDEFINED_NAME, Candidate
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.focus import Focus
from forge_hooks.languages.treesitter.nodes import (
    enclosing,
    field,
    field_text,
    kind,
    line_of,
    occurrences,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.module import Module
    from forge_hooks.languages.javascript.undefined.program import ScriptProject

# Each of these gives a name to every file. `%b` is the name.
ASSIGNED = rb"\b(?:globalThis|global|window|self|root)\b[^\n;=]{0,40}?[.'\"]%b['\"\]]*\s*[?|]*=[^=]"
PASSED = (
    rb"(?:[gG]lobal\w*\(|\((?:global(?:This)?|window)\b)[^;]{0,2000}?(?<![\w$])%b['\"]?\s*[,:}]"
)
KINDS = rb"(?:var|let|const|function|class|interface|type|namespace|enum)"
MAKES_GLOBAL = {  # each with the signs that `matches` looks for first
    ASSIGNED: (b"global", b"window", b"self", b"root"),
    PASSED: (b"lobal", b"(window"),
    rb"(?s)declare\s+global\b.*\b" + KINDS + rb"\s+%b\b": (b"global",),
    rb"export as namespace %b\b": (b"as namespace",),
}
# In a bundler's or a linter's settings.
SET_BY_A_TOOL = rb"""(?<![\w$./-])%b['"]?\s*:|\bglobals\b[^;]*['"]%b['"]"""
# The file asks whether the global is there, or tells a linter that it is.
VOUCHED_FOR = (
    rb"typeof\s*\(?%b\s*\)?\s*[=!]=|\b(?:globalThis|global|window)\.%b(?![\w$])"
    rb"|/\*\s*globals?\s[^*]*(?<![\w$])%b(?![\w$])"
)
UNCHECKED = rb"eslint-disable\s*\*/|eslint-disable [^*]*no-undef|no-undef['\"]?:|eslint-env"
PAGE_SCRIPT = rb"\b(?:window|document|jQuery|importScripts|evaluate|electron)\b|\$[(.]"
OF_A_PAGE = (
    "close", "closed", "event", "external", "find", "history", "length", "location", "model",
    "name", "open", "origin", "parent", "port", "print", "prompt", "screen", "status", "stop",
    "top",
)  # fmt: skip
SERVER_MODULES = ("fs", "fs/promises", "child_process", "http", "https", "net", "os", "express")
OF_A_TEST = ("context", "pending", "setup", "suite")
TEST_SCRIPT = rb"\b(?:describe|it|test|context|suite)\(\s*['\"`]"
PAGES = ("*.html", "*.htm", "*.php", "*.erb", "*.ejs", "*.j2", "*.jinja*", "*manifest.json")
LISTED_TYPES = ("node", "jest", "mocha", "jasmine", "vite", "vitest", "react", "react-dom")
GLOBAL_TYPE_PACKAGES = r"@types/(?:dom-|w3c-|wicg-|web|google|.*-script$)|(?!@types/).*types$"


def name_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    reported = set()
    for node, scope in program.references(path, focus):
        name = text_of(node)
        line = line_of(node)
        if not name or name in reported or not focus.holds(line, name):
            continue
        if name in scope:
            if is_too_early(node, scope[name]) and not program.module(path).root.has_error:
                message = f"{name} is used before it is defined"
                yield Candidate(UNDEFINED_NAME, line, name, message, fix="define it first")
            continue
        reported.add(name)
        if (
            _is_dead(node)
            or _is_of_the_runtime(program, path, name)
            or _is_misread(program, path, name)
        ):
            continue
        if not _is_given_to_component(program, path, name) and not _is_ambient(program, path, name):
            certain = not _may_come_from_outside(program, path, name)
            home = _exporter(program, path, name)
            fix = f"import it from {home}" if home else ""
            message = f"{name} is not defined"
            yield Candidate(UNDEFINED_NAME, line, name, message, scope, certain=certain, fix=fix)


def first_unknown(program: ScriptProject, path: str, focus: Focus) -> str | None:
    """The first name that the whole project may have to be searched for."""
    names = (text_of(n) for n, scope in program.references(path, focus) if text_of(n) not in scope)
    return next((name for name in names if name and f" {name} " not in _runtime_globals()), None)


@cache
def _runtime_globals() -> str:
    """The names, each between spaces. Searching this once is quicker than making a set of it."""
    with open(os.path.join(os.path.dirname(__file__), "globals.txt"), encoding="utf-8") as file:
        return " ".join(["", *(line.strip() for line in file if line[0] != "#"), ""])


def _is_dead(name: Node) -> bool:
    """esbuild lists a bundle's exports in `0 && (module.exports = {name})`."""
    if name.type != "shorthand_property_identifier":
        return False
    return field_text(enclosing(name, ("binary_expression",)), "left") == "0"


def _is_of_the_runtime(program: ScriptProject, path: str, name: str) -> bool:
    """A page's `name` and a test runner's `context` are everyday variables anywhere else."""
    module = program.module(path)
    if name in OF_A_PAGE:
        return not _is_for_node(module) or bool(re.search(PAGE_SCRIPT, module.source))
    if name in OF_A_TEST and not module.is_script and program.files.kind(path) == CODE:
        return bool(re.search(TEST_SCRIPT, module.source))
    return f" {name} " in _runtime_globals()


def _is_for_node(module: Module) -> bool:
    return any(link.module.removeprefix("node:") in SERVER_MODULES for link in module.links)


def _is_misread(program: ScriptProject, path: str, name: str) -> bool:
    """Whether the grammar lost its way, and the file does more with the name than call it."""
    module = program.module(path)
    if not module.root.has_error and b"@flow" not in module.source:
        return False
    references = program.references(path, Focus({name}))
    uses = (node for node, scope in references if text_of(node) == name and name not in scope)
    calls = [use for use in uses if field(use.parent, "function") == use and _is_sound(use)]
    return len(calls) < len(re.findall(fill(WHOLE_WORD, name), module.source))


def _is_sound(node: Node) -> bool:
    """Whether the whole top-level statement around a node was understood."""
    while node.parent and kind(node.parent) != "program":
        node = node.parent
    return not node.has_error and node.type != "expression_statement"


def _is_given_to_component(program: ScriptProject, path: str, name: str) -> bool:
    """Whether a component's compiler, or a framework that imports by itself, supplies the name."""
    if suffix(path) not in JAVASCRIPT.embedded:
        return ".svelte." in path and name.startswith("$")  # a module that may use runes
    if is_from_compiler(program.source(path), program.module(path).root, name):
        return True
    # One workspace's build can compile the components of another.
    return not program.every_declared_package.isdisjoint(AUTO_IMPORTERS.declared.split())


def _is_ambient(program: ScriptProject, path: str, name: str) -> bool:
    """Whether the project itself supplies the name: in a script, a declaration or a setting."""
    if program.hosts(path).supply_name(name):
        return True
    if program.matches(path, VOUCHED_FOR, name, b"typeof", b"global", b"window"):
        return True
    for other in program.anywhere(name):
        if suffix(other) in (*JAVASCRIPT.suffixes, *JAVASCRIPT.embedded, ".html"):
            if any(
                program.matches(other, way, name, *signs) for way, signs in MAKES_GLOBAL.items()
            ):
                return True
            if suffix(other) in JAVASCRIPT.suffixes and _script_declares(
                program, other, path, name
            ):
                return True
        is_setting = other != path and program.is_settings(other) and suffix(other) != ".lock"
        if is_setting and program.matches(other, SET_BY_A_TOOL, name):
            return True
    return False


@remembered
def _is_unchecked(program: ScriptProject, path: str) -> bool:
    """Whether the file tells its linter to accept any name."""
    return program.matches(path, UNCHECKED, "", b"eslint", b"no-undef")


def _script_declares(program: ScriptProject, other: str, user: str, name: str) -> bool:
    """Whether `user` sees the name in `other`: a declaration file, or a script if it is one too."""
    if ".d." in other:
        is_global = not program.module(other).is_es_module
    else:
        is_global = program.module(user).is_script and program.module(other).is_script
    return is_global and other != user and name in program.scopes(other).top


def _may_come_from_outside(program: ScriptProject, path: str, name: str) -> bool:
    module = program.module(path)
    packages = program.declared_packages(path)
    if name.startswith(("__", "$")) or _is_unchecked(program, path):
        return True
    if program.hosts(path).may_supply_any_name():
        return True
    # Under `skipLibCheck`, an unknown type in a declaration file is only `any`.
    if path.endswith(JAVASCRIPT.types_only) or _is_implicit_global(module, name):
        return True
    if module.is_script and module.grammar == "javascript":
        is_plain_call = name[0].islower() and f"{name}(".encode() in module.source
        if not is_plain_call or _is_loaded_by_a_page(program, path):
            return True
    if _exporter(program, path, name):
        return False
    settings = program.mentioning(name, "*.config.*")  # a bundler's plugin may inject it
    if program.mentioning(name, *PAGES) or any(other != path for other in settings):
        return True
    if _has_types_package(program, path, name):
        return True
    return name[0].isupper() and _has_global_types(program, path, packages)


def _is_implicit_global(module: Module, name: str) -> bool:
    """Outside strict mode, `total = 0` makes a global."""
    if module.is_es_module or module.grammar != "javascript" or b"use strict" in module.source:
        return False
    stores = (use for use in occurrences(module.root, name) if field(use.parent, "left") == use)
    return any(
        kind(store.parent) in ("assignment_expression", "for_in_statement")
        and not enclosing(store, ("class_body",))
        for store in stores
    )


def _has_types_package(program: ScriptProject, path: str, name: str) -> bool:
    """Whether an `@types` package is named after it, as those that declare a global often are."""
    # Workspaces share them. Reading every manifest is worth it for a name used as a namespace.
    is_namespace = f"{name}.".encode() in program.source(path)
    packages = program.every_declared_package if is_namespace else program.declared_packages(path)
    typed = [p.removeprefix("@types/").replace("-", "") for p in packages if "@types/" in p]
    return name.lower() in typed or (name.startswith("JQuery") and "jquery" in typed)


def _is_loaded_by_a_page(program: ScriptProject, path: str) -> bool:
    uses_page = re.search(PAGE_SCRIPT, program.module(path).source)
    return bool(uses_page or program.mentioning(basename(path), *PAGES))


def _has_global_types(program: ScriptProject, path: str, packages: set[str]) -> bool:
    """Whether a package that we cannot read may declare global types and classes."""
    options = program.project.once(manifest.compiler_options, dirname(path))
    listed = manifest.strings([settings.get("types") for settings in options])
    return (
        any(entry.partition("/")[0] not in (*LISTED_TYPES, ".", "..") for entry in listed)
        or any(re.match(GLOBAL_TYPE_PACKAGES, package) for package in packages)
        or b"<reference types" in program.source(path)
    )


def _exporter(program: ScriptProject, user: str, name: str) -> str | None:
    files = (path for path in program.mentioning(name) if path != user)
    return next((path for path in files if name in program.module(path).exports.names), None)
