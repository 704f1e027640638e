"""Why a file does not parse."""

from forge_hooks.core.text import words_in


class SyntaxFault:
    """One that is not `certain` may be a dialect or a template.

    A `guess` is a place that a grammar cannot read, which may be only newer than the grammar.
    """

    def __init__(self, line: int, cause: str, *, certain: bool = True, guess: bool = False) -> None:
        self.line = line
        self.cause = cause
        self.certain = certain and not guess
        self.guess = guess


def is_template_path(path: str) -> bool:
    """Whether a word of the path says that it is to be filled in. That alone is no proof."""
    return not {"template", "templates"}.isdisjoint(words_in(path))
