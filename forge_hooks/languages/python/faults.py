"""Where faults can be planted, as tree-sitter queries."""

from __future__ import annotations

from forge_hooks.languages.model.faults import FaultSites

SITES = FaultSites(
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
    snake_case=True,
)
