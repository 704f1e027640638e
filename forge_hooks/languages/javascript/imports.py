"""From an import's specifier to the repository's files, as Node, tsc and bundlers go about it."""

from __future__ import annotations

from posixpath import dirname, join, normpath

from forge_hooks.core.paths import suffix
from forge_hooks.languages.javascript import aliases
from forge_hooks.languages.javascript import manifest as manifests
from forge_hooks.languages.javascript.manifest import PACKAGE, document, strings, table
from forge_hooks.languages.model.outline import Import, Scoping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from forge_hooks.languages.model.tree import FileTree

ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".json")
# TypeScript names a module by the file that it compiles to.
SOURCES = {
    ".js": (".ts", ".tsx", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".d.ts"),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
    ".ts": (".tsx", ".d.ts"),
}
OUTPUT_FOLDERS = ("dist", "build", "out", "lib", "esm", "cjs", "es", "types")
ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
SCOPING = Scoping(runs_on_import=True, duck_typed=True)


def resolve(item: Import, importer: str, tree: FileTree) -> list[tuple[str, str]]:
    return [(path, item.name) for path in locate(item.module, importer, tree)]


def neighbours(path: str, tree: FileTree) -> list[str]:
    return []


def is_relative(specifier: str) -> bool:
    return specifier.partition("/")[0] in (".", "..")


def locate(specifier: str, importer: str, tree: FileTree) -> list[str]:
    """The files that a specifier may mean: the likeliest first. Tools may differ on it."""
    return tree.once(_locate, specifier, importer.rpartition("/")[0])


def _locate(tree: FileTree, specifier: str, folder: str) -> list[str]:
    found = (path for stem in places(tree, specifier, folder) for path in files_at(tree, stem))
    return list(dict.fromkeys(found))


def places(tree: FileTree, specifier: str, folder: str) -> Iterator[str]:
    """Where to look, best first."""
    specifier = specifier.partition("?")[0]
    if is_relative(specifier):
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        yield normpath(join(folder, specifier)) + ("/" if is_folder else "")
        return
    yield from aliased(tree, specifier, folder)
    yield from aliases.places(tree, specifier, folder)
    name, part = manifests.split_package(specifier)
    for options in tree.once(manifests.compiler_options, folder):
        if "baseUrl" in options and name not in tree.once(manifests.declared, folder):
            yield normpath(join(options["baseUrl"], specifier))
    home = _home_of(tree, name, folder)
    if home is not None:
        yield from _inside_package(tree, home, part)


def aliased(tree: FileTree, specifier: str, folder: str) -> Iterator[str]:
    """Where tsconfig's `paths` and package.json's `imports` send a specifier."""
    for options in tree.once(manifests.compiler_options, folder):
        base: str = options.get("baseUrl") or options.get("pathsFolder", "")
        for target in mapped(table(options, "paths"), specifier):
            yield normpath(join(base, target))
    for manifest in tree.once(manifests.packages_above, folder)[:1]:
        for target in mapped(table(tree.once(document, manifest), "imports"), specifier):
            yield from _with_sources(dirname(manifest), target)


def files_at(tree: FileTree, stem: str) -> list[str]:
    found = [path for path in _spellings(stem) if path in tree.paths]
    if found:
        return found
    package = tree.once(document, normpath(join(stem, PACKAGE))) or {}
    for entries in (strings([package.get(key) for key in ENTRY_FIELDS]), ["index"]):
        inner = (normpath(join(stem, entry)) for entry in entries)
        found = [path for entry in inner for path in _spellings(entry) if path in tree]
        if found:
            return list(dict.fromkeys(found))
    return []


def _spellings(stem: str) -> list[str]:
    ending = suffix(stem)
    sources = (stem.removesuffix(ending) + source for source in SOURCES.get(ending, ()))
    return [stem, *sources, *(stem + added for added in ENDINGS)]


def mapped(patterns: Mapping[str, object], specifier: str) -> list[str]:
    """The targets of the exact key, or else of the pattern with the longest prefix."""
    if specifier in patterns:
        return strings(patterns[specifier])
    for pattern in sorted(patterns, key=lambda key: -key.find("*")):
        head, star, tail = pattern.partition("*")
        if star and specifier.startswith(head) and specifier.endswith(tail):
            middle = specifier.removeprefix(head).removesuffix(tail)
            return [target.replace("*", middle) for target in strings(patterns[pattern])]
    return []


def _home_of(tree: FileTree, name: str, folder: str) -> str | None:
    """The folder of a workspace package, unless the importer asks for a published release."""
    for manifest in tree.once(manifests.packages_above, folder):
        wanted = tree.once(manifests.dependencies, manifest).get(name)
        if isinstance(wanted, str):
            if wanted.startswith(("file:", "link:")):
                return normpath(join(dirname(manifest), wanted.partition(":")[2]))
            home = tree.once(manifests.own_packages).get(name)
            if home is None or wanted.startswith(("workspace:", "*")):
                return home
            version = (tree.once(document, join(home, PACKAGE)) or {}).get("version")
            return home if wanted.lstrip("^~>=") == version else None
    return tree.once(manifests.own_packages).get(name)


def _inside_package(tree: FileTree, home: str, part: str) -> Iterator[str]:
    package = tree.once(document, normpath(join(home, PACKAGE))) or {}
    targets = exported_targets(package, part)
    if not _maps_subpaths(package):
        targets += [part] if part else strings([package.get(key) for key in ENTRY_FIELDS])
    for target in targets:
        yield from _with_sources(home, target)
    yield normpath(join(home, "src", part))
    yield normpath(join(home, part)) + ("" if part else "/")


def exported_targets(package: manifests.Json, part: str) -> list[str]:
    """The files that a package's `exports` gives for a subpath, under any condition."""
    if _maps_subpaths(package):
        return mapped(package["exports"], f"./{part}" if part else ".")
    return [] if part else strings(package.get("exports"))


def _maps_subpaths(package: manifests.Json) -> bool:
    return any(key.startswith(".") for key in table(package, "exports"))


def _with_sources(home: str, target: str) -> Iterator[str]:
    """A manifest names built files, which are seldom committed. Their sources lie under `src`."""
    yield normpath(join(home, target))
    *folders, name = normpath(target).split("/")
    while folders and folders.pop(0) in OUTPUT_FOLDERS:
        yield normpath(join(home, "src", *folders, name.partition(".")[0]))
