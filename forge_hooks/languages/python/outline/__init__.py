"""The definitions of a Python file: what its top level and its class bodies bind."""

from __future__ import annotations

import ast

from forge_hooks.languages.model.outline import (
    ATTRIBUTE,
    CALLED,
    CLASS,
    CONDITIONAL,
    CONSTANT,
    DECORATES,
    FIXTURE,
    FUNCTION,
    IMPLICIT,
    MENTIONED,
    METHOD,
    NESTED,
    RARE,
    TEST,
    VARIABLE,
    Definition,
    Import,
    Outline,
)
from forge_hooks.languages.python.nodes import dotted_name
from forge_hooks.languages.python.outline.expressions import dotted_paths
from forge_hooks.languages.python.outline.uses import UseCollector
from forge_hooks.languages.python.parse import salvage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.outline.uses import Function

RUNNER_HOOKS = ("setUp", "tearDown", "asyncSetUp", "setup_", "teardown_", "pytest_")


def read(source: bytes, suffix: str) -> Outline:
    return Outliner(source).read(salvage(source))


class Outliner:
    def __init__(self, source: bytes) -> None:
        self.facts = Outline()
        self.lines = source.splitlines()
        self.named: dict[str, Definition] = {}

    def read(self, body: list[ast.stmt]) -> Outline:
        module = self.facts.module
        module.end = max(len(self.lines), 1)
        module.doc = _doc(body)
        self._block(body, module, 0)
        return self.facts

    def _block(self, body: list[ast.stmt], owner: Definition, how: int) -> None:
        for node in body:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                self._function(node, owner)
            elif isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
                self._assignment(node, owner, how)
            elif type(node).__name__ == "TypeAlias":  # `type A = B`, which 3.11 has no class for
                plain = ast.Assign([vars(node)["name"]], vars(node)["value"])
                self._assignment(ast.copy_location(plain, node), owner, how)
            elif isinstance(node, ast.ClassDef):
                self._class(node, owner)
            elif isinstance(node, ast.If):
                self._if(node, owner, how)
            elif isinstance(node, ast.Try):
                self._block(node.body + node.orelse + node.finalbody, owner, how)
                for handler in node.handlers:
                    self._block(handler.body, owner, how | CONDITIONAL | RARE)
            elif isinstance(node, ast.With):
                self._walker(owner, owner).each(node.items, how)
                self._block(node.body, owner, how)
            else:
                changed = self._registry(node.value) if isinstance(node, ast.Expr) else None
                self._walker(changed or owner, owner).visit(node, how)

    def _if(self, node: ast.If, owner: Definition, how: int) -> None:
        self._walker(owner, owner).visit(test := node.test, how)
        if isinstance(test, ast.Compare) and dotted_name(test.left) == "__name__":
            self._walker(owner, owner).each(node.body, how | MENTIONED)  # no import runs it
        else:
            for_checkers = dotted_name(test).endswith("TYPE_CHECKING")
            self._block(node.body, owner, how | MENTIONED if for_checkers else how | CONDITIONAL)
        self._block(node.orelse, owner, how | CONDITIONAL)

    def _walker(self, user: Definition, owner: Definition) -> UseCollector:
        return _ClassBody(self, user, owner) if owner.name else UseCollector(self.facts, user)

    def _registry(self, node: ast.expr) -> Definition | None:
        """The variable that `TABLE[key]` or `TABLE.add(...)` changes."""
        found = self.named.get(dotted_name(node).partition(".")[0])
        return found if found and found.kind in (CONSTANT, VARIABLE) else None

    def _define(self, owner: Definition, name: str, kind: str, line: int, end: int) -> Definition:
        name = f"{owner.name}.{name}" if owner.name else name
        self.named[name] = definition = Definition(name, kind, line, end)
        return self.facts.define(definition)

    def _block_definition(
        self, node: Function | ast.ClassDef, owner: Definition, kind: str
    ) -> Definition:
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        found = self._define(owner, node.name, kind, first, node.end_lineno or first)
        found.signature = self._header(node)
        found.doc = _doc(node.body)
        for decorator in node.decorator_list:
            registry = self._registry(decorator)  # `@app.route(...)`
            self._walker(found, owner).visit(decorator, MENTIONED if registry else CALLED)
            name = dotted_name(decorator)
            if name:
                self.facts.module.use(name, decorator.lineno, CALLED | DECORATES)
            if name.endswith("fixture"):
                automatic = any(k.arg == "autouse" for k in getattr(decorator, "keywords", ()))
                found.traits |= FIXTURE | (TEST if automatic else 0)
            elif name.endswith("usefixtures"):
                for wanted in getattr(decorator, "args", ()):
                    found.use(f"@{getattr(wanted, 'value', '')}", first)
            elif registry:
                registry.use(found.name, first, NESTED)
        return found

    def _header(self, node: Function | ast.ClassDef) -> str:
        """The text from `def` or `class` to its colon."""
        first = node.body[0]
        line = self.lines[node.lineno - 1]
        if line.endswith(b"):") and b"#" not in line:
            return line.strip()[:-1].decode(errors="replace")
        lines = self.lines[node.lineno - 1 : first.lineno]
        lines[-1:] = [line[: first.col_offset] for line in lines[-1:]]
        kept = []
        for line in lines:
            code = line.partition(b" #")[0].strip()
            kept.append(code)
            if code.endswith(b":"):
                break
        text = b" ".join(kept).decode(errors="replace").removesuffix(":")
        return text.replace("( ", "(").replace(", )", ")").replace(" )", ")")

    def _class(self, node: ast.ClassDef, owner: Definition) -> None:
        found = self._block_definition(node, owner, CLASS)
        found.bases = [name for base in node.bases if (name := dotted_name(base))]
        walker = UseCollector(self.facts, found)
        walker.each(node.keywords, CALLED)
        walker.each([base for base in node.bases if isinstance(base, ast.Call)], 0)
        self._block(node.body, found, 0)

    def _function(self, node: Function, owner: Definition) -> None:
        found = self._block_definition(node, owner, METHOD if owner.name else FUNCTION)
        name = node.name
        walker = UseCollector(self.facts, found)
        found.parameters = given = walker.parameters(node.args, 0)
        if owner.name and given and "staticmethod" not in found.uses:
            walker.locals[given[0]] = "self"
            given = given[1:]
        if name.startswith("__") and name.endswith("__"):
            found.traits |= IMPLICIT
        elif name.startswith("test") and not found.traits:
            found.traits = TEST
        elif name.startswith(RUNNER_HOOKS) and not found.traits:
            found.traits = TEST | IMPLICIT
        if found.traits & (TEST | FIXTURE):
            for parameter in given:
                found.use(f"@{parameter}", node.lineno)
                walker.locals[parameter] = walker.locals[parameter] or f"@{parameter}"
        walker.block(node.body, 0)
        inferred = walker.results.pop() if len(walker.results) == 1 else ""
        found.type = walker.annotation(node.returns) or inferred
        self.facts.words.update(walker.locals)
        for field, line, held in walker.fields:
            known = self.named.get(f"{owner.name}.{field}")
            if not known:
                self._define(owner, field, ATTRIBUTE, line, line).type = held
            elif known.kind == ATTRIBUTE and known.type != held:
                known.type = ""

    def _assignment(
        self, node: ast.Assign | ast.AnnAssign | ast.AugAssign, owner: Definition, how: int
    ) -> None:
        targets = list(node.targets) if isinstance(node, ast.Assign) else [node.target]
        for target in targets:
            if isinstance(target, (ast.Tuple, ast.List)):
                targets += target.elts
            elif isinstance(target, ast.Name):
                self._variable(target.id, node, owner, how, whole=len(targets) == 1)
            else:
                changed = self._registry(target) or owner
                self._walker(changed, owner).each((target, node.value), how)

    def _variable(
        self,
        name: str,
        node: ast.Assign | ast.AnnAssign | ast.AugAssign,
        owner: Definition,
        how: int,
        *,
        whole: bool,
    ) -> None:
        kind = CONSTANT if name.isupper() else VARIABLE
        if owner.name:
            kind = ATTRIBUTE
        found = self._define(owner, name, kind, node.lineno, node.end_lineno or node.lineno)
        walker = self._walker(found, owner)
        held = walker.visit(node.value, how)
        for module, inner in dotted_paths(node.value):  # whoever reads it will import them
            self.facts.imports.append(Import(module, inner, f"{module}.{inner}", node.lineno, True))
            found.use(f"{module}.{inner}", node.lineno)
        if isinstance(node, ast.AnnAssign):
            held = walker.annotation(node.annotation) or held
        found.type = held if whole else ""
        if owner.name and name.startswith("__") and name.endswith("__"):
            found.traits = IMPLICIT  # `__radd__ = __add__`


class _ClassBody(UseCollector):
    """Directly in a class body, a bare name means an earlier member if there is one."""

    def __init__(self, outliner: Outliner, user: Definition, owner: Definition) -> None:
        super().__init__(outliner.facts, user)

        def use(reference: str, line: int, how: int = 0) -> None:
            member = outliner.named.get(f"{owner.name}.{reference.partition('.')[0]}", user)
            user.use(reference if member is user else f"self.{reference}", line, how)

        self.use = use


def _doc(body: list[ast.stmt]) -> str:
    if body and type(first := body[0]) is ast.Expr and type(first.value) is ast.Constant:
        return str(first.value.value).lstrip().partition("\n")[0].rstrip()
    return ""
