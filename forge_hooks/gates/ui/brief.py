"""The page that an agent reads before it builds an interface in some taste."""

from __future__ import annotations

import os
from hashlib import sha256

from forge_hooks.core import state
from forge_hooks.core.text import decode
from forge_hooks.gates.ui.tastes import Taste, count


def write(path: str, taste: Taste) -> bool:
    """False where the file is one that somebody wrote or edited, which is left as it is."""
    existing = state.read(*os.path.split(path))
    if os.path.islink(path) or (existing and not _is_untouched(existing)):
        return False
    body = _body(taste)
    state.write_atomically(path, f"{_seal(body)}\n{body}".encode())
    return True


def _body(taste: Taste) -> str:
    lines = [
        f"# Design direction: {taste.name}",
        "",
        f"{taste.summary.capitalize()}.",
        "",
        *(f"- Give each page {need.what}." for need in taste.needs),
        *(f"- {ban.instead.capitalize()}." for ban in taste.bans),
        *(f"- Use at most {count(most, key)}." for key, most in taste.most.items()),
        "- Reuse the project's colours and spacing; do not start from a framework's defaults.",
        "- Keep text at 4.5:1 contrast and focus visible. Label every control and image.",
        "- Give each animation a `prefers-reduced-motion` rule.",
        "",
        "Check your work with `forge-hooks uicheck design FILES`.",
    ]
    return "\n".join(lines) + "\n"


def _is_untouched(content: bytes) -> bool:
    first, _, body = decode(content).replace("\r\n", "\n").partition("\n")
    return first == _seal(body)


def _seal(body: str) -> str:
    digest = sha256(body.encode()).hexdigest()[:8]
    return f"<!-- Written by forge taste (v1, {digest}). Edit it, and it is never replaced. -->"
