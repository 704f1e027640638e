"""The definitions that a change touches."""

from __future__ import annotations

import re

from forge_hooks import languages
from forge_hooks.atlas.users import BUILTIN_MEMBERS, spelled_as
from forge_hooks.core.git import blob_id
from forge_hooks.project.definitions import Version, own_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.linker import Linker
    from forge_hooks.atlas.source import SourceFile, Symbol
    from forge_hooks.core.change import Change
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.languages.model.outline import Definition, Import


def touched(atlas: Atlas, change: Change) -> list[Symbol]:
    """Those whose code differs, and the users of those that are gone. Comments do not count."""
    return list(dict.fromkeys(s for file in change.files for s in _touched_in(atlas, file)))


def _touched_in(atlas: Atlas, file: ChangedFile) -> Iterator[Symbol]:
    now = atlas.index.file(file.path) if file.path in atlas.index.keys else None
    old = file.old_content if languages.language_of(file.old_path) else None
    if now and old is not None and file.content is not None and file.old_path == file.path:
        yield from _edited(atlas, now, file)
        return
    if now:
        yield now.module
    if not languages.language_of(file.path):
        yield from _importers(atlas, file.path)
    if old is not None:
        names = [found.name for found in earlier(atlas, file)[0][1:]]
        for word in [spelled_as(file.old_path), *(name for name in names if "." not in name)]:
            yield from _dangling(atlas, word)


def data_in(change: Change) -> list[str]:
    """The changed files that are no source."""
    return [file.path for file in change.files if not languages.language_of(file.path)]


def _importers(atlas: Atlas, path: str) -> Iterator[Symbol]:
    """The modules that import a file of data, as `require("./rates.json")` does."""
    word = max(re.split(r"\W", spelled_as(path)), key=len)
    for file in map(atlas.index.file, atlas.index.holding(word, "used")):
        resolve = file.language.imports.resolve
        places = (resolve(item, file.path, atlas.index.project) for item in file.imports)
        if any(path == place for found in places for place, _ in found):
            yield file.module


def _edited(atlas: Atlas, now: SourceFile, file: ChangedFile) -> list[Symbol]:
    definitions, imports = earlier(atlas, file)
    found: list[Symbol] = []
    before = own_lines(now.path, file.old_content or b"", definitions, imports)
    after = own_lines(now.path, file.content or b"", now.symbols, now.imports)
    for name in after | before:
        if name not in after:
            owner, _, bare = name.rpartition(".")
            found += now.named(owner) if owner else ()
            found += _dangling(atlas, bare)
        elif before.get(name) != after[name]:
            found += now.named(name)
    bound = _bindings(imports)
    rebound = _bindings(now.imports)
    for alias in sorted(alias for alias, _, _ in bound - rebound if alias):
        found += (user for user in now.mentioning(alias) if _refers(user, alias))
        found += _dangling(atlas, alias, through=now.path)
    return [now.module] if bound != rebound and not found else found


def _bindings(imports: list[Import]) -> set[tuple[str, str, str]]:
    return {(item.alias, item.module, item.name) for item in imports}


def earlier(atlas: Atlas, file: ChangedFile) -> tuple[Sequence[Definition], list[Import]]:
    """The definitions and imports of a file's old version, from the store if it was ever read."""
    old = file.old_content or b""
    _, any_blob = next(iter(atlas.index.entries.values()), ("", ""))
    stored = atlas.index.stored(file.old_path, blob_id(old, like=any_blob))
    if stored:
        return stored.symbols, stored.imports
    version = Version(file.old_path, old)
    return version.outline.definitions, version.outline.imports


def _dangling(atlas: Atlas, word: str, through: str | None = None) -> Iterator[Symbol]:
    """The code that still names something that is gone, or no longer offered `through` a file."""
    linker = atlas.linker
    for file in map(atlas.index.file, atlas.index.holding(word, "used")):
        if through and through not in linker.imports(file):
            continue
        imports = (i for i in file.imports if word in re.split(r"[./:]", f"{i.module}.{i.name}"))
        if any(not linker.imported(file, item) for item in imports):
            yield file.module
            continue
        yield from (user for user in file.mentioning(word) if _misses(linker, user, word))


def _misses(linker: Linker, user: Symbol, word: str) -> bool:
    """Whether one of its chains finds nothing for this word."""
    return any(
        step.name == word and not step.found and not (step.untyped and word in BUILTIN_MEMBERS)
        for reference, (_, how) in user.uses.items()
        if word in reference.split(".")
        for step in linker.steps(user, reference, how)
    )


def _refers(user: Symbol, name: str) -> bool:
    return any(f"{chain}.".startswith(f"{name}.") for chain in (*user.uses, *user.bases))
