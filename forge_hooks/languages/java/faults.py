"""Where faults can be planted, as tree-sitter queries."""

from __future__ import annotations

from forge_hooks.languages.model.faults import FaultSites

SITES = FaultSites(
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
