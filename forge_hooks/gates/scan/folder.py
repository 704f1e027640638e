"""Reading a target from the disk, within limits and without following a link out of it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import slashed
from forge_hooks.core.text import decode
from forge_hooks.gates.scan import files, targets_of
from forge_hooks.gates.scan.review import Review
from forge_hooks.gates.scan.text.disguise import undisguise

MOST_FILES = 5_000
MOST_BYTES = 100_000_000
NOT_THE_PROJECT = (".git", "node_modules", ".venv", "venv", "__pycache__", ".tox", "worktrees")


class ScanTarget:
    """A skill, a plugin or a lone file. Its `paths` are spelt as they are to be reported."""

    def __init__(self, name: str, paths: list[str], base: str = "") -> None:
        self.name = name
        self.paths = paths
        self.base = base
        check_count(name, len(paths))
        if sum(os.lstat(self.on_disk(path)).st_size for path in paths) > MOST_BYTES:
            raise BadInput(f"{name} holds more than 100 MB, which is over the limit")

    @classmethod
    def named(cls, given: str) -> ScanTarget:
        """The target at a path that the user gave. A SKILL.md stands for its whole folder."""
        if not os.path.exists(given):
            raise BadInput(f"{given} does not exist")
        name = os.path.normpath(given)
        if os.path.basename(name).lower() == "skill.md" and not os.path.isdir(name):
            name = os.path.dirname(name) or "."
        if os.path.isdir(name):
            paths = []
            for path in _walk(name, skip=(".git",)):
                paths.append(os.path.normpath(path))
                check_count(name, len(paths))
            if not paths:
                raise BadInput(f"{given} holds no files")
            return cls(name, paths)
        if not os.path.isfile(name):
            raise BadInput(f"{given} is neither a file nor a folder")
        return cls(name, [name])

    def on_disk(self, path: str) -> str:
        return os.path.join(self.base, path)

    def readable(self) -> Iterator[str]:
        """The regular files, and the links that stay inside."""
        return (p for p in self.paths if not self._escapes(p) and os.path.isfile(self.on_disk(p)))

    def review(self) -> Review:
        review = Review()
        for path in filter(self._escapes, self.paths):
            files.flag_file(review, path, "outside-link", os.readlink(self.on_disk(path)))
        readmes = self._unloaded_readmes()
        is_pointed_at = False
        for path in sorted(self.readable(), key=readmes.__contains__):
            with open(self.on_disk(path), "rb") as file:
                content = file.read(files.LARGEST_FILE + 1)
            if readmes and path not in readmes:
                is_pointed_at = is_pointed_at or "readme" in undisguise(decode(content)).lower()
            named = path == self.name and not self.base
            for_person = path in readmes and not is_pointed_at
            files.scan(review, path, content, named=named, for_person=for_person)
        return review

    def _unloaded_readmes(self) -> set[str]:
        """The READMEs that no host loads: those outside every skill and every part of a plugin."""
        readmes = {path for path in self.paths if os.path.basename(path).lower() == "readme.md"}
        present = {path.lower() for path in self.paths}
        loaded = targets_of(readmes, lambda path: path.lower() in present)
        return readmes.difference([self.name], *loaded.values())

    def _escapes(self, path: str) -> bool:
        full = self.on_disk(path)
        if not os.path.islink(full):
            return False
        folder = self.base or (self.name if path != self.name else os.path.dirname(path))
        inside = os.path.join(os.path.realpath(folder), "")
        return not os.path.join(os.path.realpath(full), "").startswith(inside)


def discover(root: str) -> list[ScanTarget]:
    """Every target in a project. Files that git ignores count, since an agent loads them too."""
    paths = [slashed(os.path.relpath(path, root)) for path in _walk(root, skip=NOT_THE_PROJECT)]
    found = targets_of(paths, set(paths).__contains__)
    return [ScanTarget(name, inside, root) for name, inside in found.items()]


def check_count(name: str, count: int) -> None:
    if count > MOST_FILES:
        raise BadInput(f"{name} holds more than {MOST_FILES:,} files, which is over the limit")


def _walk(top: str, skip: Collection[str]) -> Iterator[str]:
    pending = [top]
    while pending:
        for entry in sorted(os.scandir(pending.pop()), key=lambda entry: entry.name):
            if not entry.is_dir(follow_symlinks=False):
                yield entry.path
            elif entry.name not in skip:
                pending.append(entry.path)
