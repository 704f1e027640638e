"""Signs that the author knows a name may be missing: a guard around it, or a comment beside it."""

from __future__ import annotations

import ast
import re

from forge_hooks.core.memo import remembered
from forge_hooks.core.text import words_in
from forge_hooks.languages.model.candidates import (
    MISSING_ATTRIBUTE,
    MISSING_AWAIT,
    NOT_AWAITABLE,
    NOT_CALLABLE,
    UNDEFINED_NAME,
    UNKNOWN_KEYWORD,
    WRONG_ARGUMENTS,
)
from forge_hooks.languages.python.nodes import (
    Definition,
    Function,
    dotted_name,
    last_name,
    span,
    walk,
)
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import scopes
from forge_hooks.languages.python.undefined.candidate import NodeCandidate

IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
RAISES = {
    UNDEFINED_NAME: {"NameError", "UnboundLocalError"},
    MISSING_ATTRIBUTE: {"AttributeError"},
    UNKNOWN_KEYWORD: {"TypeError"},
    WRONG_ARGUMENTS: {"TypeError"},
    NOT_CALLABLE: {"TypeError"},
    NOT_AWAITABLE: {"TypeError"},
    MISSING_AWAIT: {"TypeError", "RuntimeWarning"},
}
# What `except ImportError:` may use after an import that only Python 3 has.
PYTHON_2_NAMES = {
    "basestring", "buffer", "cmp", "execfile", "file", "intern", "long", "raw_input", "reduce",
    "reload", "unichr", "unicode", "xrange", "StandardError",
}  # fmt: skip
CATCH_ALL = {"Exception", "BaseException"}
# In the name of something that tells the version of Python or of a package, or the platform.
ENVIRONMENT_WORDS = {
    "version", "hexversion", "platform", "implementation", "py", "python", "pypy", "cpython",
    "win", "windows", "macos", "darwin", "linux", "available", "installed",
}  # fmt: skip
ENVIRONMENT_NAME = r"os\.name$|.*\bfind_spec$|(.*\.)?_?(HAS|HAVE|IS)_[A-Z]"
INSPECTS_CALLEE = r"\bcallable\(|isawaitable\(|iscoroutine|signature\("
PREPARES_IMPORTS = r"sys\.path(?:\.insert|\.append|[\[(])|importorskip\(|syspath|addsitedir\("
IGNORE = (
    r"#.*\b(?:(?:type|ty|pyright|pyrefly): *ignore|(?i:noqa)(?! *:)|(?i:noqa) *:.*\bF(?:4|82)"
    r"|pylint: *disable.*(?:import-error|no-member|no-name-in|undefined-var|unexpected-keyword"
    r"|no-value-for|too-many-function-args|not-callable))"
)
# A bare `flake8: noqa` is about style, and would switch the gate off for the file's whole life.
IGNORE_FILE = r"# *(?:flake8|ruff): *noqa:.*F82"


def is_guarded(candidate: NodeCandidate) -> bool:
    """Whether the code around the candidate expects it to fail, or runs only where it cannot."""
    source = candidate.source
    is_relative = source.imported_module(candidate.node).startswith(".")
    is_sought_on_path = candidate.rule not in RAISES and not is_relative
    deferred = False
    for outer, child in source.enclosing(candidate.node):
        if not deferred and _catches(candidate, outer, child):
            return True
        if any(_asks_first(candidate, test) for test in _conditions(outer, child)):
            return True
        if is_sought_on_path and _prepares_imports(source, outer, child):
            return True
        deferred |= isinstance(outer, ast.FunctionDef | ast.AsyncFunctionDef)
    return False


def ignoring_line(candidate: NodeCandidate) -> int | None:
    """The line of a comment that tells checkers to leave the candidate alone."""
    source = candidate.source
    around = [candidate.node, *(outer for outer, _ in source.enclosing(candidate.node))]
    statement = next(node for node in around if isinstance(node, ast.stmt))
    first, last = span(candidate.node)
    for number in (*range(first, last + 1), statement.lineno):
        line = source.lines[number - 1]
        if "#" in line and re.search(IGNORE, line):
            return number
    return _line_ignoring_file(source)


@remembered
def _line_ignoring_file(source: Source) -> int | None:
    code_starts = span(source.tree.body[0])[0]
    for number, line in enumerate(source.lines, 1):
        if line.startswith("#") and (":" in line) and ("noqa" in line or "ignore" in line):
            on_top = number < code_starts and re.match(r"# *ty(pe)?: *ignore", line)
            if on_top or re.match(IGNORE_FILE, line):
                return number
    return None


