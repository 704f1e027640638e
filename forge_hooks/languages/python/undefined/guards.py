"""Signs that the author knows a name may be missing: a guard around it, or a comment beside it."""

from __future__ import annotations

import ast
import re

from forge_hooks.languages.model.candidates import (
    MISSING_ATTRIBUTE,
    UNDEFINED_NAME,
    UNKNOWN_KEYWORD,
)
from forge_hooks.languages.python.source import Definition, Source, last_name, span
from forge_hooks.languages.python.undefined.suspect import Suspect

IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
RAISES = {
    UNDEFINED_NAME: {"NameError", "UnboundLocalError"},
    MISSING_ATTRIBUTE: {"AttributeError"},
    UNKNOWN_KEYWORD: {"TypeError"},
}
CATCH_ALL = {"Exception", "BaseException"}
# A condition on the version of Python or of a package.
VERSION_TEST = (
    r"(?i:version(?:_info|__)|[a-z]_version\b|\bpy_?(?:[23]|thon[23]|py))|VERSION|Version\("
)
# A condition on the platform, or on what is installed.
FEATURE_TEST = (
    r"platform|os\.name|implementation|find_spec|\b(?:HAS|HAVE|IS)_[A-Z]|(?i:_(?:available|installed)\b)"
    r"|(?i:\b(?:is_)?(?:win(?:dows|32)?|macos|darwin|linux)\b)"
)
PREPARES_IMPORTS = r"sys\.path(?:\.insert|\.append|\[)|importorskip\(|syspath|addsitedir\("
IGNORE = (
    r"#.*\b(?:(?:type|ty|pyright|pyrefly): *ignore|(?i:noqa)(?! *:)|(?i:noqa) *:.*\bF(?:4|82)"
    r"|pylint: *disable.*(?:import-error|no-member|no-name-in|undefined-var|unexpected-keyword))"
)
# A bare `flake8: noqa` is about style, and would switch the gate off for the file's whole life.
IGNORE_FILE = r"# *(?:flake8|ruff): *noqa:.*F82"


def is_guarded(suspect: Suspect) -> bool:
    """Whether the code around the suspect expects it to fail, or runs only where it cannot."""
    source, deferred = suspect.source, False
    for outer, child in source.enclosing(suspect.node):
        if not deferred and _catches(suspect, outer, child):
            return True
        if any(_asks_first(suspect, test) for test in _conditions(outer, child)):
            return True
        if suspect.rule not in RAISES and _prepares_imports(source, outer, child):
            return True
        deferred |= isinstance(outer, ast.FunctionDef | ast.AsyncFunctionDef)
    return False


def ignoring_line(suspect: Suspect) -> int | None:
    """The line of a comment that tells checkers to leave the suspect alone."""
    source = suspect.source
    around = [suspect.node, *(outer for outer, _ in source.enclosing(suspect.node))]
    statement = next(node for node in around if isinstance(node, ast.stmt))
    first, last = span(suspect.node)
    for number in (*range(first, last + 1), statement.lineno):
        if "#" in (line := source.lines[number - 1]) and re.search(IGNORE, line):
            return number
    code_starts = span(source.tree.body[0])[0]
    for number, line in enumerate(source.lines, 1):
        if line.startswith("#") and (":" in line) and ("noqa" in line or "ignore" in line):
            on_top = number < code_starts and re.match(r"# *ty(pe)?: *ignore", line)
            if on_top or re.match(IGNORE_FILE, line):
                return number
    return None


def _catches(suspect: Suspect, outer: ast.AST, child: ast.AST) -> bool:
    raised = RAISES.get(suspect.rule, IMPORT_ERRORS)
    if isinstance(outer, ast.ExceptHandler):  # the fallback for another version
        return bool(outer.type and _names_in(outer.type) & (raised | IMPORT_ERRORS))
    if isinstance(outer, ast.Try | ast.TryStar) and child in outer.body:
        caught = {n for h in outer.handlers for n in (_names_in(h.type) if h.type else CATCH_ALL)}
    elif isinstance(outer, ast.With) and child in outer.body:
        calls = [item.context_expr for item in outer.items]
        expecting = (c for c in calls if re.search(r"(?i)raises|suppress", last_name(c)))
        caught = {name for call in expecting for name in _names_in(call)}
    else:
        return False
    if caught & raised:
        return True
    # A catch-all is there for the suspect only if little else in it could fail.
    is_whole_value = getattr(child, "value", None) is suspect.node
    probing = len(outer.body) == 1 and (suspect.rule == MISSING_ATTRIBUTE or is_whole_value)
    return bool(caught & CATCH_ALL) and (probing or suspect.rule not in RAISES)


def _conditions(outer: ast.AST, child: ast.AST) -> list[ast.expr]:
    """What decides whether `child` runs: a test, an earlier exit or a decorator that skips."""
    tests: list[ast.expr] = []
    if isinstance(outer, ast.If | ast.IfExp | ast.While) and child is not outer.test:
        tests.append(outer.test)
    elif isinstance(outer, ast.BoolOp):
        tests += [value for value in outer.values if value is not child]
    elif isinstance(outer, Definition):
        tests += [d for d in outer.decorator_list if last_name(d).lower().startswith("skip")]
    for earlier in _before(outer, child):
        if isinstance(earlier, ast.If) and isinstance(earlier.body[-1], ast.Return | ast.Continue):
            tests.append(earlier.test)
    return tests


def _asks_first(suspect: Suspect, test: ast.expr) -> bool:
    text = ast.unparse(test)
    if f"'{suspect.symbol}'" in text and re.search(r"attr\(|dir\(|vars\(|als\(\)|__dict__", text):
        return True
    if suspect.rule == UNDEFINED_NAME:
        return bool(re.search(r"version_info|(?i:\bpy(?:thon)?_?[23])|str is (?:not )?bytes", text))
    if suspect.rule == MISSING_ATTRIBUTE and re.search(
        r"hasattr\((?:sys|os)\b|getattr\(sys\b", text
    ):
        return True
    return bool(re.search(f"{VERSION_TEST}|{FEATURE_TEST}", text))


def _prepares_imports(source: Source, outer: ast.AST, child: ast.AST) -> bool:
    simple = (s for s in _before(outer, child) if not isinstance(s, Definition))
    return any(re.search(PREPARES_IMPORTS, source.text_of(statement)) for statement in simple)


def _before(outer: ast.AST, child: ast.AST) -> list[ast.stmt]:
    body = getattr(outer, "body", None)
    return body[: body.index(child)] if isinstance(body, list) and child in body else []


def _names_in(node: ast.AST) -> set[str]:
    return set(map(last_name, ast.walk(node)))
