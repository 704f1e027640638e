"""Which files can hold an interface. The gate asks this before it loads any parser."""

from __future__ import annotations

from forge_hooks.core.paths import CODE, DATA, matches, suffix
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.project.files import Files

STYLESHEETS = (".css", ".pcss", ".scss", ".less")
MARKUP = (".html", ".htm", ".vue", ".svelte", ".astro", ".jinja", ".erb", ".hbs", ".njk")
SCRIPTS = (".jsx", ".tsx", ".js")
TAILWIND_CONFIGS = tuple(f"tailwind.config{ending}" for ending in JAVASCRIPT.suffixes)
ALL = (*STYLESHEETS, *MARKUP, *SCRIPTS)
BUILT = ("dist", "htmlcov")


def is_judged(path: str, files: Files) -> bool:
    """Unless it is named outright. Tests and docs hold faulty examples on purpose."""
    return suffix(path) in ALL and files.kind(path) in (CODE, DATA) and is_own(path, files)


def is_own(path: str, files: Files) -> bool:
    """False for what was built or copied in, which nobody would repair by hand."""
    return not (files.is_vendored(path) or matches(path, BUILT))


def is_tailwind_config(path: str) -> bool:
    return path.endswith(TAILWIND_CONFIGS)


def has_interface(path: str, content: bytes | None) -> bool:
    """Most `.js` files hold no JSX, and need not be parsed to tell."""
    return suffix(path) != ".js" or any(mark in (content or b"") for mark in (b"</", b"/>"))
