"""What a reference means. Files are stored unlinked, so this runs at query time, on demand."""

from __future__ import annotations

from posixpath import dirname, join

from forge_hooks.atlas.memo import Memo, remembered
from forge_hooks.core.paths import upward
from forge_hooks.languages import PYTHON
from forge_hooks.languages.model.outline import BUILTIN, CLASS, FIXTURE, INFERRED, MODULE, Import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.index import AtlasIndex
    from forge_hooks.atlas.source import SourceFile, Symbol


class ChainStep:
    """One name of a chain, with the definitions that it was found to mean.

    A member of a class has that class as `receiver`, and an override may run in its place.
    An `untyped` step is a member of something unknown, so any member of its name may run.
    """

    __slots__ = ("found", "name", "receiver", "untyped")

    def __init__(
        self, name: str, found: list[Symbol], receiver: Symbol | None = None, untyped: bool = False
    ) -> None:
        self.name = name
        self.found = found
        self.receiver = receiver
        self.untyped = untyped


def look_ups_answered_by(path: str, name: str) -> list[str]:
    """What `Linker.asked` holds if some answer rests on what this name means in this file."""
    siblings = f"{name.rpartition('.')[0]}.*"
    return [f"{path}::{name}", f"::{name}", f"{path}::{siblings}", f"::{siblings}"]


