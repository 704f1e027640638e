"""Which files can hold an interface. The gate asks this before it loads any parser."""

from __future__ import annotations

from forge_hooks.core.paths import CODE, DATA, JAVASCRIPT, matches, suffix

STYLESHEETS = (".css", ".pcss", ".scss", ".less")
MARKUP = (".html", ".htm", ".vue", ".svelte", ".astro", ".jinja", ".erb", ".hbs", ".njk")
SCRIPTS = (".jsx", ".tsx", ".js")
TAILWIND_CONFIGS = tuple(f"tailwind.config{ending}" for ending in JAVASCRIPT)
ALL = (*STYLESHEETS, *MARKUP, *SCRIPTS)
NOT_WRITTEN_HERE = ("*.min.*", "node_modules", "vendor", "third_party", "dist", "htmlcov")


def is_judged(path: str, kind: str) -> bool:
    """Unless it is named outright. Tests and docs hold faulty examples on purpose."""
    return kind in (CODE, DATA) and suffix(path) in ALL and is_own(path)


def is_own(path: str) -> bool:
    """False for what was built or copied in, which nobody would repair by hand."""
    return not matches(path, NOT_WRITTEN_HERE)


def is_tailwind_config(path: str) -> bool:
    return path.endswith(TAILWIND_CONFIGS)


def has_interface(path: str, content: bytes | None) -> bool:
    """Most `.js` files hold no JSX, and need not be parsed to tell."""
    return suffix(path) != ".js" or any(mark in (content or b"") for mark in (b"</", b"/>"))
