"""Git's content filters, by which a repository stores other bytes than its work tree shows."""

from __future__ import annotations

import re

from forge_hooks.core.git import Repository, names
from forge_hooks.core.text import is_binary

# Git LFS stores a pointer, but sends the file to its server as it is.
NOT_HIDING = ("unspecified", "unset", "set", "lfs")
# Base64, bare as transcrypt writes it or between the `-----BEGIN` lines of age and GnuPG.
ARMOURED = rb"(?:-----[A-Z ]+-----\s+)?[A-Za-z0-9+/]{16}[A-Za-z0-9+/=\s]*+(?:-----[A-Z ]+-----\s*)?"
AGE_HEADER = b"age-encryption.org/"


def is_filtered(repo: Repository, path: str) -> bool:
    """Whether `.gitattributes` gives the path a filter that may hide what it holds."""
    *_, name = names(repo.git("check-attr", "-z", "filter", "--", path))
    return name not in NOT_HIDING


def is_ciphertext(repo: Repository, path: str, content: bytes) -> bool:
    """Whether these bytes are what a filter such as git-crypt made of the file."""
    is_opaque = (
        is_binary(content) or content.startswith(AGE_HEADER) or re.fullmatch(ARMOURED, content)
    )
    return bool(is_opaque) and is_filtered(repo, path)


def as_stored(repo: Repository, path: str) -> bytes:
    """What `git add` would store for the file on disk. Nothing is written to the repository."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as objects:
        elsewhere = {
            "GIT_OBJECT_DIRECTORY": objects,
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": repo.ask("rev-parse", "--git-path", "objects"),
        }
        scratch = Repository(repo.root, repo.env | elsewhere)
        blob = scratch.ask("hash-object", "-w", "--", path)
        return scratch.git("cat-file", "blob", blob)
