"""What a sandboxed commit may write in the caches of pre-commit and prek.

Both caches hold the hooks' code, which later runs outside the sandbox, so neither is opened whole.
pre-commit runs from a cache that it cannot write. prek needs a few entries, which hold no code.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from forge_hooks.core.hook_files import CLAUDE_PERSONAL

PREK_PATCHES = "patches"  # where it sets unstaged edits aside
PREK_ENTRIES = (".lock", ".write.lock", "prek.log", PREK_PATCHES)
GRANTS = [f"~/.cache/prek/{entry}" for entry in PREK_ENTRIES]


def exposed(root: Path, writable: list[str]) -> Iterator[str]:
    """A line for each of the sandbox's writable paths through which hook code can be changed."""
    harmless = _prek_entries()
    for grant in writable:
        path = _resolve(root, grant)
        for cache in (_pre_commit_cache(), _prek_cache()):
            overlaps = cache.is_relative_to(path) or path.is_relative_to(cache)
            if overlaps and path not in harmless:
                yield f"sandbox.filesystem.allowWrite has {grant}, which opens hook code in {cache}"


def lacking(root: Path, writable: list[str]) -> Iterator[str]:
    """A line for each thing that a commit in the sandbox still needs."""
    if not _prek_cache().is_dir():
        if not _pre_commit_cache().is_dir():
            yield "pre-commit has no cache, and cannot make one in the sandbox; run it once outside"
        return
    allowed = [_resolve(root, grant) for grant in writable]
    for entry in _prek_entries():
        if not any(map(entry.is_relative_to, allowed)):
            setting = f"sandbox.filesystem.allowWrite of {CLAUDE_PERSONAL}"
            yield f"sandboxed commits need {entry} in {setting}"
        elif not entry.exists():  # the sandbox opens only what exists
            kind = "folder" if entry.name == PREK_PATCHES else "empty file"
            yield f"prek cannot make the {kind} {entry} in the sandbox; make it outside"


def _pre_commit_cache() -> Path:
    return _cache("PRE_COMMIT_HOME", "pre-commit")


def _prek_cache() -> Path:
    return _cache("PREK_HOME", "prek")


def _prek_entries() -> list[Path]:
    return [_prek_cache() / entry for entry in PREK_ENTRIES]


def _cache(variable: str, name: str) -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get(variable) or caches / name).resolve()


def _resolve(root: Path, grant: str) -> Path:
    """The folder or file that a path in the settings means. `~/.cache/**` is `~/.cache`."""
    return (root / os.path.expanduser(grant.removesuffix("/**"))).resolve()
