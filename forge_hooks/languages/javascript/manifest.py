"""What package.json and tsconfig.json say about the files below them."""

from __future__ import annotations

import re
from posixpath import basename, dirname, join, normpath

from forge_hooks.core.documents import load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from forge_hooks.languages.model.tree import FileTree

    Json = dict[str, Any]

PACKAGE = "package.json"
# Each with the package manager that writes it. Where a folder has two, the first decides.
LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def document(tree: FileTree, path: str) -> Json | None:
    """None for a file that is missing or damaged: the syntax gate reports that."""
    try:
        return load_object(tree.read(path), path, comments=True) if path in tree else None
    except BadInput:
        return None


def table(holder: Json | None, key: str) -> Json:
    found = (holder or {}).get(key)
    return found if isinstance(found, dict) else {}


def strings(value: object) -> list[str]:
    """Every string in a JSON value, such as the targets under the conditions of an export."""
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [text for item in inner for text in strings(item)]
    return [value] if isinstance(value, str) else []


def split_package(specifier: str) -> tuple[str, str]:
    """`@scope/name/part` gives `@scope/name` and `part`."""
    words = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(words[:length]), "/".join(words[length:])


def types_of(name: str) -> str:
    """The package that may hold the types of another."""
    return "@types/" + name.removeprefix("@").replace("/", "__")


def packages_above(tree: FileTree, folder: str) -> list[str]:
    """The package.json files that apply in a folder, nearest first."""
    return [path for above in upward(folder) if (path := join(above, PACKAGE)) in tree]


def locks_above(tree: FileTree, folder: str) -> list[str]:
    places = (join(above, name) for above in upward(folder) for name in LOCK_FILES)
    return [path for path in places if path in tree]


def is_locked(tree: FileTree, lock: str, name: str) -> bool:
    """Whether a lock file of any package manager has an entry for a package."""
    content = tree.read(lock) or b""
    if name.encode() not in content or lock.endswith(".lockb"):  # which is binary
        return name.encode() in content
    entry = rb"""(?m)(?:node_modules/|^ *['"]?/?)%b["@/]""" % re.escape(name).encode()
    return bool(re.search(entry, content))


def dependencies(tree: FileTree, manifest: str) -> Json:
    package = tree.once(document, manifest)
    return {name: spec for key in DEPENDENCIES for name, spec in table(package, key).items()}


def declared(tree: FileTree, folder: str) -> set[str]:
    """Every package that code in a folder may import."""
    above = packages_above(tree, folder)
    return {name for manifest in above for name in tree.once(dependencies, manifest)}


def own_packages(tree: FileTree) -> dict[str, str]:
    """The folder of each package in the repository, by name. The shallowest of a name wins."""
    deepest_first = sorted(tree.named(PACKAGE), key=lambda path: -path.count("/"))
    return {
        name: dirname(path)
        for path in deepest_first
        if "node_modules/" not in path
        for name in strings((tree.once(document, path) or {}).get("name"))
    }


def is_compiler_config(path: str) -> bool:
    return path.endswith(".json") and basename(path).startswith(("tsconfig", "jsconfig"))


def compiler_options(tree: FileTree, folder: str) -> list[Json]:
    """The options of each config at or above a folder. Any of them may be the one in force."""
    configs = filter(is_compiler_config, tree.files_in(folder))
    outer = tree.once(compiler_options, dirname(folder)) if folder.strip("/") else []
    return [*(tree.once(_options, path, ()) for path in configs), *outer]


def _options(tree: FileTree, path: str, seen: tuple[str, ...]) -> Json:
    """With `extends` followed and folders taken from the root. `partial`: a file is lost."""
    config = tree.once(document, path)
    folder = dirname(path)
    options: Json = {} if config is not None else {"partial": True}
    for parent in strings((config or {}).get("extends")):
        found = _extended(tree, parent, folder)
        if not found:
            options |= {"partial": True} if parent.startswith(".") else {}
        elif found not in seen:
            options |= _options(tree, found, (*seen, path))
    own = dict(table(config, "compilerOptions"))
    for key in ("baseUrl", "outDir", "rootDir"):
        value = own.pop(key, None)
        if isinstance(value, str):
            own[key] = normpath(join(folder, value))
    if "paths" in own:
        own["pathsFolder"] = folder
    return options | own


def _extended(tree: FileTree, specifier: str, folder: str) -> str | None:
    if not specifier.startswith("."):
        name, specifier = split_package(specifier)
        if name not in tree.once(own_packages):
            return None
        folder = tree.once(own_packages)[name]
    stem = join(folder, specifier)
    choices = map(normpath, (stem, f"{stem}.json", join(stem, "tsconfig.json")))
    return next((path for path in choices if path in tree), None)