def _catches(candidate: NodeCandidate, outer: ast.AST, child: ast.AST) -> bool:
    raised = RAISES.get(candidate.rule, IMPORT_ERRORS)
    if isinstance(outer, ast.ExceptHandler):  # the fallback for another version
        if candidate.rule != UNDEFINED_NAME or candidate.name in PYTHON_2_NAMES:
            raised = raised | IMPORT_ERRORS
        return bool(outer.type and _names_in(outer.type) & raised)
    if isinstance(outer, ast.Call) and isinstance(child, ast.Lambda):
        return _expects(outer, raised | CATCH_ALL)  # `assertRaises(TypeError, lambda: tax())`
    if isinstance(outer, ast.Try | ast.TryStar) and child in outer.body:
        caught = {n for h in outer.handlers for n in (_names_in(h.type) if h.type else CATCH_ALL)}
    elif isinstance(outer, ast.With) and child in outer.body:
        managers = [item.context_expr for item in outer.items]
        if any(_expects(manager, raised | CATCH_ALL) for manager in managers):
            return True
        caught = {name for m in managers if last_name(m) == "suppress" for name in _names_in(m)}
    else:
        return False
    if caught & raised:
        return True
    # A catch-all is there for the candidate only if little else in it could fail.
    is_whole_value = getattr(child, "value", None) is candidate.node
    is_foreign = candidate.rule == MISSING_ATTRIBUTE and not candidate.is_about_own_code
    probing = len(outer.body) == 1 and (is_foreign or is_whole_value)
    return bool(caught & CATCH_ALL) and (probing or candidate.rule not in RAISES)


def _expects(call: ast.expr, exceptions: set[str]) -> bool:
    """Whether it is a test's `raises`, or the like, for one of these."""
    return bool(re.search(r"(?i)raises|warns", last_name(call)) and _names_in(call) & exceptions)


def _conditions(outer: ast.AST, child: ast.AST) -> list[ast.expr]:
    """What decides whether `child` runs: a test, an earlier exit or a decorator that skips."""
    tests: list[ast.expr] = []
    if isinstance(outer, ast.If | ast.IfExp | ast.While) and child is not outer.test:
        tests.append(outer.test)
    elif isinstance(outer, ast.BoolOp):
        tests += [value for value in outer.values if value is not child]
    elif isinstance(outer, Definition):
        tests += [d for d in outer.decorator_list if last_name(d).lower().startswith("skip")]
    for earlier in () if isinstance(outer, ast.Module) else _before(outer, child):
        if isinstance(earlier, ast.If) and isinstance(earlier.body[-1], ast.Return | ast.Continue):
            tests.append(earlier.test)
    return tests


def _asks_first(candidate: NodeCandidate, test: ast.expr) -> bool:
    text = ast.unparse(test)
    if f"'{candidate.name}'" in text and re.search(r"attr\(|dir\(|vars\(|als\(\)|__dict__", text):
        return True
    if "TypeError" in RAISES.get(candidate.rule, ()) and re.search(INSPECTS_CALLEE, text):
        return True
    if candidate.rule == UNDEFINED_NAME:
        return bool(re.search(r"version_info|(?i:\bpy(?:thon)?_?[23])|str is (?:not )?bytes", text))
    if candidate.rule == MISSING_ATTRIBUTE and re.search(
        r"hasattr\((?:sys|os)\b|getattr\(sys\b", text
    ):
        return True
    return not candidate.is_about_own_code and _reads_environment(candidate.source, test)


def _reads_environment(source: Source, test: ast.AST, hops: int = 2) -> bool:
    """Whether a condition is about the interpreter or what is installed.

    `sys.version_info` and `HAS_NUMPY` are. `doc.schema_version` is about a parameter's data.
    """
    for node in walk(test):
        if not isinstance(node, ast.Name):
            continue
        scope, bound = scopes.lookup(source, node, node.id)
        is_imported = any(isinstance(binding, ast.alias) for binding in bound)
        if is_imported or not isinstance(scope, Function | ast.Lambda):
            name = _chain_from(source, node)
            if re.match(ENVIRONMENT_NAME, name) or ENVIRONMENT_WORDS.intersection(words_in(name)):
                return True
        values = (s.value for s in map(source.parent, bound) if isinstance(s, ast.Assign))
        if hops and any(_reads_environment(source, value, hops - 1) for value in values):
            return True
    return False


def _chain_from(source: Source, start: ast.Name) -> str:
    """`a.b.c` for the `a` of `a.b().c`."""
    name = start.id
    for outer, inner in source.enclosing(start):
        if isinstance(outer, ast.Attribute):
            name += f".{outer.attr}"
        elif not (isinstance(outer, ast.Call) and outer.func is inner):
            break
    return name


def _prepares_imports(source: Source, outer: ast.AST, child: ast.AST) -> bool:
    """Whether an earlier statement of the block changes where imports are sought, or skips."""
    first = _first_preparation(source, outer)
    return first is not None and first.lineno < span(child)[0]


@remembered
def _first_preparation(source: Source, block: ast.AST) -> ast.stmt | None:
    body = getattr(block, "body", None)
    for statement in body if isinstance(body, list) else ():
        if isinstance(statement, Definition) or not re.search(
            PREPARES_IMPORTS, source.text_of(statement)
        ):
            continue
        # The text may have been a comment or a string.
        uses = (node for node in walk(statement) if isinstance(node, ast.Call | ast.Subscript))
        if any(re.search(PREPARES_IMPORTS, f"{dotted_name(use)}(") for use in uses):
            found: ast.stmt = statement
            return found
    return None


def _before(outer: ast.AST, child: ast.AST) -> list[ast.stmt]:
    body = getattr(outer, "body", None)
    return body[: body.index(child)] if isinstance(body, list) and child in body else []


def _names_in(node: ast.AST) -> set[str]:
    return set(map(last_name, walk(node)))
