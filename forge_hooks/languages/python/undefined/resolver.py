"""Asking ty about the files of a snapshot, when the disk may hold something else."""

from __future__ import annotations

import os
from codecs import BOM_UTF8
from collections.abc import Iterable
from functools import cached_property

from forge_hooks.languages import PYTHON
from forge_hooks.languages.python import ty
from forge_hooks.languages.python.mirror import Scratch
from forge_hooks.languages.python.undefined.project import Project


class Resolver:
    """ty starts on the work tree at once, on the bet that it matches the snapshot.

    When the bet is lost, ty runs again on a mirror: a folder of links to the work tree, in which
    only the files that differ are real.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._early: tuple[list[str], ty.Run] | None = None
        self._scratch: Scratch | None = None

    def start(self, paths: list[str]) -> None:
        root = self.project.repo.root
        if all(os.path.isfile(f"{root}/{path}") and _alias(path) == path for path in paths):
            self._early = paths, self._run(root, paths)

    def diagnostics(self, paths: Iterable[str]) -> list[ty.Diagnostic]:
        wanted = sorted(paths)
        if not wanted:
            return []
        folder = self._folder(wanted)
        runs = []
        if self._early and folder == self.project.repo.root:
            started, run = self._early
            self._early = None
            runs = [run]
            wanted = sorted(set(wanted).difference(started))
        self._cancel()
        if wanted:
            runs.append(self._run(folder, wanted))
        return _collect(runs, wanted)

    def on_oldest_python(self, paths: list[str]) -> list[ty.Diagnostic]:
        folder = self._scratch.path if self._scratch else self.project.repo.root
        return _collect([self._run(folder, paths, ty.OLDEST)], paths)

    def close(self) -> None:
        self._cancel()
        if self._scratch:
            self._scratch.remove()
            self._scratch = None

    __del__ = close  # another gate may end the run before this one is finished

    def _cancel(self) -> None:
        if self._early:
            self._early[1].cancel()
            self._early = None

    def _run(self, folder: str, paths: list[str], version: tuple[int, int] | None = None) -> ty.Run:
        project = self.project
        roots = [root for root in project.roots if os.path.isdir(os.path.join(folder, root))]
        version = version or project.version or ty.USUAL
        return ty.Run(folder, list(map(_alias, paths)), version, roots, project.installed)

    def _folder(self, paths: list[str]) -> str:
        """Where the snapshot can be seen, with each of `paths` in the form that ty needs."""
        replaced = dict(self._differences)
        for path in paths:
            content = self.project.read(path) or b""
            special = not content.isascii() or b"/// script" in content or b"ty:" in content
            if special or not os.path.isfile(self.project.repo.path(path)):
                converted = ty.plain(self.project.source(path).text)
                on_disk = self.project.disk.read(path) or b""
                if converted != on_disk.replace(b"\r\n", b"\n").removeprefix(BOM_UTF8):
                    replaced[path] = converted
        replaced |= self._under_aliases(paths)
        replaced |= self._off_the_disk(paths)
        if not replaced:
            return self.project.repo.root
        self._scratch = Scratch()
        self._scratch.mirror(self.project.repo.root, replaced)
        return self._scratch.path

    def _under_aliases(self, paths: list[str]) -> dict[str, bytes]:
        """The files whose names ty cannot take, and their neighbours, under names that it can."""
        if all(_alias(path) == path for path in paths):
            return {}
        code = (
            path for path in self.project.change.after.entries if path.endswith(PYTHON.suffixes)
        )
        odd = (path for path in code if _alias(path) != path)
        return {_alias(path): ty.plain(self.project.source(path).text) for path in odd}

    def _off_the_disk(self, paths: list[str]) -> dict[str, bytes]:
        """The modules that these files import and that a sparse checkout leaves out."""
        left_out = {path for path in self.project.repo.left_out if path.endswith(PYTHON.suffixes)}
        if not left_out:
            return {}
        from forge_hooks.languages.python.undefined.definitions import files_imported

        sources = map(self.project.source, paths)
        imported = {path for source in sources for path in files_imported(self.project, source)}
        return {path: ty.plain(self.project.source(path).text) for path in imported & left_out}

    @cached_property
    def _differences(self) -> dict[str, bytes | None]:
        """The snapshot's version of each stale file. None for one that is only on disk."""
        from forge_hooks.languages.python.parse import as_text

        differences: dict[str, bytes | None] = dict.fromkeys(self.project.stale)
        for path in differences:
            content = self.project.change.after.read(path)
            if content is not None:
                differences[path] = ty.plain(as_text(content) or "")
        return differences


def _alias(path: str) -> str:
    """A path that ty can take. It reads one to a line, in UTF-8: not `new\\nline.py`."""
    if path.isprintable():
        return path
    return "".join(char if char.isprintable() else f"_{ord(char):x}_" for char in path)


def _collect(runs: list[ty.Run], paths: list[str]) -> list[ty.Diagnostic]:
    """The diagnostics of these runs, each with its file's real path."""
    real = {_alias(path): path for path in paths}
    diagnostics = [diagnostic for run in runs for diagnostic in run.diagnostics()]
    for diagnostic in diagnostics:
        diagnostic.path = real.get(diagnostic.path, diagnostic.path)
    return diagnostics
