"""The folders that a script fills from the network, by cloning or by unpacking a download."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise

CLONING = (["git", "clone"], ["hg", "clone"], ["gh", "repo", "clone"])
VALUE_OPTIONS = ("-b", "--branch", "--depth", "-c", "--config", "-o", "--origin", "--filter")
FOLDER_OPTIONS = ("-C", "--directory", "-d")
ARCHIVE = r"([\w.-]{1,100}?)\.(?:tar|tgz|txz|zip)\b"
HERE = "."


class Checkouts:
    """The folders that a script clones or unpacks, each known by its last part.

    `names` is shared by the code blocks of one file.
    """

    def __init__(self, names: set[str]) -> None:
        self.names = names
        self.is_inside = False
        self.unpacked_here = False

    def follow(self, words: Sequence[str], *, fed_a_download: bool, statement: str) -> None:
        program = words[0]
        clone = _cloned_into(words)
        if program in ("cd", "pushd", "popd"):
            self.is_inside = len(words) > 1 and self._holds(words[-1])
        elif clone:
            self._add(clone)
        elif program in ("tar", "unzip") and fed_a_download:
            chosen = [value for option, value in pairwise(words) if option in FOLDER_OPTIONS]
            self.unpacked_here |= not chosen
            # An archive usually holds one folder of its own name.
            self.names.update(map(_last_part, chosen or re.findall(ARCHIVE, statement)))
        elif program == "git" and re.search(r" (?:checkout|reset) .{0,20}[0-9a-f]{40}", statement):
            self.names.clear()  # a commit's hash pins its content, as a checksum does
            self.is_inside = False

    def supplied(self, path: str) -> bool:
        """Whether a file came with one of them."""
        folder = posixpath.dirname(path)
        return self._holds(folder) or (self.unpacked_here and folder in (HERE, ""))

    def _add(self, folder: str) -> None:
        if folder == HERE:
            self.is_inside = True
        else:
            self.names.add(_last_part(folder))

    def _holds(self, folder: str) -> bool:
        stays = self.is_inside and not folder.startswith(("/", "~", "$", ".."))
        return stays or not self.names.isdisjoint(set(folder.split("/")) - {"", HERE})


def _cloned_into(words: Sequence[str]) -> str | None:
    pairs = pairwise(["", *words])
    plain = [w for before, w in pairs if not w.startswith("-") and before not in VALUE_OPTIONS]
    for start in CLONING:
        if plain[: len(start)] == start and len(plain) > len(start):
            source, *destination = plain[len(start) :]
            if not source.startswith((".", "/", "~", "file:")):
                return destination[0] if destination else source.rstrip("/").removesuffix(".git")
    return None


def _last_part(folder: str) -> str:
    return posixpath.basename(folder.rstrip("/"))
