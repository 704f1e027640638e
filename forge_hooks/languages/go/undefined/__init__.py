"""Invented symbols in Go: modules that go.mod lacks, and names that our own packages lack."""

from __future__ import annotations

from posixpath import basename, dirname, join

from forge_hooks.core.grammars import text_of
from forge_hooks.core.memo import remembered
from forge_hooks.languages.go import imports
from forge_hooks.languages.go.manifest import MANIFEST, directives
from forge_hooks.languages.go.outline import imports_of, members_of, names_of, receiver_of, specs_of
from forge_hooks.languages.go.undefined.variables import declared_among, declared_type
from forge_hooks.languages.model.candidates import (
    MISSING_ATTRIBUTE,
    MISSING_MODULE,
    UNDECLARED_PACKAGE,
    UNDEFINED_NAME,
    Candidate,
)
from forge_hooks.languages.treesitter.checker import Checker
from forge_hooks.languages.treesitter.nodes import (
    descendants,
    field,
    field_text,
    kind,
    line_of,
    parts,
)
from forge_hooks.languages.treesitter.search import TwoSidedSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.core.change import Change
    from forge_hooks.languages.go.undefined.variables import Locals
    from forge_hooks.languages.model.outline import Import
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.treesitter.focus import Focus

# Names like those that generators give their files.
GENERATED = (
    "a.go", "a.pb.go", "a_gen.go", "a.gen.go", "a_generated.go", "a_templ.go", "a_string.go",
    "mock_a.go", "a_mock.go", "zz_generated.go", "wire_gen.go",
)  # fmt: skip
PREDECLARED = (
    "any", "append", "bool", "byte", "cap", "clear", "close", "comparable", "complex", "complex64",
    "complex128", "copy", "delete", "error", "float32", "float64", "imag", "int", "int8", "int16",
    "int32", "int64", "len", "make", "max", "min", "new", "panic", "print", "println", "real",
    "recover", "rune", "string", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
    "true", "false", "nil", "iota", "_",
)  # fmt: skip


def start(change: Change, files: FileKinds) -> TwoSidedSearch:
    return TwoSidedSearch(change, files, GoChecker)


