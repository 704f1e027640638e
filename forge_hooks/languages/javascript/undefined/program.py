"""The modules of one snapshot, and what a name in one of them stands for."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import dirname, join

from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import CONFIG, is_named, suffix, upward
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.hosted import Surroundings
from forge_hooks.languages.javascript import manifest
from forge_hooks.languages.javascript.imports import locate
from forge_hooks.languages.javascript.manifest import LOCK_FILES
from forge_hooks.languages.javascript.module import DEFAULT, Link, Module
from forge_hooks.languages.javascript.nodes import members_of
from forge_hooks.languages.javascript.undefined.components import script_of
from forge_hooks.languages.javascript.undefined.scopes import Scopes
from forge_hooks.languages.treesitter.checker import Checker, fill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.scopes import Scope
    from forge_hooks.languages.treesitter.focus import Focus

    Place = tuple[str, Node]

WHOLE_WORD = rb"(?<![\w$])%b(?![\w$])"
MEDIA = ("avif", "gif", "jpeg", "jpg", "mp3", "mp4", "pdf", "png", "svg", "ttf", "webp", "woff*")
# These declare nothing, and unpacking them can be half of a search's time.
NOT_SEARCHED = (*(f"*{name}" for name in LOCK_FILES), *(f"*.{ending}" for ending in MEDIA))
EVERYWHERE = ("*", *(f":(exclude){glob}" for glob in NOT_SEARCHED))
TYPE_IN_A_COMMENT = rb"@(?:typedef|callback)\b[^@]*?\b%b\b"
# Signs that the code asks whether the member or the variable named `%b` is there.
TESTED = (
    rb"typeof [\w.]*\b%b\b|\b%b\s*(?:&&|\|\||\?[^.:]|[!=]==? *(?:null|undefined))"
    rb"|(?:if \(|!|&& )[\w.]*\b%b\s*\)|['\"]%b['\"] in\b"
)


class ScriptProject(Checker):
    SUFFIXES = (*JAVASCRIPT.suffixes, *JAVASCRIPT.embedded)

    @remembered
    def module(self, path: str) -> Module:
        if suffix(path) in JAVASCRIPT.embedded:
            return Module(*script_of(self.source(path)))
        return Module(self.source(path), suffix(path))

    @remembered
    def scopes(self, path: str) -> Scopes:
        return Scopes(self.module(path))

    @remembered
    def references(self, path: str, focus: Focus) -> list[tuple[Node, Scope]]:
        """The names on the lines that hold anything to look at, each with its scope."""
        root = self.module(path).root
        is_wanted = focus.test_for(root)
        return self.scopes(path).references(is_wanted) if is_wanted(root) else []

    @remembered
    def nodes_in(self, path: str, focus: Focus) -> list[Node]:
        return list(focus.nodes(self.module(path).root))

    def tree(self, path: str) -> Node:
        return self.module(path).root

    def asks_for(self, path: str, name: str) -> bool:
        """Whether a file tests for a member before it relies on it."""
        return bool(re.search(fill(TESTED, name), self.source(path)))

    @remembered
    def hosts(self, path: str) -> Surroundings:
        return Surroundings(JAVASCRIPT.name, path, self._read, lambda: self.declared_packages(path))

    def _read(self, path: str) -> bytes | None:
        return self.source(path) if path in self.project else None

    @remembered
    def node_modules(self, path: str) -> list[str]:
        """The folders of installed packages that lie above a file, in the repository."""
        folders = (join(folder, "node_modules") for folder in upward(dirname(path)))
        return list(filter(os.path.isdir, map(self.snapshot.repo.path, folders)))

    @remembered
    def mentioning(self, word: str, *globs: str) -> list[str]:
        """A name is sought in code, pages and settings in turn, so one search covers them all."""
        wanted = globs or self.globs
        return [p for p in self.anywhere(word) if any(fnmatchcase(p, glob) for glob in wanted)]

    def anywhere(self, word: str) -> list[str]:
        """The files of any kind that hold a word."""
        return self.search(*EVERYWHERE).files_with(word)

    def is_settings(self, path: str) -> bool:
        """Whether a file may hold a tool's settings, wherever in the project it lies."""
        is_script = path.endswith(JAVASCRIPT.suffixes)
        return (
            is_named(path, JAVASCRIPT.settings_names)
            if is_script
            else self.files.kind(path) == CONFIG
        )

    @remembered
    def members(self, path: str, owner: Node) -> set[str]:
        return {key for key, _ in members_of(owner) if key}

    def locate(self, specifier: str, importer: str) -> list[str]:
        return locate(specifier, importer, self.project)

    def declared_packages(self, path: str) -> set[str]:
        return self.project.once(manifest.declared, dirname(path))

    @cached_property
    def every_declared_package(self) -> set[str]:
        """Those of any package.json in the repository."""
        found = self.project.named(manifest.PACKAGE)
        return {name for path in found for name in self.project.once(manifest.dependencies, path)}

    def exported(self, *paths: str, until: str = "") -> tuple[set[str], bool]:
        """The names that these files export, and whether there can be no others.

        Reading stops once `until` is among them, which spares most of a large index file.
        """
        names = set[str]()
        complete = bool(paths)
        queue = list(paths)
        for path in queue:
            if until in names or suffix(path) not in JAVASCRIPT.suffixes:
                complete = False
                continue
            module = self.module(path)
            own = set(module.exports.names)
            names |= own if path in paths else own - {DEFAULT}
            if module.exports.commonjs:
                names.add(DEFAULT)
            complete &= not module.exports.open and not _may_hide(module, path, until)
            for star in module.exports.stars:
                complete &= bool(found := self.locate(star, path))
                queue += [inner for inner in found if inner not in queue]
        return names, complete

    def export(self, start: str, name: str) -> tuple[str, Link | Node | None]:
        """The file that really exports a name, and what it exports under that name."""
        queue = [start]
        for path in queue:
            if suffix(path) not in JAVASCRIPT.suffixes:
                continue
            module = self.module(path)
            if name in module.exports.names:
                passed_on = next((link for link in module.links if link.alias == name), None)
                value = module.exports.names[name] or passed_on
                if value:
                    return path, value
                scopes = self.scopes(path)
                return path, scopes.settled(name, scopes.top.get(name))
            stars = (p for star in module.exports.stars for p in self.locate(star, path))
            queue += [inner for inner in stars if inner not in queue]
        return start, None


def _may_hide(module: Module, path: str, name: str) -> bool:
    """JSDoc types and declaration files need no `export`. A misread file may export anything."""
    if name and re.search(fill(TYPE_IN_A_COMMENT, name), module.source):
        return True
    if not (".d." in path or module.root.has_error):
        return False
    stars = module.source.count(b"export *") + module.source.count(b"export type *")
    is_mentioned = re.search(fill(WHOLE_WORD, name), module.source)
    return bool(is_mentioned) or stars > len(module.exports.stars)
