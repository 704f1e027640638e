"""Edits to the user's files, worked out in full before any is made."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.paths import slashed
from forge_hooks.core.state import write_atomically
from forge_hooks.core.text import UTF16_MARKS
from forge_hooks.hosts.wiring import saved_text

# Formats that a parser reads as UTF-8. A script or an ignore file may hold any bytes.
PARSED = (".json", ".jsonc", ".toml", ".yaml", ".yml")


@dataclass
class FileUpdate:
    why: str
    content: bytes | None = None  # None deletes the file
    mode: int | None = None
    moved_from: Path | None = None


class WiringPlan:
    """Paths are relative to the repository's root, or absolute. Text keeps its BOM and CRLFs."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.root = Path(repo.root)
        self.edits: dict[Path, FileUpdate] = {}
        self.notes: list[str] = []
        self.leftovers: list[Path] = []  # folders of ours, deleted last
        self.has_old_faults = False  # so that judging whole files would fail

    def read(self, path: str | Path) -> str | None:
        """The file as it will be after the edits so far, with plain line feeds."""
        content = self._bytes(self.root / path)
        if content is None:
            return None
        return saved_text.to_text(content)

    def content(self, path: str) -> bytes:
        """Likewise, for a parser. An absent file is an empty one."""
        return self._bytes(self.root / path) or b""

    def write(self, path: str | Path, text: str | None, why: str, mode: int | None = None) -> None:
        """Plan a write, or with None a deletion. One that changes nothing is dropped."""
        full = self.root / path
        if text == self.read(full):
            return
        if full not in self.edits and not full.is_relative_to(self.root / ".git"):
            full = self._followed(full)
        self.require_utf8(full)
        old = self._bytes(full) or b""
        content = None if text is None else saved_text.to_bytes(text, old)
        if mode is None and full in self.edits:
            mode = self.edits[full].mode
        self.edits[full] = FileUpdate(why, content, mode)

    def require_utf8(self, path: str | Path) -> None:
        """Refuse a file whose text an edit would garble."""
        content = self._bytes(self.root / path) or b""
        name = slashed(os.path.relpath(self.root / path, self.root))
        if b"\0" in content or content.startswith(UTF16_MARKS):
            raise BadInput(f"{name} is UTF-16 or binary; save it as UTF-8, and try again")
        if name.endswith(PARSED):
            try:
                content.decode()
            except UnicodeDecodeError as error:
                line = content.count(b"\n", 0, error.start) + 1
                raise BadInput(f"{name}:{line}: not UTF-8; save it so, and try again") from None

    def move(self, source: Path, target: Path, why: str) -> None:
        self.edits[target] = FileUpdate(why, moved_from=source)

    def apply(self) -> None:
        for path, edit in self.edits.items():
            if edit.moved_from in self.edits:
                # The source is about to be replaced. Cut off here, we leave it in its place.
                _copy_atomically(edit.moved_from, path)
            elif edit.moved_from:
                edit.moved_from.replace(path)
            elif edit.content is None:
                path.unlink(missing_ok=True)
                if path.parent.parent == self.root and not any(path.parent.iterdir()):
                    path.parent.rmdir()
            else:
                write_atomically(str(path), edit.content, edit.mode)
        for folder in self.leftovers:
            shutil.rmtree(folder)

    def summary(self) -> list[dict[str, str]]:
        return [
            {"path": slashed(os.path.relpath(p, self.root)), "why": e.why}
            for p, e in self.edits.items()
        ]

    def describe(self, verb: str) -> list[str]:
        return [f"{verb} {edit['path']}: {edit['why']}" for edit in self.summary()]

    def _bytes(self, path: Path) -> bytes | None:
        edit = self.edits.get(path) or self.edits.get(path.resolve())
        if edit:
            return edit.moved_from.read_bytes() if edit.moved_from else edit.content
        return path.read_bytes() if path.is_file() and not self._is_moved_away(path) else None

    def _is_moved_away(self, path: Path) -> bool:
        return any(edit.moved_from == path for edit in self.edits.values())

    def _followed(self, path: Path) -> Path:
        """A link within the repository is written through. One that leads out is refused."""
        if self._is_moved_away(path):
            return path
        if path.is_relative_to(self.root) and not path.resolve().is_relative_to(self.root):
            raise BadInput(
                f"{path.relative_to(self.root)} is a link that leads out of the repository"
            )
        return path.resolve()


def _copy_atomically(source: Path, target: Path) -> None:
    """A link is copied as a link."""
    draft = target.with_name(f"{target.name}.tmp")
    try:
        draft.unlink(missing_ok=True)
        shutil.copy2(source, draft, follow_symlinks=False)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
