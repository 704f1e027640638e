"""Valid Java that the grammar cannot read, respelt. No position moves."""

from __future__ import annotations

import re

MODULE_IMPORT = rb"(?m)^[ \t]*import[ \t]+module[ \t]+\w[\w.]*[ \t]*;"  # Java 25. It names no type


def readable(source: bytes) -> bytes:
    if b"module" not in source:
        return source
    return re.sub(MODULE_IMPORT, lambda match: b" " * len(match[0]), source)
