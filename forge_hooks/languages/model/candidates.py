"""A name that may be missing, as every language reports it to the symbol gate."""

from __future__ import annotations

from collections.abc import Iterable

UNDEFINED_NAME = "undefined-name"
MISSING_MODULE = "missing-module"
MISSING_IMPORT = "missing-import"
MISSING_ATTRIBUTE = "missing-attribute"
UNKNOWN_KEYWORD = "unknown-keyword"
WRONG_ARGUMENTS = "wrong-arguments"
NOT_CALLABLE = "not-callable"
MISSING_AWAIT = "missing-await"
NOT_AWAITABLE = "not-awaitable"
UNKNOWN_DEPENDENCY = "unknown-dependency"
UNDECLARED_PACKAGE = "undeclared-package"
# These say what could not be checked.
NOT_PARSED = "not-parsed"
NO_ENVIRONMENT = "no-environment"


class Suggestion:
    """A repair that offers one of `options` in place of `name`, or else gives `advice`.

    The options are not read until the gate wants them, so they may be a costly generator.
    """

    def __init__(self, name: str, options: Iterable[str], advice: str = "") -> None:
        self.name = name
        self.options = options
        self.advice = advice


class Candidate:
    """What a language has found out about one use. The gate decides what follows from it."""

    def __init__(
        self,
        rule: str,
        line: int,
        name: str,
        message: str,
        options: Iterable[str] = (),
        *,
        certain: bool = True,
        fix: str | Suggestion = "",
    ) -> None:
        self.rule = rule
        self.path = ""  # its search fills this in
        self.line = line
        self.name = name
        self.message = message
        self.certain = certain  # nothing that we cannot see could supply the name
        self.fix = fix or Suggestion(name, options)
        self.predates = False  # the old code used the name in the same way, and lacked it too
        # Something out of sight could give it to every file, as a host does with a global.
        self.may_be_ambient = rule in (UNDEFINED_NAME, UNDECLARED_PACKAGE)
        self.is_guarded = False  # the code around it expects it to fail, or asks first
        self.silenced_at: int | None = None  # the line of a comment that tells checkers to pass


def not_parsed(path: str, cause: str) -> Candidate:
    candidate = Candidate(NOT_PARSED, 0, "", f"symbols are unchecked, because {cause}")
    candidate.path = path
    return candidate