class Linker(Memo):
    """`asked` holds every name that was looked for: `PATH::name`, or `::name` for any file."""

    def __init__(self, index: AtlasIndex) -> None:
        super().__init__()
        self.index = index
        self.asked: set[str] = set()

    def steps(self, user: Symbol, reference: str, how: int = 0) -> list[ChainStep]:
        scope = user.name if user.kind == CLASS else user.name.rpartition(".")[0]
        in_class = reference.startswith(("self", "super", "@")) or user.file.language is not PYTHON
        return self._steps(user.file, scope if in_class else "", reference, how & INFERRED)

    def meaning(self, user: Symbol, reference: str) -> list[Symbol]:
        """The definitions at the end of a chain."""
        steps = self.steps(user, reference)
        return steps[-1].found if steps and reference.endswith(steps[-1].name) else []

    @remembered
    def _steps(
        self, file: SourceFile, scope: str, reference: str, inferred: int
    ) -> list[ChainStep]:
        words = reference.split(".")
        first, length = self._start(file, scope, words)
        if words[1:] and not (first.found or inferred or words[0] in ("", "self", "super")):
            return []  # it lies outside the repository
        steps = [first]
        holders = first.found
        for name in words[length:]:
            if holders and all(holder.type == BUILTIN for holder in holders):
                break
            more = [self.member_of(kind, name) for h in holders for kind in self.types(h)]
            steps += more or [ChainStep(name, [], untyped=True)]
            holders = [symbol for step in more for symbol in step.found]
        return steps

    def _start(self, file: SourceFile, scope: str, words: list[str]) -> tuple[ChainStep, int]:
        """The first step of a chain, and how many of its words that takes."""
        head = words[0]
        classes = self.visible(file, scope) if scope else []
        if head == "super" and words[1:]:
            return ChainStep(words[1], [m for c in classes for m in self.inherited(c, words[1])]), 2
        if head in ("self", ""):
            return ChainStep(head, classes if head else []), 1
        if head.startswith("@"):
            return ChainStep(head[1:], self._fixture(file, classes, head[1:])), 1
        step = self._in_scope(file, scope, head)
        if step.found:
            return step, 1
        for length in range(2, len(words) + 1):
            found = self.visible(file, ".".join(words[:length]))
            if found:  # after `import a.b`
                return ChainStep(words[length - 1], found), length
        return step, 1

    def _in_scope(self, file: SourceFile, scope: str, name: str) -> ChainStep:
        while scope and file.language.imports.SCOPING.members_in_scope:
            for owner in self.visible(file, scope):
                found = self.member(owner, name)
                if found:
                    return ChainStep(name, found, owner)
            scope = scope.rpartition(".")[0]
        return ChainStep(name, self.visible(file, name))

    def member_of(self, holder: Symbol, name: str) -> ChainStep:
        if name.endswith("*"):
            return self._members_with_prefix(holder, name)
        if holder.kind == MODULE:
            return ChainStep(name, self.offered(holder.file, name))
        return ChainStep(name, self.member(holder, name), holder)

    def _members_with_prefix(self, holder: Symbol, pattern: str) -> ChainStep:
        if holder.kind == MODULE:
            self.asked.add(f"{holder.path}::.*")
            receiver = None
            members = holder.file.members("")
        else:
            self.asked.update(f"::{owner.name}.*" for owner in self.lineage(holder))
            receiver = holder
            members = self.members(holder)
        return ChainStep(
            pattern, [m for m in members if m.bare_name.startswith(pattern[:-1])], receiver
        )

    @remembered
    def types(self, symbol: Symbol) -> list[Symbol]:
        """The classes or modules whose members follow `symbol` in a chain."""
        # Before classes, JavaScript gave members to functions and to objects.
        if symbol.kind in (CLASS, MODULE) or symbol.file.has_members(symbol.name):
            return [symbol]
        meant = self.meaning(symbol, symbol.type) if symbol.type else []
        return list(dict.fromkeys(kind for found in meant for kind in self.types(found)))

    @remembered
    def visible(self, file: SourceFile, name: str) -> list[Symbol]:
        """What a top-level name means inside a file."""
        self.asked.add(f"{file.path}::{name}")
        found = file.named(name)
        for item in file.bindings.get(name, ()):
            found += self.imported(file, item)
        if found or "." in name:
            return list(dict.fromkeys(found))
        self.asked.add(f"{file.path}::*")
        for item in file.bindings.get("*", ()):
            found += self._through_star(file, item, name)
        if not found and (beside := self._neighbours(file)):
            for path in filter(beside.__contains__, self.defining(name)):
                found += self.index.file(path).named(name)
        return list(dict.fromkeys(found))

    def _through_star(self, file: SourceFile, item: Import, name: str) -> list[Symbol]:
        found = []
        for other, inner in self.destinations(file, item):
            if inner == "*":
                found += self.visible(other, name)
            else:  # the members of a class or the variants of an enum
                for owner in self._dotted(other, inner.removesuffix(".*")):
                    found += self.member_of(owner, name).found
        return found

    @remembered
    def offered(self, file: SourceFile, name: str) -> list[Symbol]:
        """What a name means to another file. A package also offers the modules inside it."""
        found = self.visible(file, name)
        if found or not file.path.endswith("__init__.py"):
            return found
        inside = self.destinations(file, Import(f".{name}", "", name, 0))
        return [other.module for other, _ in inside]

    @remembered
    def imported(self, file: SourceFile, item: Import) -> list[Symbol]:
        if not item.module:
            return self._dotted(file, item.name)
        found = []
        for other, name in self.destinations(file, item):
            if not name:  # `module.exports = f` makes the module that function
                found += [other.module, *self.visible(other, "default")]
            elif meant := self._dotted(other, name):
                return meant if file.language is PYTHON else found + meant
            elif name == "default":
                found.append(other.module)
        return found

    def _dotted(self, file: SourceFile, dotted: str) -> list[Symbol]:
        head, *rest = dotted.split(".")
        found = self.visible(file, head)
        for name in rest:
            found = [m for holder in found for m in self.member_of(holder, name).found]
        return found

    def destinations(self, file: SourceFile, item: Import) -> list[tuple[SourceFile, str]]:
        return [(self.index.file(path), name) for path, name in self.resolve(file, item)]

    def resolve(self, file: SourceFile, item: Import) -> list[tuple[str, str]]:
        if not item.module:
            return []
        found = file.language.imports.resolve(item, file.path, self.index.project)
        return [(path, name) for path, name in found if path in self.index.keys]

    @remembered
    def imports(self, file: SourceFile) -> list[str]:
        return self.imported_paths(file)

    def imported_paths(self, file: SourceFile) -> list[str]:
        """`imports`, for a pass over every file, which must not keep them all in memory."""
        found = {path for item in file.imports for path, _ in self.resolve(file, item)}
        return sorted(found - {file.path})

    @remembered
    def _neighbours(self, file: SourceFile) -> list[str]:
        return file.language.imports.neighbours(file.path, self.index.project)

    @remembered
    def defining(self, name: str) -> list[str]:
        self.asked.add(f"::{name}")
        return self.index.holding(name, "defined")

    def _fixture(self, file: SourceFile, classes: list[Symbol], name: str) -> list[Symbol]:
        """A fixture may ask for the one that it overrides, so all of the name count."""
        found = [m for owner in classes for m in self.member(owner, name)]
        for place in (file, *self.conftests(file)):
            found += self.visible(place, name)
        found = [symbol for symbol in found if symbol.traits & FIXTURE]
        if not found:
            anywhere = (self.index.file(path).named(name) for path in self.defining(name))
            found = [symbol for named in anywhere for symbol in named if symbol.traits & FIXTURE]
        return found

    @remembered
    def conftests(self, file: SourceFile) -> list[SourceFile]:
        if file.language is not PYTHON:
            return []
        paths = (join(folder, "conftest.py") for folder in upward(dirname(file.path)))
        return [self.index.file(path) for path in paths if path in self.index.keys][::-1]

    def package(self, file: SourceFile) -> SourceFile | None:
        """The `__init__.py` that Python runs before this file."""
        folder = file.path.removesuffix("/__init__.py").rpartition("/")[0]
        path = f"{folder}/__init__.py"
        exists = file.language is PYTHON and path in self.index.keys
        return self.index.file(path) if exists else None

    def owner(self, member: Symbol) -> Symbol | None:
        name = member.name.rpartition(".")[0]
        return next(iter(self.visible(member.file, name)), None) if name else None

    @remembered
    def bases(self, owner: Symbol) -> list[Symbol]:
        outside = owner.file.module  # a base is looked up around the class, not in it
        meant = (s for base in owner.bases for s in self.meaning(outside, base))
        return [kind for symbol in meant for kind in self.types(symbol) if kind.kind == CLASS]

    @remembered
    def lineage(self, owner: Symbol) -> list[Symbol]:
        """A class and its ancestors, each before its own bases."""
        line = [owner, *(c for base in self.bases(owner) for c in self.lineage(base))]
        return list(dict.fromkeys(reversed(line)))[::-1]  # a shared base keeps its last place

    @remembered
    def own_members(self, owner: Symbol) -> list[Symbol]:
        found = owner.file.members(owner.name)
        if owner.file.language.imports.SCOPING.members_anywhere:
            for file in map(self.index.file, self.defining(owner.name)):
                if file is not owner.file and owner in self.visible(file, owner.name):
                    found += file.members(owner.name)
        return found

    @remembered
    def members(self, owner: Symbol) -> list[Symbol]:
        """Its own, and those that it inherits and does not override."""
        names = dict.fromkeys(m.bare_name for c in self.lineage(owner) for m in self.own_members(c))
        return [member for name in names for member in self.member(owner, name)]

    @remembered
    def member(self, owner: Symbol, name: str) -> list[Symbol]:
        return self._first_with(self.lineage(owner), name)

    def inherited(self, owner: Symbol, name: str) -> list[Symbol]:
        return self._first_with(self.lineage(owner)[1:], name)

    def _first_with(self, classes: list[Symbol], name: str) -> list[Symbol]:
        """`self.x = 1` does not hide a base's property `x`, so the search goes on past it."""
        found: list[Symbol] = []
        for owner in classes:
            self.asked.add(f"::{owner.name}.{name}")
            here = owner.file.named(f"{owner.name}.{name}")
            if not here and owner.file.language is not PYTHON:
                here = [member for member in self.own_members(owner) if member.bare_name == name]
            found += here
            if any(member.signature or member.uses for member in here):
                break
        return found
