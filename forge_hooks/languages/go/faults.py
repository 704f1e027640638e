"""Where faults can be planted, as tree-sitter queries."""

from __future__ import annotations

from forge_hooks.languages.model.faults import FaultSites

SITES = FaultSites(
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
    skips_in_body=True,
)
