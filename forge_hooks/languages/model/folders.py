"""Finding the manifest that governs a file."""

from __future__ import annotations

from posixpath import dirname, join

from forge_hooks.core.paths import upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.tree import Project


def nearest_above(project: Project, path: str, name: str) -> str | None:
    """The closest file of this name, beside `path` or above it."""
    choices = (join(folder, name) for folder in upward(dirname(path)))
    return next((choice for choice in choices if choice in project), None)
