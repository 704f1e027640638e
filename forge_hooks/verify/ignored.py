"""Source that git ignores. Tests find it on this disk, and a fresh clone will not have it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.paths import INSTALLED_FOLDERS, slashed
from forge_hooks.core.verdict import WARNING, Finding
from forge_hooks.languages import language_of
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project.definitions import outline_of

MOST_FILES = 1000  # in one ignored folder


def findings(change: Change) -> Iterator[Finding]:
    """A warning for each import that the change adds, and that only an ignored file satisfies."""
    files = [file for file in change.judged if language_of(file.path) and file.content]
    ignored = change.repo.ignored_files() if files else []
    names = {os.path.basename(path.rstrip("/")).partition(".")[0] for path in ignored} - {""}
    for file in files:
        language = language_of(file.path)
        content = file.content or b""
        if not language or not any(os.fsencode(name) in content for name in names):
            continue
        for item in outline_of(file.path, content).imports:
            words = set(re.split(r"[./:]", f"{item.module}.{item.name}")) & names
            if not (words and file.adds(item.line)):
                continue
            hidden = set(_sources(change.repo.root, ignored, words))
            tree = FileTree(hidden.union(change.after.entries), change.after.read)
            places = [path for path, _ in language.imports.resolve(item, file.path, tree)]
            if places and places[0] in hidden:
                yield Finding(
                    "verify",
                    "ignored-source",
                    WARNING,
                    f"git ignores {places[0]}, so a fresh clone cannot import it",
                    path=file.path,
                    line=item.line,
                    symbol=item.module,
                    fix="unless a build writes it, take it out of .gitignore and add it",
                )


def _sources(root: str, ignored: list[str], names: set[str]) -> Iterator[str]:
    """The ignored files that have one of these names, or lie in a folder that has."""
    for path in ignored:
        name = os.path.basename(path.rstrip("/"))
        if name.partition(".")[0] not in names or name in INSTALLED_FOLDERS:
            continue
        if not path.endswith("/"):
            yield path
        walk = os.walk(os.path.join(root, path))
        inner = (os.path.join(folder, file) for folder, _, files in walk for file in files)
        for _, full in zip(range(MOST_FILES), inner, strict=False):
            yield slashed(os.path.relpath(full, root))
