"""Operators and constants, each with the wrong twin that a fault puts in its place."""


def _exchanging(*pairs: tuple[str, str]) -> dict[str, str]:
    return dict(pairs) | {second: first for first, second in pairs}


_SHARED = {"*": "+", "/": "*", "*=": "+="} | _exchanging(
    ("+", "-"), ("+=", "-="), ("==", "!="), ("<", "<="), (">", ">=")
)
PYTHON = (
    _SHARED
    | {"//": "*", "%": "//", "**": "*", "&": "|"}
    | _exchanging(("<<", ">>"), ("and", "or"), ("in", "not in"), ("is", "is not"))
    | _exchanging(("True", "False"))
)
JAVASCRIPT = (
    _SHARED | {"%": "*", "in": "==="} | _exchanging(("&&", "||"), ("===", "!=="), ("true", "false"))
)
# For Go, Rust and Java. With these the types still fit, so the code still builds.
COMPILED = {"&&": "||", "-": "+"} | _exchanging(("==", "!="), ("<", ">="), (">", "<="))
