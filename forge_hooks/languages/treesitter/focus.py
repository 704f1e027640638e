"""The part of a file that a change concerns. The rest of its tree is never walked."""

from __future__ import annotations

from forge_hooks.core.changed_file import overlaps
from forge_hooks.languages.treesitter.nodes import line_of, occurrences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence

    from tree_sitter import Node


class Focus:
    """Some names wherever they stand, and every name on some lines."""

    def __init__(self, names: Collection[str] = (), lines: Sequence[range] = ()) -> None:
        self.names = names
        self.lines = lines

    def holds(self, line: int, *names: str) -> bool:
        """Whether to look at what stands on this line, and goes by any of these names."""
        return any(name in self.names for name in names) or overlaps(self.lines, line, line)

    def test_for(self, root: Node) -> Callable[[Node], bool]:
        """A test of whether a node of this tree has anything to look at inside it."""
        words = occurrences(root, *self.names) if self.names else ()
        wanted = {line_of(word) for word in words if "identifier" in word.type}
        end = root.end_point[0] + 2
        for span in self.lines:
            wanted.update(range(span.start, min(span.stop, end)))
        return lambda node: not wanted.isdisjoint(range(line_of(node), node.end_point[0] + 2))

    def nodes(self, root: Node) -> Iterator[Node]:
        """The named nodes that have anything to look at, in the order of the text."""
        is_wanted = self.test_for(root)
        pending = [root]
        while pending:
            node = pending.pop()
            if is_wanted(node):
                yield node
                pending += reversed(node.named_children)
