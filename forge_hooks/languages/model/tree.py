"""The files around an import, for a language to resolve it against."""

from __future__ import annotations

from functools import cached_property
from posixpath import dirname, join

from forge_hooks.core.paths import upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any, TypeVar

    T = TypeVar("T")


class FileTree:
    """Every path of one snapshot, manifests included, and a way to read them."""

    def __init__(self, paths: Collection[str], read: Callable[[str], bytes | None]) -> None:
        self.paths = paths
        self.read = read
        self._memo: dict[tuple[object, ...], Any] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.paths

    def files_in(self, folder: str) -> list[str]:
        """The paths directly inside a folder. The top one is ``."""
        return self._by_folder.get(folder, [])

    def named(self, name: str) -> list[str]:
        """The paths with this base name, such as `go.mod`."""
        return self._by_name.get(name, [])

    def nearest_above(self, path: str, name: str) -> str | None:
        """The closest file of this name, beside `path` or above it."""
        choices = (join(folder, name) for folder in upward(dirname(path)))
        return next((choice for choice in choices if choice in self), None)

    def once(self, compute: Callable[..., T], *args: object) -> T:
        """`compute(project, *args)`, remembered. It suits a parsed manifest."""
        key = (compute, *args)
        if key not in self._memo:
            self._memo[key] = compute(self, *args)
        result: T = self._memo[key]
        return result

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(lambda path: path.rpartition("/")[0])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda path: path.rpartition("/")[2])

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in self.paths:
            groups.setdefault(key(path), []).append(path)
        return groups
