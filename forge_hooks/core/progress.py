"""One line of progress on a terminal, and nothing anywhere else."""

from __future__ import annotations

import os
import sys
import time

from forge_hooks.core.text import clip, printable

INTERVAL = 0.1


class Progress:
    """Use in a `with`, which clears the line at the end. Quick work shows nothing."""

    def __init__(self, title: str, total: int | None = None) -> None:
        self.title = title
        self.total = total
        self.done = 0
        self._visible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._began = self._drawn = time.monotonic()

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn != self._began:
            self._draw("")

    def advance(self, steps: int = 1, detail: str = "") -> None:
        self.done += steps
        if self._visible and (now := time.monotonic()) - self._drawn >= INTERVAL:
            self._drawn = now
            count = f" {self.done:,}/{self.total:,}" if self.total else ""
            self._draw(f"{self.title}{count} ({now - self._began:.0f} s) {printable(detail)}")

    def _draw(self, line: str) -> None:
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        print("\r\x1b[K" + clip(line, width - 1), end="", file=sys.stderr, flush=True)
