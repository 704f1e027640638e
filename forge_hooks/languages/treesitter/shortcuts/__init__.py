"""Finding shortcuts, for the languages that tree-sitter reads.

Each question has a cue: a text without which its answer is empty. A file is parsed, and the
question's module loaded, only when a chosen line holds the cue. Answers come from the tree.
"""

from __future__ import annotations

import re
from functools import cached_property
from importlib import import_module

from forge_hooks.core.grammars import parse
from forge_hooks.core.text import decode
from forge_hooks.languages import grammar_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from tree_sitter import Node

    from forge_hooks.languages.model import shortcuts as model
    from forge_hooks.languages.treesitter.shortcuts.dialect import Dialect

# One of these words is in every note that calls code unfinished, or says that some is left out.
UNFINISHED_WORDS = (
    b"todo", b"fixme", b"xxx", b"tbd", b"stub", b"placeholder", b"implement", b"for now",
    b"hardcode", b"hard-code", b"dummy", b"temporar", b"real ", b"coming soon",
)  # fmt: skip
ELISION_WORDS = (b"...", "…".encode(), b"rest of", b"remain", b"unchanged", b"omitted")
KEY_ENDINGS = (b'": ', b"': ", b"): ", *(b"%d: " % digit for digit in range(10)))
VALUE = rb"""[-(\[{ ]*["'`\d]"""
COMPARED_VALUE = (
    rb"(?:==|case| in|equals|includes|[wW]ith)%b" % VALUE  # `== 12`, `in ("a"`, `case 12`
    + rb"""|[\d"'`]]? *(?:==|in |\.inc|\.eq)"""  # `12 ==`, `[12].includes`
    + rb"""|\d["')]? *: %b""" % VALUE  # a table's `12: 5` or `"1.5": 5`
)


class Cues:
    """Texts in lower case, for each question. One with no cue does not apply to the language."""

    stubs: tuple[bytes, ...] = ()
    test_probes: tuple[bytes, ...] = ()
    branches: tuple[bytes, ...] = (b"==", b"case ", b".equals(", b".includes(", b".startswith(")
    handlers: tuple[bytes, ...] = ()
    patches: tuple[bytes, ...] = ()
    suppressions: tuple[bytes, ...] = ()
    breakpoints: tuple[bytes, ...] = ()
    duplicates: tuple[bytes, ...] = ()


class Reader:
    """Some lines of one file. A language's subclass stands beside a module named `dialect`."""

    cues: Cues

    def __init__(self, path: str, content: bytes, lines: Sequence[range]) -> None:
        self.grammar = grammar_of(path) or ""
        self.source = decode(content).encode()
        self._spans = lines

    @cached_property
    def dialect(self) -> Dialect:
        dialect: Dialect = import_module(f"{self.__module__}.dialect").DIALECT
        return dialect

    @cached_property
    def root(self) -> Node:
        return parse(self.grammar, self.source)

    def stubs(self) -> Iterable[model.Stub]:
        nodes = self._nodes(*self.cues.stubs, *UNFINISHED_WORDS)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.stubs import stubs

        return stubs(self.dialect, nodes)

    def elisions(self) -> Iterable[model.Site]:
        nodes = self._nodes(*ELISION_WORDS, on_lines=_may_hold_comment)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.stubs import elisions

        return elisions(self.dialect, nodes)

    def test_probes(self) -> Iterable[model.TestProbe]:
        nodes = self._nodes(*self.cues.test_probes)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.probes import test_probes

        return test_probes(self.dialect, nodes)

    def branches(self) -> Iterable[model.Branch]:
        nodes = self._nodes(*self.cues.branches, *KEY_ENDINGS, on_lines=_may_compare_value)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.branches import branches

        return branches(self.dialect, nodes)

    def handlers(self) -> Iterable[model.Handler]:
        nodes = self._nodes(*self.cues.handlers)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.handlers import handlers

        return handlers(self.dialect, nodes)

    def patched_calls(self) -> Iterable[model.PatchedCall]:
        nodes = self._nodes(*self.cues.patches)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.patches import patched_calls

        return patched_calls(self.dialect, nodes)

    def suppressions(self) -> Iterable[model.Suppression]:
        nodes = self._nodes(*self.cues.suppressions)
        return filter(None, (self.dialect.suppression(node) for node in nodes))

    def breakpoints(self) -> Iterable[model.Breakpoint]:
        nodes = self._nodes(*self.cues.breakpoints)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.leftovers import breakpoints

        return breakpoints(self.dialect, nodes)

    def duplicates(self) -> Iterable[model.Duplicate]:
        nodes = self._nodes(*self.cues.duplicates, on_lines=self.may_repeat_definition)
        if not nodes:
            return ()
        from forge_hooks.languages.treesitter.shortcuts.leftovers import duplicates

        return duplicates(self.dialect, nodes)

    def may_repeat_definition(self, _line: bytes) -> bool:
        return True

    def _nodes(self, *cues: bytes, on_lines: Callable[[bytes], bool] | None = None) -> list[Node]:
        """The smallest named node at each cue. `on_lines` narrows the lines that count."""
        offsets = []
        for start, text in self._passages:
            for found in _positions(text, cues):
                first = start + text.rfind(b"\n", 0, found) + 1
                line = self.source[first : start + text.find(b"\n", found)]
                if on_lines is None or on_lines(line):
                    offsets.append(start + found)
        nodes = (self.root.named_descendant_for_byte_range(at, at + 1) for at in sorted(offsets))
        return list(dict.fromkeys(filter(None, nodes)))

    @cached_property
    def _passages(self) -> list[tuple[int, bytes]]:
        """Each run of chosen lines in lower case, with its offset."""
        lines = self.source.split(b"\n")
        passages = []
        offset = 0
        done = 0
        for span in self._spans:
            offset += sum(len(line) + 1 for line in lines[done : span.start - 1])
            done = span.start - 1
            passages.append((offset, b"\n".join(lines[done : span.stop - 1]).lower() + b"\n"))
        return passages


def _may_hold_comment(line: bytes) -> bool:
    return b"#" in line or b"//" in line or b"/*" in line


def _may_compare_value(line: bytes) -> bool:
    return bool(re.search(COMPARED_VALUE, line))


def _positions(text: bytes, cues: Iterable[bytes]) -> Iterator[int]:
    for cue in cues:
        found = text.find(cue)
        while found >= 0:
            yield found
            found = text.find(cue, found + 1)
