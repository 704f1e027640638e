"""One hop: the places that use a definition or import a file, and all that a definition uses."""

from __future__ import annotations

from forge_hooks.atlas.memo import remembered
from forge_hooks.languages import PYTHON
from forge_hooks.languages.model.outline import CALLED, CLASS, DECORATES, MENTIONED, MODULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.atlas.linker import ChainStep, Linker
    from forge_hooks.atlas.source import SourceFile, Symbol

VERBS = CALLS, USES, MENTIONS = "calls", "uses", "mentions"  # the strongest first
EXTENDS = "extends"
IMPORTS = "imports"
HAS = "has"
DISTINCTIVE = 3  # a name that this few files define says by itself what is meant
FOLDER_FILES = ("__init__", "index", "mod", "lib")  # imported by the name of their folder
# On something unknown, one of these is far more often a member of a string, a list or a map.
BUILTIN_MEMBERS = {
    *(name for kind in (str, list, dict, set) for name in vars(kind)),
    "filter", "forEach", "len", "length", "map", "push", "size", "slice", "then", "toString",
}  # fmt: skip


class Use:
    """One that is not `certain` names a member of something whose type is unknown."""

    __slots__ = ("certain", "line", "used", "user", "verb")

    def __init__(self, user: Symbol, line: int, verb: str, used: Symbol, certain: bool = True):
        self.user = user
        self.line = line
        self.verb = verb
        self.used = used
        self.certain = certain


def users_of(linker: Linker, symbol: Symbol) -> Iterator[Use]:
    for uses in users_by_file(linker, symbol):
        yield from uses


def users_by_file(linker: Linker, symbol: Symbol) -> Iterator[list[Use]]:
    """The uses in each file that is opened, so that a caller can stop when it has seen enough."""
    index = linker.index
    if symbol.kind == MODULE:
        for path in _possible_importers(linker, symbol.file):
            yield _imports(linker, index.file(path), symbol)
        return
    names = [symbol.bare_name]
    is_member = "." in symbol.name
    for name in names:  # it grows as imports give the symbol other names
        if name == "default":
            paths = [symbol.path, *_possible_importers(linker, symbol.file)]
        else:
            paths = index.holding(name, "used")
        if is_member:  # its own class may reach it by a prefix
            paths.append(symbol.path)
        for path in dict.fromkeys(paths):
            file = index.file(path)
            if file.language == symbol.file.language:
                bound = [] if is_member else _bindings(linker, file, name, symbol)
                names += sorted({alias for alias, _ in bound}.difference(names))
                uses = _uses(linker, file, name, symbol)
                yield uses or [Use(file.module, line, IMPORTS, symbol) for _, line in bound[:1]]


def uses_by(linker: Linker, user: Symbol) -> Iterator[Use]:
    """The same hops from their other end. One that is made twice comes twice."""
    if user.kind == MODULE:
        yield from _imported_by(linker, user)
    for base in linker.bases(user) if user.bases else ():
        yield Use(user, user.line, EXTENDS, base)
    for reference, (line, how) in user.uses.items():
        if how & DECORATES:  # the definition that it decorates has the same use
            continue
        for step in linker.steps(user, reference, how):
            for symbol in _meant_by(linker, user.file, step):
                if symbol is not user:
                    yield Use(user, line, _verb(reference, how, step), symbol, not step.untyped)


def _imported_by(linker: Linker, module: Symbol) -> Iterator[Use]:
    file = module.file
    for item in file.imports:
        for other, _ in linker.destinations(file, item):
            if other is not file:
                yield Use(module, item.line, IMPORTS, other.module)
        for symbol in linker.imported(file, item) if item.alias else ():
            if symbol.kind != MODULE and "." not in symbol.name:
                yield Use(module, item.line, IMPORTS, symbol)


@remembered
def _meant_by(linker: Linker, file: SourceFile, step: ChainStep) -> list[Symbol]:
    """The definitions that a step names, and the members that may run in their place."""
    named = [] if step.name == "self" else [s for s in step.found if s.kind != MODULE]
    if not (step.untyped or step.receiver):
        return named
    members = file.symbols if step.name.endswith("_*") else _members_named(linker, step.name)
    others = (m for m in members if m.file.language == file.language and m not in named)
    return named + [member for member in others if _may_mean(linker, step, member)]


