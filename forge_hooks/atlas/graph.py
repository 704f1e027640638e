"""The questions that an atlas answers."""

from __future__ import annotations

from forge_hooks.atlas.index import AtlasIndex
from forge_hooks.atlas.linker import Linker
from forge_hooks.core.paths import Kind
from forge_hooks.languages.model.outline import Import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.users import Use

PACKAGE_FILES = ("__init__", "index", "mod", "lib", "main")


class Atlas:
    """The work tree at the moment of opening. A long-lived process opens one for each question."""

    def __init__(self, index: AtlasIndex) -> None:
        self.index = index
        self.repo = index.repo
        self.linker = Linker(index)

    def kind_of(self, path: str) -> Kind:
        return self.index.kinds.kind(path)

    def definitions(self, name: str) -> list[Symbol]:
        """What `name`, `Class.name`, `module.name` or `PATH::Class.name` means.

        Inherited members and re-exported names count. What a function nests does not.
        """
        path, _, inner = name.partition("::")
        if inner and (paths := [p for p in self.files_named(path) if p in self.index.keys]):
            files = map(self.index.file, paths)
            inner = inner.replace("::", ".")
            return [s for f in files for s in f.named(inner) or f.ending_in(inner)]
        dotted = name.replace("::", ".").removesuffix("()")
        holder, _, last = dotted.rpartition(".")
        files = map(self.index.file, self.index.holding(last, "defined"))
        found = [symbol for file in files for symbol in file.ending_in(dotted)]
        if holder and not found:
            for module in self.modules(holder):
                found += self.linker.offered(module.file, last)
            for owner in self.definitions(holder):
                found += (m for c in self.linker.types(owner) for m in self.linker.member(c, last))
        return list(dict.fromkeys(found)) or self._as_imported(name, last)

    def _as_imported(self, name: str, last: str) -> list[Symbol]:
        """By the name that a manifest gives to its crate or package."""
        item = Import(name.removesuffix(last).rstrip(".:"), last, last, 0)
        files = map(self.index.file, self.linker.defining(last) if item.module else ())
        return [s for f in files for s in f.named(last) if s in self.linker.imported(f, item)]

    def modules(self, dotted: str) -> list[Symbol]:
        """The modules whose path ends like this. A Go package is all the files of its folder."""
        tail = "/" + dotted.replace(".", "/")
        found = []
        for path in self.index.keys:
            if tail in f"/{path}":
                stem = f"/{path}".rpartition(".")[0]
                folder, _, base = stem.rpartition("/")
                whole = (
                    base in PACKAGE_FILES
                    or self.index.file(path).language.imports.SCOPING.folder_is_module
                )
                if stem.endswith(tail) or (whole and folder.endswith(tail)):
                    found.append(self.index.file(path).module)
        return found

    def outline(self, path: str) -> list[Symbol]:
        """The definitions of one file, in order."""
        return self.index.file(path).symbols[1:] if path in self.index.keys else []

    def knows(self, word: str) -> bool:
        """Whether the code holds this identifier at all: defined, used, imported or a parameter."""
        return bool(self.index.holding(word))

    def files_named(self, name: str) -> list[str]:
        """The files, of any kind, with this path or with a path that ends in it."""
        paths = self.index.project.paths
        name = name.removeprefix("./")
        tail = f"/{name}"
        return [name] if name in paths else sorted(path for path in paths if path.endswith(tail))

    def search(self, term: str, limit: int = 30) -> list[Symbol]:
        """Definitions whose qualified name holds `term`, in any letter case, closest first."""
        from forge_hooks.atlas.spelling import containing

        term = term.lower()
        found = list["Symbol"]()
        words = containing(term.rstrip(".").rpartition(".")[2], self.index.defined_words)
        for word in sorted(words, key=lambda word: (len(word), word)):
            for file in map(self.index.file, self.index.holding(word, "defined")):
                found += (s for s in file.ending_in(word) if term in s.name.lower())
            if len(found) >= limit:
                break
        return found[:limit]

    def nearest(self, name: str, count: int = 3) -> list[str]:
        """The defined names most like one that is absent. `Class.x` looks in that class first."""
        from forge_hooks.atlas.spelling import similar
        from forge_hooks.core.text import nearest

        path, _, inner = name.partition("::")
        if inner and path in self.index.keys:
            return [f"{path}::{n}" for n in nearest(inner, self.index.file(path).names, count)]
        holder, _, last = name.replace("::", ".").rpartition(".")
        if holder:
            classes = (c for owner in self.definitions(holder) for c in self.linker.types(owner))
            members = [m.bare_name for c in classes for m in self.linker.members(c)]
            members += (n for module in self.modules(holder) for n in module.file.names)
            close = nearest(last, members, count)
            if close:
                return [f"{holder}.{member}" for member in close]
            elsewhere = self.definitions(last)
            if elsewhere:
                return nearest(name, [s.name for s in elsewhere], count) or [elsewhere[0].name]
        return similar(last, self.index.defined_words, count)

    def nearest_files(self, name: str, count: int = 3) -> list[str]:
        from forge_hooks.atlas.spelling import similar
        from forge_hooks.core.text import nearest

        base = name.rpartition("/")[2]
        bases = " ".join(path.rpartition("/")[2] for path in self.index.project.paths)
        close = [base, *similar(base, f" {bases} ", count)]
        paths = [path for each in close for path in self.files_named(each)]
        ranked = nearest(name, paths, count) if "/" in name else []
        return ranked or paths[:count]

    def callers(self, symbol: Symbol) -> list[Use]:
        """The places that call, name or extend a definition, the certain ones first."""
        from forge_hooks.atlas.users import users_of

        return sorted(users_of(self.linker, symbol), key=lambda use: not use.certain)

    def imports_of(self, path: str) -> list[str]:
        """The files of the repository that this one imports."""
        return self.linker.imports(self.index.file(path)) if path in self.index.keys else []

    def importers_of(self, path: str) -> list[str]:
        from forge_hooks.atlas.users import users_of

        if path not in self.index.keys:
            return []
        uses = users_of(self.linker, self.index.file(path).module)
        return sorted({use.user.path for use in uses})
