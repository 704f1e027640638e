"""The shapes that the grammars have in common, under whatever names."""

from __future__ import annotations

from forge_hooks.core import grammars
from forge_hooks.core.grammars import text_of
from forge_hooks.core.text import decode
from forge_hooks.languages.model import constants
from forge_hooks.languages.treesitter.nodes import field, line_of, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

WRAPPERS = (
    "parenthesized_expression", "await_expression", "non_null_expression", "reference_expression",
    "as_expression", "literal_element",
)  # fmt: skip
CLOSURES = (
    "arrow_function", "function_expression", "function_declaration", "method_definition",
    "generator_function", "generator_function_declaration", "func_literal", "closure_expression",
    "async_block", "function_item", "lambda_expression", "method_declaration",
)  # fmt: skip
MEMBERS = ("member_expression", "selector_expression", "field_expression", "field_access")
CALLS = ("call_expression", "method_invocation")
BLOCKS = ("else_clause", "block", "statement_block", "statement_list")


class ChainLink:
    """A name, with its arguments if it is called. What is not a plain name has an empty one."""

    def __init__(self, name: str, arguments: list[Node] | None) -> None:
        self.name = name
        self.arguments = arguments or []
        self.is_call = arguments is not None

    def renamed(self, name: str) -> ChainLink:
        return ChainLink(name, self.arguments if self.is_call else None)


class Chain:
    """`a.b(x).c(y)` as its links. Its `owner` is `a`, its `name` `c` and its `arguments` `y`."""

    def __init__(self, links: list[ChainLink]) -> None:
        self.links = links
        self.names = [link.name for link in links]
        self.owner = links[0].name
        self.name = links[-1].name
        self.is_call = links[-1].is_call
        self.arguments = links[-1].arguments
        self.calls = [link for link in links if link.is_call]


def chain_of(start: Node) -> Chain:
    links: list[ChainLink] = []  # from the right
    arguments: list[Node] | None = None
    node: Node | None = start
    while node:
        node = bare(node)
        if node.type in CALLS:
            if arguments is not None:  # a call of a call's result
                links.append(ChainLink("", arguments))
            given = field(node, "arguments")
            arguments = [given] if given and given.type == "template_string" else parts(given)
            callee = field(node, "function")
            if callee:
                node = callee
                continue
        if node.type not in (*MEMBERS, *CALLS):
            links.append(ChainLink(_plain_name(node), arguments))
            break
        links.append(
            ChainLink(_plain_name(any_field(node, "property", "field", "name")), arguments)
        )
        node = any_field(node, "object", "operand", "value")
        arguments = None
    return Chain(links[::-1])


def _plain_name(node: Node | None) -> str:
    if node and (node.type.endswith("identifier") or node.type == "this"):
        return text_of(node).rpartition("::")[2]
    return ""


def start_of_chain(node: Node) -> Node:
    while (node := bare(node)).type in (*CALLS, *MEMBERS):
        inner = any_field(node, "function", "object", "operand", "value")
        if not inner:
            break
        node = inner
    return node


def parse(grammar: str, content: bytes) -> Node | None:
    tree = grammars.parse(grammar, decode(content).encode())
    return None if tree.has_error else tree


def any_field(node: Node, *names: str) -> Node | None:
    """The first of these fields that the node has: each grammar has its own name for one."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def bare(node: Node) -> Node:
    """The expression without its brackets, casts and `await`s."""
    while node.type in WRAPPERS and (inner := parts(node)):
        node = inner[-1] if node.type == "reference_expression" else inner[0]
    return node


def statements(block: Node) -> list[Node]:
    while block.type in BLOCKS:
        inner = parts(block)
        if len(inner) != 1:
            return inner
        block = inner[0]
    return [block]


def stands_alone(node: Node) -> bool:
    """Whether the expression is a whole statement, so that its value goes unused."""
    parent = node.parent
    if parent and parent.type == "await_expression":
        parent = parent.parent
    return parent is not None and parent.type in ("expression_statement", "defer_statement")


def operation(node: Node) -> tuple[str, list[Node]]:
    """The operator and its operands, or nothing."""
    if node.type not in ("binary_expression", "unary_expression"):
        return "", []
    operator = next(child.type for child in node.children if not child.is_named)
    return {"===": "==", "!==": "!="}.get(operator, operator), parts(node)


def truth(node: Node | None) -> bool | None:
    """Whether a condition always holds, never holds, or (None) depends on something."""
    if node is None:
        return None
    node = bare(node)
    operator, operands = operation(node)
    if operator == "!":
        return constants.negation(truth(operands[0]))
    if operator == "&&":
        return constants.conjunction(map(truth, operands))
    if operator == "||":
        return constants.disjunction(map(truth, operands))
    return {"true": True, "1": True, "false": False, "0": False}.get(text_of(node))


def lines_of(node: Node) -> tuple[int, int]:
    return line_of(node), node.end_point[0] + 1


def one_line(node: Node) -> str:
    return " ".join(text_of(node).split())
