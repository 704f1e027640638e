"""Where a language keeps its calls, imports, definitions and tests, for `calibrate` to plant in."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class FaultSites:
    """The first seven are queries, which capture what they find as `@it`."""

    functions: str  # the name in a plain call
    methods: str  # the name in a call on a value, a type or a module
    imported: str  # a name that an import brings in
    imports: str  # an import at the top level
    definitions: str  # a function that others may call, and its `@name`
    tests: str  # a test, its `@name` and its `@body`
    statements: str  # one that may be an assertion
    new_import: str  # of the package {0}
    constant: str  # named {0}, which holds the text {1}
    skips: dict[str, str]  # the line that skips a test, by a pattern that the file must match
    leave: str = "return;"  # a statement that ends a test
    nothing: str = ""  # what stands in for a statement that is removed
    snake_case: bool = False  # how it joins the words of a function's name
    skips_in_body: bool = False  # the line that skips a test goes inside it, not above it
    leaves_with_value: bool = False  # a test that declares a result cannot simply `leave`
    other_definitions: str = ""  # a query for the names of functions that have no parameter list
