"""A verdict as text, JSON, SARIF or GitHub annotations: one module each, with `render`."""

from __future__ import annotations

from importlib import import_module

from forge_hooks.core.verdict import EXIT_STATUS, PASS, Verdict

FORMATS = ("text", "json", "sarif", "github")


def emit(verdict: Verdict, style: str = "text") -> int:
    """Print the verdict and return its exit status. Clean text is no text."""
    is_silent = style == "text" and not verdict.findings and verdict.status == PASS
    if not is_silent and (output := import_module(f"{__name__}.{style}").render(verdict)):
        print(output)
    return EXIT_STATUS[verdict.status]
