"""The aliases that Jest's and Vite's settings give to folders. The settings are read, never run."""

from __future__ import annotations

import re
from posixpath import basename, join, normpath

from forge_hooks.core.paths import upward
from forge_hooks.core.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.languages.model.tree import FileTree

SETTINGS = ("package.json", "jest.config.", "vite.config.", "vitest.config.")
# "^@core/(.*)$": "<rootDir>/lib/$1". The pattern itself is never run, as it could take for ever.
MAPPER = r"""["']\^?([\w@~#/\\$-]+?)(\(\.[*+]\))?\$?["']\s*:\s*\[?\s*["']<rootDir>/?([^"'$]*)"""
# "@": resolve(__dirname, "src"), or fileURLToPath(new URL("./src", import.meta.url))
ALIAS = (
    r"""([\w@~#$/-]+)["']?\s*:\s*(?:[\w.]+\((?:new URL\(|[\w.]+,\s*)?)?["']\.?/?([\w./-]+)["']"""
)


def places(tree: FileTree, specifier: str, folder: str) -> Iterator[str]:
    """Where the settings at or above a folder send a specifier."""
    for above in upward(folder):
        for name, is_prefix, target in tree.once(_aliases, above):
            if specifier == name or (is_prefix and specifier.startswith(name)):
                yield normpath(join(above, target + specifier.removeprefix(name)))


def _aliases(tree: FileTree, folder: str) -> list[tuple[str, bool, str]]:
    """Each name, whether more may follow it, and what takes its place."""
    found = []
    for path in tree.files_in(folder):
        if not basename(path).startswith(SETTINGS):
            continue
        text = decode(tree.read(path) or b"")
        for name, rest, target in re.findall(MAPPER, text):
            found.append((name.replace("\\", ""), bool(rest), target))
        for table in re.findall(r"\balias\s*:\s*\{([^}]*)", text):
            for name, target in re.findall(ALIAS, table):
                found.append((name, False, target))
                found.append((f"{name.rstrip('/')}/", True, f"{target.rstrip('/')}/"))
    return found
