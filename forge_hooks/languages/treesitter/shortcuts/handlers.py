"""Handlers that catch every error and drop it."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.shortcuts import Handler
from forge_hooks.languages.treesitter.nodes import descendants, line_of, occurrences
from forge_hooks.languages.treesitter.shortcuts.dialect import (
    Dialect,
    outward,
    statements,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

LOGGING = r"(?i)(\w+\.)*(print\w*|log|warn|warning|error|exception|info|debug)\("


def handlers(dialect: Dialect, cued: Iterable[Node]) -> Iterator[Handler]:
    for node in cued:
        # The cue is a keyword of the handler, or a name in a call such as `.catch()`.
        found = next(filter(None, map(dialect.catch_all, outward(node, 2))), None)
        if not found:
            continue
        body, guarded, error = found
        steps = statements(body)
        rest = [step for step in steps if not re.match(LOGGING, text_of(step))]
        inside = [part for step in rest for part in descendants(step)]
        is_handed_on = bool(error) and any(any(occurrences(step, error)) for step in rest)
        if is_handed_on or any(map(dialect.raises, inside)):
            continue
        function = dialect.function_around(node)
        handler = Handler(line_of(node), f"{function} {text_of(body)}", function)
        handler.guarded = range(line_of(guarded), guarded.end_point[0] + 2)
        yield handler
