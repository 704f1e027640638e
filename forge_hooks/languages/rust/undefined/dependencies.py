"""Paths that start with a crate which Cargo.toml does not list."""

from __future__ import annotations

import re

from forge_hooks.languages.model.candidates import UNDECLARED_PACKAGE, Candidate
from forge_hooks.languages.rust import crates
from forge_hooks.languages.rust.manifest import MANIFEST, crate_name, dependencies, document
from forge_hooks.languages.treesitter.checker import fill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.languages.model.tree import FileTree
    from forge_hooks.languages.rust.undefined.modules import Modules

ALWAYS_THERE = (
    r"std|core|alloc|proc_macro|test|crate|self|super|rustc_\w+|[iuf](\d+|size)|str|char|bool"
)
# What can put a name in scope without a crate of that name.
MAY_BIND = (
    rb"\b(?:mod|as|crate|type|struct|enum|trait)\s+%b\b|(?:::|[{,(]\s*)%b\s*(?:[,;})]|::\{\s*self)"
)
GLOB = rb"[:{, ]\*\s*[;,}]"


def crate_faults(modules: Modules, path: str, line: int, name: str) -> Iterator[Candidate]:
    if not re.fullmatch(r"[a-z]\w*", name) or re.fullmatch(ALWAYS_THERE, name):
        return
    project = modules.project
    cargo = project.nearest_above(path, MANIFEST)
    if not cargo or not (package := project.once(document, cargo).get("package")):
        return
    declared = project.once(dependencies, cargo)
    offered = declared | {crate_name(package.get("name", ""))}
    if any(_may_be_called(other, name) for other in offered):
        return
    is_2015 = package.get("edition", "2015") == "2015"
    if _is_bound(modules, path, name, from_root=is_2015) or _package_of(project, name) in offered:
        return
    message = f"{name} is neither a module here nor a dependency in {cargo}"
    certain = modules.is_compiled(path) and not modules.has_foreign_glob(path)
    yield Candidate(UNDECLARED_PACKAGE, line, name, message, declared, certain=certain)


def _may_be_called(package: str, library: str) -> bool:
    """A package may name its library otherwise: `md-5` is `md5`, and `xml-rs` is `xml`."""
    bare = re.sub(r"_(rs|rust|sys|lib|crate|fork|ng|next|\d+)$", "", package)
    return library == package.replace("_", "") or any(
        f"_{spelling}".endswith(f"_{library}") for spelling in (package, bare)
    )


def _is_bound(modules: Modules, path: str, name: str, *, from_root: bool) -> bool:
    """In the file, or elsewhere if a glob or the 2015 edition's rules can reach that far."""
    source = modules.source(path)
    if re.search(fill(MAY_BIND, name), source):
        return True
    far = MAY_BIND if from_root or re.search(GLOB, source) else rb"extern crate \w+ as %b\b"
    return modules.is_written(name, far)


def _package_of(project: FileTree, library: str) -> str:
    """The package in this repository whose library has that name."""
    root = project.once(crates.libraries).get(library)
    cargo = root and project.nearest_above(root, MANIFEST)
    package = project.once(document, cargo).get("package", {}) if cargo else {}
    return crate_name(package.get("name", ""))