class GoChecker(Checker):
    SUFFIXES = (".go",)

    def offers(self, path: str) -> set[tuple[str, str]]:
        if basename(path) == MANIFEST:
            listed = self.project.once(directives, path)
            return {(module, path) for module in listed["module"] + listed["require"]}
        if not path.endswith(".go"):
            return set()
        root = self.tree(path)
        folder = dirname(path)
        offered = {(name, owner) for owner, name in _declarations(root)}
        return offered | ({(basename(folder), folder)} if self._files(folder) else set())

    def faults(self, path: str, focus: Focus) -> Iterator[Candidate]:
        root = self.tree(path)
        for item in self._imports(path):
            words = item.module.split("/")
            starts = ("/".join(words[:end]) for end in range(1, len(words) + 1))
            if focus.holds(item.line, words[-1], *starts):
                yield from self._import(path, item)
        if root.has_error or b"build ignore" in self.source(path):
            return
        for top in filter(focus.test_for(root), parts(root)):
            names = [node for node in descendants(top) if node.type.endswith("identifier")]
            declared = declared_among(names, top)
            for name in names:
                if focus.holds(line_of(name), text_of(name)):
                    yield from self._name(path, name, declared)

    def _name(self, path: str, name: Node, declared: Locals) -> Iterator[Candidate]:
        holder = name.parent or name
        if holder.type in ("selector_expression", "qualified_type"):
            if name == holder.children[-1] and "identifier" in holder.children[0].type:
                yield from self._member(path, holder.children[0], name, declared)
        elif text_of(name) not in declared:
            yield from self._bare(path, name)

    @remembered
    def _imports(self, path: str) -> list[Import]:
        return list(imports_of(self.tree(path)))

    @remembered
    def _files(self, folder: str) -> list[str]:
        return imports.package_files(self.project, folder, tests=True)

    def _import(self, path: str, item: Import) -> Iterator[Candidate]:
        package = item.module
        manifest = self.project.nearest_above(path, MANIFEST)
        if not manifest:
            return
        listed = self.project.once(directives, manifest)
        folder = imports.folder_of(package, path, self.project)
        if any(imports.is_within(package, module) for module in listed["require"]):
            return
        if folder is not None:
            if not self._files(folder) and not self._is_generated(folder):
                beside = {dirname(p) for p in self.project.paths if p.endswith(".go")}
                name = basename(package)
                options = map(basename, beside)
                message = f"there is no package {package}"
                certain = not self.project.files_in(folder)
                yield Candidate(MISSING_MODULE, item.line, name, message, options, certain=certain)
        elif "." in package.partition("/")[0]:  # the standard library's paths have no host
            # Before Go 1.17, go.mod left out what another module brings in. A workspace shares.
            summed = self.source(join(dirname(manifest), "go.sum")).decode().splitlines()
            known = any(
                imports.is_within(package, line.partition(" ")[0]) for line in summed if line
            )
            certain = not known and not self.project.nearest_above(path, "go.work")
            message = f"{manifest} requires no module that holds {package}"
            yield Candidate(UNDECLARED_PACKAGE, item.line, package, message, certain=certain)

    @remembered
    def _is_generated(self, folder: str) -> bool:
        """Whether git ignores the kinds of file that generators write there."""
        return self.is_out_of_sight(*(join(folder, name) for name in GENERATED))

    @remembered
    def _may_declare(self, folder: str, owner: str, name: str) -> bool:
        """Under any build tag. A file that we cannot read may hold anything."""
        for path in self._files(folder):
            if name.encode() in self.source(path) or not self.source(path):
                root = self.tree(path)
                if root.has_error or not root.child_count or (owner, name) in _declarations(root):
                    return True
        return False

    def _absent(
        self, rule: str, folder: str, owner: str, node: Node, message: str
    ) -> Iterator[Candidate]:
        name = text_of(node)
        files = self._files(folder)
        if not files or self._may_declare(folder, owner, name):
            return
        generates = any(b"go:generate" in self.source(path) for path in files)
        may_be_ignored = generates and self.mentioning("go", ".gitignore", "*/.gitignore")
        options = (n for path in files for o, n in _declarations(self.tree(path)) if o == owner)
        certain = not (may_be_ignored or self._is_generated(folder))
        yield Candidate(rule, line_of(node), name, message, options, certain=certain)

    def _bare(self, path: str, node: Node) -> Iterator[Candidate]:
        """A function that is called or a type that is named, with no package before it."""
        name = text_of(node)
        is_type = node.type == "type_identifier"
        if name in PREDECLARED or not (is_type or field(node.parent, "function") == node):
            return
        if not any(item.name == "*" for item in self._imports(path)):
            message = f"{name} is not defined in this package"
            yield from self._absent(UNDEFINED_NAME, dirname(path), "", node, message)

    def _member(
        self, path: str, owner: Node, member: Node, declared: Locals
    ) -> Iterator[Candidate]:
        rule = MISSING_ATTRIBUTE
        name = text_of(member)
        if owner.type == "package_identifier" or text_of(owner) not in declared:
            folder = self._imported(path, text_of(owner))
            if folder is not None:
                message = f"package {text_of(owner)} has no {name}"
                yield from self._absent(rule, folder, "", member, message)
        elif held := declared_type(owner, declared):
            package, _, title = held.rpartition(".")
            folder = self._imported(path, package) if package else dirname(path)
            if folder is not None and self._is_plain(folder, title):
                yield from self._absent(rule, folder, title, member, f"{held} has no member {name}")

    @remembered
    def _imported(self, path: str, alias: str) -> str | None:
        packages = [item.module for item in self._imports(path) if item.alias == alias]
        # A package whose name differs from its folder's may leave the alias to a variable.
        if len(packages) != 1 or self._may_declare(dirname(path), "", alias):
            return None
        return imports.folder_of(packages[0], path, self.project)

    @remembered
    def _is_plain(self, folder: str, title: str) -> bool:
        """Whether a type is a struct or an interface that embeds nothing, under every build tag."""
        shapes = [
            field(spec, "type")
            for path in self._files(folder)
            if title.encode() in self.source(path)
            for spec in specs_of(self.tree(path))
            if title in names_of(spec) or field_text(spec, "type") == title  # an alias has methods
        ]
        return bool(shapes) and all(
            kind(shape) in ("struct_type", "interface_type")
            and all(map(names_of, members_of(shape)))
            for shape in shapes
        )


def _declarations(root: Node) -> Iterator[tuple[str, str]]:
    """Each name that a file gives its package, after the type that it belongs to, if any."""
    for function in parts(root, "function_declaration", "method_declaration"):
        yield receiver_of(function)[1], field_text(function, "name")
    for spec in specs_of(root):
        for name in names_of(spec):
            yield "", name
            for member in members_of(field(spec, "type")):
                yield from ((name, key) for key in names_of(member))
