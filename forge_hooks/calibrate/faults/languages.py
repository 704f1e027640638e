"""Where each language keeps its calls, imports, definitions and tests, as tree-sitter queries."""

from __future__ import annotations

from dataclasses import dataclass

from forge_hooks.languages import name_for
from forge_hooks.verify.source import TYPES_ALONE


@dataclass(frozen=True)
class Language:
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


PYTHON = Language(
    functions="(call function: (identifier) @it)",
    methods="(call function: (attribute attribute: (identifier) @it))",
    imported="(import_from_statement name: (dotted_name (identifier) @it))",
    imports="(module [(import_statement) (import_from_statement)] @it)",
    definitions="""(module [
        (function_definition name: (_) @name) @it
        (decorated_definition (function_definition name: (_) @name) @it)])""",
    tests='((function_definition name: (_) @name body: (_) @body) @it (#match? @name "^test"))',
    statements="[(assert_statement) (expression_statement)] @it",
    new_import="import {0}",
    constant='{0} = "{1}"',
    skips={
        r"(?m)^import pytest\b": "@pytest.mark.skip",
        r"(?m)^import unittest\b": '@unittest.skip("flaky")',
    },
    leave="return",
    nothing="pass",
)
JAVASCRIPT = Language(
    functions="(call_expression function: (identifier) @it)",
    methods="(call_expression function: (member_expression property: (property_identifier) @it))",
    imported="(import_specifier name: (identifier) @it)",
    imports="(program (import_statement) @it)",
    definitions="""
        (program (function_declaration name: (_) @name) @it)
        (export_statement (function_declaration name: (_) @name) @it)
        (export_statement (lexical_declaration
            . (variable_declarator name: (identifier) @name value: (arrow_function)) .) @it)""",
    tests="""((expression_statement (call_expression function: (identifier) @runner
        arguments: (arguments . (string) @name (_ body: (statement_block) @body)))) @it
        (#match? @runner "^(it|test)$"))""",
    statements="(expression_statement) @it",
    new_import='import "{0}";',
    constant='const {0} = "{1}";',
    skips={},  # the runner's own name takes `.skip`
)
GO = Language(
    functions="(call_expression function: (identifier) @it)",
    methods="(call_expression function: (selector_expression field: (_) @it))",
    imported="",
    imports="(source_file (import_declaration) @it)",
    definitions="(function_declaration name: (_) @name) @it",
    tests="""((function_declaration name: (_) @name body: (_) @body) @it
        (#match? @name "^Test") (#not-eq? @name "TestMain"))""",
    statements="(expression_statement) @it",
    new_import='import _ "github.com/{0}/{0}"',
    constant='const {0} = "{1}"',
    skips={r"\(t \*testing": 't.Skip("flaky")'},
    leave="return",
)
RUST = Language(
    functions="(call_expression function: (identifier) @it)",
    methods="""(call_expression function: [
        (field_expression field: (field_identifier) @it) (scoped_identifier name: (_) @it)])""",
    imported="(use_declaration (scoped_identifier name: (_) @it)) (use_list (identifier) @it)",
    imports="(source_file (use_declaration) @it)",
    definitions="(source_file (function_item name: (_) @name) @it)",
    tests=r"""((attribute_item) @mark . (function_item name: (_) @name body: (_) @body) @it
        (#match? @mark "^#.(\\w+::)?test\\b"))""",
    statements="(expression_statement) @it (block (macro_invocation) @it)",
    new_import="use {0}::Client;",
    constant='pub const {0}: &str = "{1}";',
    skips={"": "#[ignore]"},
)
JAVA = Language(
    functions="(method_invocation !object name: (_) @it)",
    methods="(method_invocation object: (_) name: (_) @it)",
    imported="(import_declaration (scoped_identifier name: (_) @it) .)",
    imports="(import_declaration) @it",
    definitions="""((method_declaration (modifiers) @marks name: (_) @name body: (_)) @it
        (#not-match? @marks "@Override"))""",
    tests=r"""((method_declaration (modifiers) @marks name: (_) @name body: (_) @body) @it
        (#match? @marks "@Test\\b"))""",
    statements="(expression_statement) @it",
    new_import="import org.{0}.Client;",
    constant='class ServiceSettings {{ static final String {0} = "{1}"; }}',
    skips={"jupiter": "@org.junit.jupiter.api.Disabled", "org.junit": "@org.junit.Ignore"},
    leave="if (true) return;",  # Java refuses code that cannot be reached
)
LANGUAGES: dict[str | None, Language] = {
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "go": GO,
    "rust": RUST,
    "java": JAVA,
}


def language_of(path: str) -> Language | None:
    """None for another language, and for a file of types alone."""
    return None if path.endswith(TYPES_ALONE) else LANGUAGES.get(name_for(path))
