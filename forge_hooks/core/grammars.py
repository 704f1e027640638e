"""Tree-sitter parsers, each loaded on first use."""

from __future__ import annotations

import sys
from functools import cache, lru_cache
from time import thread_time

from forge_hooks.core.errors import Incomplete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from tree_sitter import Language, Node, Parser

# Bytes.
SURELY_QUICK = 4096
PIECE = 1024
# Of processor time; a twentieth of the usual.
LEAST_SECONDS = 0.4
SLOWEST_BYTES_A_SECOND = 300_000


@cache
def language(grammar: str) -> Language:
    is_typed = grammar in ("typescript", "tsx")  # one wheel holds both
    binding = _binding("tree_sitter_typescript" if is_typed else f"tree_sitter_{grammar}")
    pointer = getattr(binding, f"language_{grammar}" if is_typed else "language")()
    loaded: Language = _binding("tree_sitter").Language(pointer)
    return loaded


def _binding(package: str) -> ModuleType:
    """A package's compiled half alone. The rest takes 4 to 7 ms, for types and queries."""
    from importlib.machinery import PathFinder
    from importlib.util import find_spec, module_from_spec

    name = f"{package}._binding"
    if name not in sys.modules:
        found = find_spec(package)
        folders = found and found.submodule_search_locations
        spec = folders and PathFinder.find_spec(name, folders)
        if not (spec and spec.loader):
            raise Incomplete(f"{package.replace('_', '-')} is not installed; reinstall forge-hooks")
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


@lru_cache(maxsize=8)  # several gates read each changed file
def parse(grammar: str, source: bytes) -> Node:
    """The root of the syntax tree. A fault in the source shows in `has_error`.

    Recovery from some faults takes quadratic time. Then the tree ends where patience did.
    """
    parser: Parser = _binding("tree_sitter").Parser(language(grammar))
    if len(source) <= SURELY_QUICK:
        return parser.parse(source).root_node
    deadline = thread_time() + LEAST_SECONDS + len(source) / SLOWEST_BYTES_A_SECOND

    def read(offset: int, _point: object) -> bytes:
        return source[offset : offset + PIECE] if thread_time() < deadline else b""

    tree = parser.parse(read)
    if thread_time() < deadline:
        # This reuses every node, and gives a tree whose text is sliced and not read back.
        return parser.parse(source, tree).root_node
    if not tree.root_node.has_error:
        raise Incomplete(f"some {grammar} source takes too long to parse")
    deadline = float("inf")  # the tree calls `read` for its nodes' text
    return tree.root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
