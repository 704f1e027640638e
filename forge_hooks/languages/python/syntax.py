"""Python's syntax: our own compiler judges first, and ty where a newer Python may disagree."""

from __future__ import annotations

import warnings

from forge_hooks.languages.model.syntax import SyntaxFault, is_template_path

# Flags of the `ast` module, which is slow to import.
ONLY_AST = 0x400
TOP_LEVEL_AWAIT = 0x2000
TEMPLATE_TAG = rb"(?m)^[ \t]*(\{%|\{\{ ?\w[^\n]*\}\}\s*$)|\{\{ ?cookiecutter"
# `class {{ name }}Config:`, `import $module`, `<%= body %>`, `%(name)s`, `@VERSION@`, `{name}`
PLACEHOLDER = rb"\{\{|\{%|\$[\w{]|<%|%\(\w+\)|@\w+@|\{\w+\}"


def faults(path: str, content: bytes) -> list[SyntaxFault]:
    fault = _first_fault(path, content)
    return [fault] if fault else []


def _first_fault(path: str, content: bytes) -> SyntaxFault | None:
    fault = _compile(content, TOP_LEVEL_AWAIT)
    if not fault:
        return None
    import re

    from forge_hooks.languages.python import ty
    from forge_hooks.languages.python.parse import as_text

    line = b"".join(content.splitlines()[fault.line - 1 : fault.line])
    has_blank = is_template_path(path) and re.search(PLACEHOLDER, line)
    fault.certain = not (has_blank or re.search(TEMPLATE_TAG, content))
    text = as_text(content)
    # New versions extend the grammar. They do not relax encodings, tabs or the later checks.
    if text is None or "tabs" in fault.cause or "\0" in text or not _compile(content, ONLY_AST):
        return fault
    error = next(iter(ty.syntax_errors(text)), None)
    if not error:
        return None
    # Ours has the better wording, unless it stumbled over newer syntax before the real fault.
    if abs(error.line - fault.line) > 1 and "never closed" not in fault.cause:
        fault.line = error.line
        fault.cause = f"not valid Python: {error.message}"
    return fault


def _compile(content: bytes, flags: int) -> SyntaxFault | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(content, "", "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        return SyntaxFault(error.lineno or 1, f"not valid Python: {error.msg}")
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxFault(1, f"not valid Python: {str(error) or 'it is nested too deeply'}")
    return None
