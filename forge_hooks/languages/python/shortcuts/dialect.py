"""How Python spells each shortcut."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.shortcuts import Stub, Suppression
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    enclosing,
    field,
    field_text,
    first,
    kind,
    line_of,
    parts,
)
from forge_hooks.languages.treesitter.shortcuts.dialect import (
    Dialect,
    Patch,
    arguments,
    assigned,
    bare,
    chain,
    values,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

RUNNER = r"""["']_?(pytest|unittest)["']"""
VARIABLE = r"""["']PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)["']"""
TEST_PROBE = (
    rf"{VARIABLE} (not )?in [\w.]*environ|[\w.]*(environ\.get|getenv)\({VARIABLE}.*\)"
    rf"|[\w.]*environ\[{VARIABLE}\]|{RUNNER} (not )?in [\w.]*modules|[\w.]*modules\.get\({RUNNER}\)"
    r"""|["'](py|unit)?test["'] (not )?in sys\.argv\S*|sys\.argv\[0\]\.endswith\(.pytest.\)"""
    r"""|[\w.]*(environ\.get|getenv)\(["']TESTING["'].*\)"""
    r"""|[\w.]*(environ|getenv)\S*\w*ENV\w*.*[])] [=!]= ["']test(ing)?["']"""
    r"""|any\(.*["']_?(py|unit)test\w*["'].* in sys\.(argv|modules)\)"""
    r"""|.*\.(function|co_name)\.startswith\(["']test_?["']\)"""
    r"""|["']test\w*["'] in .*\.(function|co_name|filename|co_filename)"""
)
# A comment of its own line. The group holds the rules that it names.
FILE_WIDE = (
    r"#\s*(?:(?:ruff|flake8):\s*noqa(:.*)?|mypy:\s*(?:ignore.errors|(disable.error.code.*))"
    r"|pylint:\s*(?:skip-file|disable=all)|pyre-ignore-all-errors|pyright:\s*(.*=\s*false))"
)
DECLARING = r"\b(abstract\w+|overload|singledispatch\w*)\b"
# With any other decorator a definition may be registered or chained, as by `@x.setter`.
PLAIN_DECORATOR = (
    r"@(\w+\.)*(staticmethod|classmethod|property|(lru_)?cache|cached_property|dataclass"
    r"|mark\.\w+|patch(\.\w+)?)\b"
)
SET_UP = ("setUp", "setUpClass", "setup_method", "setup_class", "asyncSetUp")


class Python(Dialect):
    functions = ("function_definition",)
    classes = ("class_definition",)
    test_probe = TEST_PROBE
    breakpoint = r"""(breakpoint|(\w*(pdb|pudb)|pytest|__import__\(.\w*pdb.\))\.set_trace)\(\)"""

    def docstring(self, function: Node) -> Node | None:
        opening = first(field(function, "body"))
        return opening if opening and bare(opening).type == "string" else None

    def is_idle(self, statement: Node) -> bool:
        return bare(statement).type in ("pass_statement", "ellipsis")

    def describe(self, stub: Stub, function: Node) -> None:
        owner = enclosing(function, (*self.classes, *self.functions))
        owner = owner if kind(owner) in self.classes else None
        decorators = _decorators(function)
        bases = field_text(owner, "superclasses")
        stub.owner = field_text(owner, "name")
        is_interface = re.search(r"\b(Protocol|ABC|ABCMeta|Interface)\b", bases)
        stub.is_abstract = bool(is_interface or re.search(DECLARING, " ".join(decorators)))
        is_registered = not all(re.match(PLAIN_DECORATOR, text) for text in decorators)
        stub.is_hook = bool(bases) or is_registered or stub.function.startswith("__")

    def catch_all(self, node: Node) -> tuple[Node | None, Node, str] | None:
        if node.type == "call" and chain(node)[-1:] == ["suppress"]:
            guarded = field(enclosing(node, ["with_statement"]), "body")
            return (None, guarded, "") if guarded and _names_every_error(node) else None
        guarded = field(node.parent, "body") if node.type == "except_clause" else None
        if guarded is None:
            return None
        *caught, body = parts(node)
        if caught and not _names_every_error(caught[0]):
            return None
        return body, guarded, field_text(caught[0], "alias") if caught else ""

    def patches(self, node: Node) -> list[Patch]:
        target = _patch_target(node)
        if not target:
            return []
        # `patch(f"{__name__}.convert")` replaces the name that the test has imported.
        owner = "".join(name for name in target[-2:-1] if "__name__" not in name)
        holder = enclosing(node, ("with_clause", "decorator", "function_definition"))
        if holder is None or holder.parent is None:
            return []
        if holder.type != "function_definition":
            return [Patch(node, owner, target[-1], holder.parent)]
        decorators = " ".join(_decorators(holder))
        if not ("fixture" in decorators or self.name_of(holder) in SET_UP):
            return [Patch(node, owner, target[-1], holder)]
        scope = enclosing(holder, (*self.classes, "module")) or holder
        patch = Patch(node, owner, target[-1], scope)
        if decorators and "autouse" not in decorators:
            patch.fixture = self.name_of(holder)
        return [patch]

    def operands(self, node: Node) -> list[Node]:
        if node.type == "assert_statement":
            claim = bare(parts(node)[0])
            return parts(claim) if claim.type == "comparison_operator" else [claim]
        is_assertion = node.type == "call" and "".join(chain(node)[-1:]).startswith("assert")
        return (arguments(node)[:2] or [node]) if is_assertion else []

    def suppression(self, node: Node) -> Suppression | None:
        if node.type != "comment" or node.start_point[1]:
            return None
        text = text_of(node)
        found = re.match(FILE_WIDE, text)
        code = first(list(ancestors(node))[-1])
        is_at_top = code is None or node.start_byte < code.start_byte
        if not (found or (is_at_top and re.match(r"#\s*type:\s*ignore", text))):
            return None
        suppression = Suppression(line_of(node), text)
        suppression.is_blanket = not (found and any(found.groups()))
        return suppression

    def defined_name(self, node: Node) -> str:
        if kind(node.parent) == "decorated_definition":
            return ""
        definition = field(node, "definition") or node
        if definition.type not in (*self.functions, *self.classes):
            return ""
        # A function's body may define one helper after another, and use each in turn.
        if kind(enclosing(node, (*self.functions, *self.classes))) in self.functions:
            return ""
        is_plain = all(re.match(PLAIN_DECORATOR, text) for text in _decorators(definition))
        name = field_text(definition, "name")
        return name if is_plain and name != "_" else ""


def _decorators(definition: Node) -> list[str]:
    return list(map(text_of, parts(definition.parent, "decorator")))


def _names_every_error(caught: Node) -> bool:
    return bool(re.search(r"(?<![\w.])(Base)?Exception\b", text_of(caught)))


def _patch_target(node: Node) -> list[str]:
    """The dotted name that a call or an assignment replaces. A spy with `wraps` replaces none."""
    if node.type == "assignment":
        target, value = assigned(node)
        is_mock = "".join(chain(value)[-1:]).endswith("Mock")
        is_stand_in = is_mock or (kind(value), kind(target)) == ("lambda", "attribute")
        return chain(target) if is_stand_in and "wraps" not in text_of(value) else []
    called = chain(node) if node.type == "call" else []
    given = arguments(node)
    is_patch = called[-1:] in (["patch"], ["setattr"]) or called[-2:] == ["patch", "object"]
    if not (is_patch and given) or re.search(r"\bwraps\s*=", text_of(node)):
        return []
    if given[0].type == "string":
        return text_of(given[0]).strip("\"'").split(".")
    member = values(given[1]) if len(given) > 1 else None
    return [*(chain(given[0]) or [text_of(given[0])]), *member] if member else []


DIALECT = Python()