@remembered
def _members_named(linker: Linker, name: str) -> list[Symbol]:
    files = map(linker.index.file, linker.index.holding(name, "defined"))
    return [member for file in files for member in file.members_named(name)]


def spelled_as(path: str) -> str:
    """The word by which an import names a file."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    return folder.rpartition("/")[2] if stem in FOLDER_FILES else stem


def _possible_importers(linker: Linker, file: SourceFile) -> list[str]:
    """An import spells the file's name, unless it comes from inside the folder or a manifest."""
    index = linker.index
    (folder, _, name) = file.path.rpartition("/")
    word = max(spelled_as(file.path).split("-"), key=len)
    paths = [*index.holding(word, "used"), *index.project.files_in(folder)]
    stands_for_folder = name.partition(".")[0] in FOLDER_FILES
    if file.language is PYTHON:
        paths += (path for path in index.keys if stands_for_folder and path.startswith(folder))
    elif stands_for_folder or not word.isidentifier():
        paths += index.keys
    else:
        paths += index.holding(folder.rpartition("/")[2].rpartition("-")[2], "used")
    return [path for path in dict.fromkeys(paths) if path in index.keys and path != file.path]


def _imports(linker: Linker, file: SourceFile, module: Symbol) -> list[Use]:
    if file.language != module.file.language or module.path not in linker.imports(file):
        return []
    items = (i for i in file.imports if module.path in dict(linker.resolve(file, i)))
    return [Use(file.module, next(items).line, IMPORTS, module)]


def _bindings(linker: Linker, file: SourceFile, name: str, symbol: Symbol) -> list[tuple[str, int]]:
    """The names that this file's imports give to the symbol, with their lines."""
    return [
        (item.alias, item.line)
        for item in file.imports
        if item.name.endswith(name) or (name == "default" and not item.name)
        if item.alias and symbol in linker.imported(file, item)
    ]


def _uses(linker: Linker, file: SourceFile, name: str, symbol: Symbol) -> list[Use]:
    uses = []
    users = file.mentioning(name)
    if file is symbol.file and "." in symbol.name:  # `getattr` may reach it by a prefix
        users = sorted(dict.fromkeys(users + file.mentioning("_*")), key=lambda user: user.line)
    for user in users:
        if user.kind == CLASS and symbol.kind == CLASS and symbol in linker.bases(user):
            uses.append(Use(user, user.line, EXTENDS, symbol))
            continue
        if user is not symbol and (found := list(_references(linker, user, name, symbol))):
            uses.append(min(found, key=lambda use: (not use.certain, VERBS.index(use.verb))))
    return uses


def _references(linker: Linker, user: Symbol, name: str, symbol: Symbol) -> Iterator[Use]:
    for reference, (line, how) in user.uses.items():
        is_named = name in reference and name in reference.lstrip("@").split(".")
        if (is_named or reference[-2:] == "_*") and not how & DECORATES:
            for step in linker.steps(user, reference, how):
                if _may_mean(linker, step, symbol):
                    yield Use(user, line, _verb(reference, how, step), symbol, not step.untyped)


def _verb(reference: str, how: int, step: ChainStep) -> str:
    if how & MENTIONED:
        return MENTIONS
    return CALLS if how & CALLED and reference.endswith(step.name) else USES


def _fits(step: ChainStep, member: Symbol) -> bool:
    name = member.bare_name
    named = step.name == name or (step.name[-1:] == "*" and name.startswith(step.name[:-1]))
    return named and "." in member.name


def _may_mean(linker: Linker, step: ChainStep, symbol: Symbol) -> bool:
    """Directly, as an override of what the receiver's class has, or by its name alone."""
    if step.untyped:
        return _fits(step, symbol)
    if symbol in step.found:
        return True
    owner = linker.owner(symbol) if step.receiver and _fits(step, symbol) else None
    return owner is not None and step.receiver in linker.lineage(owner)
