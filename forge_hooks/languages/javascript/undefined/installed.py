"""The packages in node_modules: which subpaths they have, and which names they export."""

from __future__ import annotations

import os
import re
from functools import cached_property
from posixpath import dirname, join, normpath

from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import upward
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.javascript import imports, manifest
from forge_hooks.languages.javascript.module import Module
from forge_hooks.languages.javascript.undefined.packages import is_of_node
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.languages.treesitter.checker import fill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.languages.javascript.undefined.program import ScriptProject

ENTRY_FIELDS = ("types", "typings", "module", "main", "browser", "react-native")
SPECIFIER = rb"""['"]([^'"\n]+)['"]"""
# The modules whose every name a file passes on, and all those that it loads.
PASSED_ON = rb"export\s*(?:type\s*)?\*\s*from\s*" + SPECIFIER
LOADED = rb"(?:\bfrom|\brequire\(|\bimport\(?|reference path=)\s*" + SPECIFIER
COMMENT_LINE = rb"(?m)^[ \t]*(?:\*|//(?!/)).*"  # an example in one may import anything
ES_MODULE = rb"(?m)(?:^|[;}])export(?:\s*[{*]|\s+[a-z])"
NOT_STATIC = rb"(?m)^export\s*="
# A declaration whose members are not spelt out, as those of a proxy or of a plugin host are not.
OPEN_TYPE = (
    rb"(?m)^(?:export )?declare (?:const|var|let) \w+: (?:any|Record<)|^declare module [^{]*$"
)
MOST_FILES = 1500


class Disk:
    """Every file on the disk, by its absolute path."""

    def __contains__(self, path: object) -> bool:
        return os.path.isfile(str(path))

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


class Installed:
    """What an import of `specifier` leads to, in a package at `home` and in its `@types`."""

    def __init__(self, specifier: str, home: str, types: str | None) -> None:
        self.disk = FileTree(Disk(), _read)
        self.part = manifest.split_package(specifier)[1]
        self.home = home
        self.homes = [home, types] if types else [home]
        self.entries = [file for each in self.homes for file in self._entries(each, self.part)]

    @property
    def version(self) -> str:
        return str(self._manifest(self.home).get("version"))

    @property
    def exists(self) -> bool:
        """Whether the package has the subpath. Some bundlers reach files that `exports` hides."""
        if self.entries or not self.part:
            return True
        folder, _, name = join(self.home, self.part).rpartition("/")
        stem = name.removesuffix(".js")
        listed = os.listdir(folder) if os.path.isdir(folder) else []
        return any(f"{file}.".lstrip("_").startswith(f"{stem.lstrip('_')}.") for file in listed)

    @property
    def subpaths(self) -> Iterator[str]:
        exported = manifest.table(self._manifest(self.home), "exports")
        yield from (key.removeprefix("./") for key in exported)
        yield from (name.partition(".")[0] for name in os.listdir(self.home))

    @remembered
    def lacks(self, name: str) -> bool:
        """Whether it is sure that no build of the module exports the name."""
        # An index of a thousand files mostly names the right one: `export * from "./name.js"`.
        sources = map(_read, self._scripts)
        if any(f"/{name}.".encode() in text or _seems_to_export(text, name) for text in sources):
            return False
        is_unlisted = self.is_es_module and self._is_not_exported(self._static, name)
        return is_unlisted or self.never_mentions(name)

    @property
    def is_es_module(self) -> bool:
        """Whether a build of it, and all of its types, list their names in `export` statements."""
        return set(self._types) < set(self._static)

    @cached_property
    def _static(self) -> list[str]:
        return [path for path in self._scripts if _is_static(_read(path))]

    @remembered
    def never_mentions(self, name: str) -> bool:
        """Whether the word is neither in its types, which may omit a member, nor in its code,
        which may compute one.
        """
        if not self._types:
            return False
        for path in self._closure([*self._types, *self._scripts], LOADED):
            source = _read(path) if path else b""
            if not path or (name.encode() in source and re.search(fill(rb"%b\b", name), source)):
                return False
            if path in self._types and re.search(OPEN_TYPE, source):
                return False
        return True

    @property
    def _scripts(self) -> list[str]:
        return [path for path in self.entries if path.endswith(JAVASCRIPT.suffixes)]

    @property
    def _types(self) -> list[str]:
        return [path for path in self.entries if path.endswith(JAVASCRIPT.types_only)]

    @property
    def names(self) -> Iterator[str]:
        """Its exports, as far as they can be listed, to suggest one."""
        for path in self.entries[:1]:
            for file in self._closure([path], PASSED_ON):
                if file and file.endswith(JAVASCRIPT.suffixes):
                    yield from _module(file).exports.names

    def _is_not_exported(self, entries: list[str], name: str) -> bool:
        for path in self._closure(entries, PASSED_ON):
            if not path:
                return False
            source = _read(path)
            if not _is_static(source) or _seems_to_export(source, name):
                return False
            # Every declaration of a `.d.ts` file is exported, unless it says `export {}`.
            if path.endswith(JAVASCRIPT.types_only) and _declares(source, name):
                return False
        return True

    def _closure(self, entries: list[str], pattern: bytes) -> Iterator[str | None]:
        """These files and all that they lead to. None stands for what cannot be followed."""
        queue = list(dict.fromkeys(entries))
        seen = set(queue)
        yield from queue
        for path in queue:
            if len(queue) > MOST_FILES:
                yield None
                return
            # What code loads from other packages is only its tools. Its types tell the rest.
            is_lenient = pattern == LOADED and not path.endswith(JAVASCRIPT.types_only)
            code = re.sub(COMMENT_LINE, b"", _read(path))
            for specifier in map(os.fsdecode, re.findall(pattern, code)):
                if is_lenient and not imports.is_relative(specifier):
                    continue
                found = self._locate(specifier, path)
                if pattern == PASSED_ON:  # an ES module is given a package's ES build
                    found = [inner for inner in found if _is_static(_read(inner))] or found
                if not found and not is_lenient:
                    yield None
                new = [inner for inner in found if inner not in seen]
                yield from new
                queue += new
                seen.update(new)

    def _locate(self, specifier: str, importer: str) -> list[str]:
        """The files of the importer's own kind, code or types, if there are any."""
        if imports.is_relative(specifier) or specifier.endswith(".d.ts"):
            found = self._files_at(normpath(join(dirname(importer), specifier)))
        elif is_of_node(specifier):
            types = _home(dirname(importer), "@types/node")
            found = self._files_at(join(types, specifier.removeprefix("node:"))) if types else []
        else:
            name, part = manifest.split_package(specifier)
            homes = (_home(dirname(importer), each) for each in (name, manifest.types_of(name)))
            found = [file for home in homes if home for file in self._entries(home, part)]
        are_types = importer.endswith(JAVASCRIPT.types_only)
        return [p for p in found if p.endswith(JAVASCRIPT.types_only) == are_types] or found

    def _entries(self, home: str, part: str) -> list[str]:
        package = self._manifest(home)
        targets = imports.exported_targets(package, part)
        if part:
            versions = manifest.table(package, "typesVersions").values()
            for table in (table for table in versions if isinstance(table, dict)):
                targets += imports.mapped(table, part)
            targets = targets or [part]
        else:
            fields = (package.get(key) for key in ENTRY_FIELDS)
            targets += [entry for entry in fields if isinstance(entry, str)]
            targets += [] if package.get("main") or package.get("exports") else ["index"]
        found = (file for target in targets for file in self._files_at(join(home, target)))
        return list(dict.fromkeys(found))

    def _files_at(self, stem: str) -> list[str]:
        return imports.files_at(self.disk, normpath(stem))

    def _manifest(self, home: str) -> manifest.Json:
        return self.disk.once(manifest.document, join(home, manifest.PACKAGE)) or {}


