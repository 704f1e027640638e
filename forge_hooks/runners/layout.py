"""A repository as runners search it for suites."""

from __future__ import annotations

from collections.abc import Callable, Collection
from posixpath import dirname, join

from forge_hooks.core.paths import TEST_FOLDERS, upward
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners import BY_NAME


class Suite:
    """Tests that one command runs. `target` is a script or a folder that the runner is given."""

    def __init__(
        self,
        runner: str,
        folder: str = "",
        target: str = "",
        command: str = "",
        *,
        script: str = "test",
    ) -> None:
        self.runner = BY_NAME[runner]
        self.folder = folder
        self.target = target
        self.command = command  # the whole of it, where we are not to make up our own
        self.script = script  # the name of a package's script, whose text is `target`

    @property
    def key(self) -> str:
        """What its results are stored under. The command may hold a secret."""
        from zlib import crc32

        told = ascii((self.folder, self.target, self.command))
        return f"{self.runner.name}-{crc32(told.encode()):08x}"

    def __repr__(self) -> str:
        return f"<{self.runner} in {self.folder or '.'} {self.command or self.target}>"


class Layout(FileTree):
    """`is_aside` tells examples, fixtures and vendored code, whose suites are not the project's."""

    def __init__(
        self,
        snapshot: Snapshot,
        paths: Collection[str],
        is_aside: Callable[[str], bool],
        *,
        any_will_do: bool = False,
    ) -> None:
        super().__init__(paths, lambda path: snapshot.read(path) if path in paths else None)
        self.snapshot = snapshot
        self.is_aside = is_aside
        self.any_will_do = any_will_do  # the question is only whether there is a suite

    def text(self, *parts: str) -> str:
        """A file's text. An absent one is empty."""
        return decode(self.read(join(*parts)) or b"")

    def projects(self, *manifests: str) -> list[str]:
        """The folders that hold one of these files, outermost first."""
        named = (path for path in self.paths if path.endswith(manifests))
        own = (p for p in named if p.rpartition("/")[2] in manifests and not self.is_aside(p))
        folders = set(map(dirname, own))
        return sorted(folder for folder in folders if TEST_FOLDERS.isdisjoint(folder.split("/")))


def nearest(path: str, folders: Collection[str]) -> str | None:
    """The innermost of these folders that holds the path, or is it."""
    return next((folder for folder in upward(path) if folder in folders), None)


def outermost(folders: list[str]) -> list[str]:
    """Those that lie inside no other."""
    found: list[str] = []
    for folder in sorted(folders):
        if nearest(folder, found) is None:
            found.append(folder)
    return found
