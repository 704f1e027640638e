"""Where faults can be planted, as tree-sitter queries."""

from __future__ import annotations

from forge_hooks.languages.model.faults import FaultSites

SITES = FaultSites(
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
    snake_case=True,
    leaves_with_value=True,
)