def find(program: ScriptProject, specifier: str, importer: str) -> Installed | None:
    """None unless node_modules holds a release of the package that package.json accepts."""
    return _find(program, specifier.partition("?")[0], dirname(importer))


@remembered
def _find(program: ScriptProject, specifier: str, folder: str) -> Installed | None:
    name = manifest.split_package(specifier)[0]
    start = program.snapshot.repo.path(folder)
    home = _home(start, name)
    if not home or "/node_modules/" not in home:  # a link to a workspace, which may not be built
        return None
    above = program.project.once(manifest.packages_above, folder)
    wishes = (program.project.once(manifest.dependencies, path).get(name) for path in above)
    found = Installed(specifier, home, _home(start, manifest.types_of(name)))
    return found if _is_current(found.version, next(filter(None, wishes), None)) else None


def _home(folder: str, name: str) -> str | None:
    """The real folder of a package, as Node finds it from an absolute folder."""
    places = (f"{above}/node_modules/{name}" for above in upward(folder) if above)
    found = (place for place in places if os.path.isfile(join(place, manifest.PACKAGE)))
    return next((os.path.realpath(place) for place in found), None)


def _is_current(version: str, wanted: object) -> bool:
    """Whether the installed release is no older than the one asked for, nor of another major."""
    if not isinstance(wanted, str):
        return False
    lowest = [int(number) for number in re.findall(r"\d+", wanted)[:3]]
    actual = [int(number) for number in re.findall(r"\d+", version)[:3]]
    is_open = not lowest or wanted.startswith(">") or "||" in wanted
    return actual >= lowest and (is_open or actual[:1] == lowest[:1])


def _module(path: str) -> Module:
    return Module(_read(path), os.path.splitext(path)[1])


def _is_static(source: bytes) -> bool:
    """Whether a file has `export` statements, and no other way to export."""
    return bool(re.search(ES_MODULE, source)) and not re.search(NOT_STATIC, source)


def _seems_to_export(source: bytes, name: str) -> bool:
    """By its text alone, as a bundle may be too large to parse. In doubt, it does."""
    if name.encode() not in source:
        return False
    declared = r"(?:[\w*]+[\s*]+)*|\*\s*as\s+|(?:const|let|var)\s[^;]*?[,{]\s*"
    listed = r"(?:type\s*)?\{[^}]*?(?<![\w$])"
    pattern = rf"export(?:s\.|\s*(?:{listed}|{declared}))%b(?![\w$])".encode()
    return bool(re.search(fill(pattern, name), source))


def _declares(source: bytes, name: str) -> bool:
    if name.encode() not in source or re.search(rb"(?m)^export\s*\{", source):
        return False
    return bool(re.search(fill(rb"(?m)^(?:\w+ )+%b(?![\w$])", name), source))
