"""Invented symbols: names, modules and packages that a change uses and that do not exist.

Each language is a module with `findings(change)`. Python's has `start(change)` instead, because
it waits for a resolver.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from forge_hooks.core.change import Change
from forge_hooks.core.paths import INTERNAL, JAVASCRIPT
from forge_hooks.core.verdict import NOTE, WARNING, Finding, Verdict
from forge_hooks.project.files import is_sample

PYTHON, NOTEBOOK = (".py", ".pyi"), ".ipynb"
COMPONENTS = (".vue", ".svelte")
# The endings of the paths that concern each: its code, and where it declares dependencies.
OTHER_LANGUAGES = {
    "javascript": (*JAVASCRIPT, *COMPONENTS, "package.json", "config.json"),
    "go": (".go", "go.mod"),
    "rust": (".rs", "cargo.toml"),
    "java": (".java",),
}


def start(change: Change) -> Callable[[], Verdict]:
    paths = {
        path.lower()
        for side in change.sides or [change]
        for file in side.judged
        for path in (file.path, file.old_path)
        if file.kind != INTERNAL
    }
    finish_python: Callable[[], list[Finding]] = list
    if any(path.endswith((*PYTHON, NOTEBOOK)) for path in paths):
        from forge_hooks.languages.python import undefined

        finish_python = undefined.start(change)

    def finish() -> Verdict:
        findings: list[Finding] = []
        for language, endings in OTHER_LANGUAGES.items():
            if any(path.endswith(endings) for path in paths):
                findings += import_module(f"{__name__}.{language}").findings(change)
        findings += finish_python()
        for finding in Verdict(findings).errors:
            if is_sample(finding.path or ""):
                finding.severity = WARNING
        code = change.select(*PYTHON, NOTEBOOK, *JAVASCRIPT, *COMPONENTS, ".go", ".rs", ".java")
        message = "symbols are unchecked, because the file is over 2 MB"
        too_large = (file.path for file in code if file.content is None)
        findings += [Finding("symbols", "not-parsed", NOTE, message, path=p) for p in too_large]
        return Verdict(findings)

    return finish
