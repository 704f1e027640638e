"""New requirements that are neither installed nor in the lock file."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, join

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import upward
from forge_hooks.languages.model.candidates import Candidate
from forge_hooks.languages.model.dependencies import unconfirmed
from forge_hooks.languages.python import distributions, manifest, well_known
from forge_hooks.languages.python.environment import find_environment


def candidates(change: Change) -> Iterator[Candidate]:
    for file in change.judged:
        if file.content and manifest.is_manifest(file.path):
            known = manifest.declared_in(file.old_path, file.old_content or b"")
            new = manifest.required_in(file.path, file.content) - known
            if new:
                yield from _unconfirmed(change, file, new)


def _unconfirmed(change: Change, file: ChangedFile, new: set[str]) -> Iterator[Candidate]:
    folder = dirname(file.path)
    missing_from = []
    present = set(_installed(change, folder))
    if present:
        missing_from.append("installed")
    for lock in (join(above, name) for above in upward(folder) for name in manifest.LOCK_FILES):
        content = change.after.read(lock)
        if content:
            missing_from.append(f"in {lock}")
            present |= manifest.declared_in(lock, content)
    if not missing_from or new <= present:
        return
    # One that only moves here from another manifest is not new.
    earlier = manifest.declared(change.before)
    modules = map(manifest.normalize, well_known.MODULES)
    real = {*present, *earlier, *modules, *distributions.MODULES_OF}
    for name in sorted(new - present - earlier):
        yield unconfirmed(file, name, missing_from=missing_from, real=real)


def _installed(change: Change, folder: str) -> dict[str, str]:
    try:
        environment = find_environment(change.repo.root, change.config, folder)
    except BadInput:  # the setting is shared, and a hosted runner has no environment
        return {}
    return distributions.installed(environment.site_packages if environment else ())
