"""Guard clauses: an `if` or a handler whose only statement gives up."""

from __future__ import annotations

import re

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.treesitter.nodes import ancestors, field, first, kind, parts
from forge_hooks.verify.source.faults import EXITS

BLOCKS = ("block", "statement_block")
HOLDERS = ("if_statement", "elif_clause", "except_clause", "catch_clause")
NO_RESULT = r"""|None|null|undefined|NotImplemented|[Ff]alse|-1|0(\.0)?|""|''|\[]|\{}|\(\)"""


def is_guard(statement: Node) -> bool:
    arm = field(statement, "consequence")
    inner = first(arm) if kind(arm) in BLOCKS else arm
    return bool(inner and is_guard_exit(inner))


def is_guard_exit(statement: Node) -> bool:
    """`raise ...`, `continue`, `return None` or `return amount`, alone under its condition."""
    holder = statement.parent
    if holder and holder.type in BLOCKS and len(parts(holder)) == 1:
        holder = holder.parent
    if kind(holder) not in HOLDERS:
        return False
    if statement.type == "return_statement":
        result = text_of(first(statement))
        return bool(re.fullmatch(NO_RESULT, result)) or result in _parameters_around(statement)
    return statement.type in EXITS


def _parameters_around(statement: Node) -> list[str]:
    """The words in the signature of its function."""
    signatures = (field(above, "parameters") for above in ancestors(statement))
    return re.findall(r"[^\W\d]\w*", text_of(next(filter(None, signatures), None)))
