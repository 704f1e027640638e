"""What git will keep of the file that it gives a commit-msg hook."""

from __future__ import annotations

import os
import re

from forge_hooks.core.git import Repository

SCISSORS = rb"(?m)^\S+ -{24} >8 -{24}\r?$"


def kept(repo: Repository, draft: bytes) -> bytes:
    """The draft without the parts that git strips. Lines keep their numbers."""
    was_edited = os.environ.get("GIT_EDITOR") != ":"  # git's sign to a hook that no editor ran
    message, *below = re.split(SCISSORS, draft, maxsplit=1)
    if below and not was_edited and b"\ndiff --git " not in below[0]:
        message = draft  # `-m` keeps a scissors line like any other
    if not was_edited:
        return message  # `-m '#12 ...'` keeps its comment sign
    if repo.setting("commit.cleanup") not in (None, "default", "strip"):
        return message
    sign = os.fsencode(repo.setting("core.commentChar") or "#")
    if sign not in draft.splitlines():  # git's own help, which an editor shows, has such a line
        return message
    return b"\n".join(b"" if line.startswith(sign) else line for line in message.split(b"\n"))
