"""Where faults can be planted, as tree-sitter queries."""

from __future__ import annotations

from forge_hooks.languages.model.faults import FaultSites

SITES = FaultSites(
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
    other_definitions="(variable_declarator name: (_) @it value: (arrow_function))",
)
