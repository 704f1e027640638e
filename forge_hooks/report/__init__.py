"""A verdict as text, JSON, SARIF or GitHub annotations: one module for each."""

from __future__ import annotations

from importlib import import_module

from forge_hooks.core.verdict import EXIT_STATUS, PASS, Verdict

FORMATS = ("text", "json", "sarif", "github")


def emit(verdict: Verdict, style: str = "text") -> int:
    """Print the verdict and return its exit status. Clean text is no text."""
    if style == "github":
        from forge_hooks.report.github import publish

        publish(verdict)
    elif style != "text" or verdict.findings or verdict.status != PASS:
        print(import_module(f"{__name__}.{style}").render(verdict))
    return EXIT_STATUS[verdict.status]
