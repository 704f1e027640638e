"""Functions that do no work, and comments that stand for code that was left out."""

from __future__ import annotations

import re
from functools import lru_cache

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model import shortcuts as model
from forge_hooks.languages.treesitter.nodes import (
    COMMENTS,
    ancestors,
    descendants,
    enclosing,
    field,
    first,
    kind,
    line_of,
    parts,
)
from forge_hooks.languages.treesitter.shortcuts.dialect import (
    CALLS,
    IFS,
    RETURNS,
    STRINGS,
    Dialect,
    assigned,
    bare,
    statements,
    values,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

NOT_IMPLEMENTED = (
    r"(?i)not[ _]?(yet )?implemented|unimplemented|\btodo\b|implement me|to be implemented"
)
UNFINISHED = (
    r"\b(TODO|FIXME|XXX|TBD)\b|(?i:^\W*(todo|fixme|stub|placeholder|temporary)\s*([-:;,.(—*\"]|$)"
    r"|\b(stub|placeholder|dummy|temporary) (implementation|logic|for now|until)|\bfor now\b"
    r"|not (yet implemented|implemented yet)|^\W*not implemented|to be implemented"
    r"|implement (me|this|later)|implementation goes here"
    r"|\b(in an?|the|a) real (implementation|app|system|version|check))"
)
CODE = r"(code|file|function|method|class|implementation|logic|module|component|body|test|import)"
ELISION = (
    rf"(?i)\W*(the )?(rest|remainder) of (the )?(\w+ )?{CODE}\w*"
    r"( is| are| stays?| remains?| goes)?( unchanged| the same| as before| here| omitted.*)?\W*"
    rf"|\W*(keep )?(existing|previous|original|other|remaining) (\w+ )?{CODE}\w*"
    r"(( is| are| stays?| remains?| goes)?( unchanged| the same| here| omitted.*)| ?(\.\.\.|…))\W*"
    r"|\W*(\.\.\.|…) ?\(?(unchanged|same as before)\W*"
)
LONGEST_NOTE = 5  # lines of comment above a function
REMARK = r"(\w+\.)*(print|log|warn|warning|info|debug)\(|_ = |void \w+;?$|del "


def stubs(dialect: Dialect, cued: Iterable[Node]) -> Iterator[model.Stub]:
    functions = (_function_at(dialect, node) for node in cued)
    for function in dict.fromkeys(filter(None, functions)):
        stub = _stub(dialect, function)
        if stub:
            yield stub


def elisions(dialect: Dialect, cued: Iterable[Node]) -> Iterator[model.Site]:
    for node in cued:
        if node.type in COMMENTS and _stands_alone(node) and re.fullmatch(ELISION, text_of(node)):
            yield model.Site(line_of(node), text_of(node), dialect.function_around(node))


def _stands_alone(comment: Node) -> bool:
    """Whether it is no line of a longer comment, as in an example of usage."""
    beside = filter(None, (comment.prev_named_sibling, comment.next_named_sibling))
    return not any(n.type in COMMENTS and abs(line_of(n) - line_of(comment)) == 1 for n in beside)


def _function_at(dialect: Dialect, node: Node) -> Node | None:
    """The function that holds the node, or that a comment stands directly above."""
    below: Node | None = node
    for _ in range(LONGEST_NOTE):
        if below and below.type in COMMENTS:
            below = below.next_named_sibling
    if below and below != node:
        starting = (n for n in descendants(below) if n.type in dialect.functions)
        function = next(starting, None)
        if function and node in _comments_above(function):
            return function
    return node if node.type in dialect.functions else enclosing(node, dialect.functions)


def _comments_above(function: Node) -> list[Node]:
    top = function
    for above in ancestors(function):  # `export const f = () => {}`
        if line_of(above) != line_of(function) or not above.parent or above.type == "block":
            break
        top = above
    comments = []
    earlier = top.prev_named_sibling
    while earlier and earlier.type in COMMENTS and earlier.end_point[0] + 2 >= line_of(top):
        top = earlier
        comments.append(earlier)
        earlier = earlier.prev_named_sibling
    return comments


def _stub(dialect: Dialect, function: Node) -> model.Stub | None:
    name = dialect.name_of(function)
    body = field(function, "body")
    if not (name and body) or function.has_error:
        return None
    docstring = dialect.docstring(function)
    steps = [step for step in statements(body) if step != docstring and not dialect.is_idle(step)]
    work = [step for step in steps if not re.match(REMARK, text_of(step))]
    does = _all_it_does(dialect, function, work)
    if not does:
        return None
    comments = [node for node in descendants(function) if node.type in COMMENTS]
    speaking = [step for step in steps if step not in work or does == model.RAISES]
    messages = [node for step in speaking for node in descendants(step) if node.type in STRINGS]
    notes = [*comments, *messages, *_comments_above(function), *filter(None, [docstring])]
    stub = model.Stub(line_of(function), f"{name} {does}", name)
    stub.body = does
    stub.is_marked = any(re.search(UNFINISHED, text_of(note), re.MULTILINE) for note in notes)
    if does == model.RAISES:
        stub.is_marked = stub.is_marked and not _is_reason(messages)
        stub.is_explained = _is_reason(messages)
    else:
        stub.is_explained = bool(comments) or steps != work
    stub.has_parameters = any(map(_is_used_parameter, parts(field(function, "parameters"))))
    around = (*dialect.functions, *IFS, "try_statement")
    stub.is_callback = bool(enclosing(function, around))
    if does == model.EMPTY and not stub.is_callback:
        stub.is_callback = name in _passed(list(ancestors(function))[-1])
    dialect.describe(stub, function)
    return stub


def _all_it_does(dialect: Dialect, function: Node, work: list[Node]) -> str:
    """One of the kinds of stub, or nothing for a function that does more."""
    if not work:
        return model.EMPTY
    # As in `result = []`, `return result`.
    settings = [assigned(first(step) or step) for step in work[:-1]]
    if not all(kind(name) == "identifier" and v and values(v) is not None for name, v in settings):
        return ""
    step = bare(work[-1])
    if dialect.raises(step):
        return model.RAISES if re.search(NOT_IMPLEMENTED, text_of(step)) else ""
    if step.type in RETURNS and not parts(step):
        return "" if settings else model.EMPTY
    result = bare(parts(step)[0]) if step.type in RETURNS else step
    known = re.findall(r"\w+", text_of(field(function, "parameters")))
    known += [text_of(name) for name, _ in settings]
    return model.CONSTANT if values(result) is not None or text_of(result) in known else ""


def _is_reason(messages: list[Node]) -> bool:
    """Whether an error says why it is final, as "a pipe cannot seek" does."""
    text = " ".join(map(text_of, messages))
    is_bare = re.search(NOT_IMPLEMENTED, text) or re.search(UNFINISHED, text)
    return " " in text and not is_bare and not re.search(r"\b(yet|later|soon)\b", text)


def _is_used_parameter(parameter: Node) -> bool:
    return not re.match(r"_|\*|\.\.\.|(self|cls)\b", text_of(parameter))


@lru_cache(maxsize=1)
def _passed(root: Node) -> set[str]:
    """The names that a file hands to something or stores, as in `on_error=ignore`."""
    holders = (n for n in descendants(root) if n.type not in (*CALLS, "export_specifier"))
    return {
        text_of(use)
        for holder in holders
        for use in parts(holder, "identifier")
        if use != field(holder, "name")
    }
