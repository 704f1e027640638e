"""The syntax of JSON, YAML and TOML, allowing for the dialects that tools really read."""

from __future__ import annotations

import re

from forge_hooks.core import documents
from forge_hooks.core.paths import matches, suffix
from forge_hooks.core.text import decode, is_binary
from forge_hooks.languages.model.syntax import SyntaxFault, is_template_path

COMMENTS_ARE_USUAL = (
    "*.jsonc", ".*.json", "tsconfig*.json", "*.tsconfig.json", "tsconfig", "jsconfig*.json",
    ".vscode", ".devcontainer", ".zed", ".cursor", "devcontainer*.json", "deno.json",
    "biome.json", "turbo.json", "nx.json", "project.json", "angular.json", "rush.json",
    "tslint.json", "typedoc.json", "tsdoc.json", "api-extractor*.json", "cspell.json",
    "renovate.json", "wrangler.json", "pyrightconfig.json", "appsettings*.json",
    "launchSettings.json", "global.json", "language-configuration.json", "*color-theme.json",
    "settings.json", "keybindings.json", "launch.json", "tasks.json", "opencode.json",
)  # fmt: skip
ALWAYS_STRICT = (".claude/settings*.json", ".mcp.json", ".forge")
# `${{ }}` belongs to CI systems, which parse the YAML first.
TEMPLATE_TAG = (
    r"(?<!\$)\{\{.{0,500}\}\}|\{%.{0,500}%\}|<%.{0,500}%>"
    r"|(?m:^[ \t]*(?:#(?:if|foreach) ?\(|%\{|\$\{?\w+\}?\s*$))"
)
STRING_ON_A_LINE = r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
ENCRYPTED = b"$ANSIBLE_VAULT;"


def faults(path: str, content: bytes, *, is_sample: bool) -> list[SyntaxFault]:
    """The first fault, if there is one. A file past a limit is refused, unless it is a sample."""
    if is_binary(content) or content.startswith(ENCRYPTED) or not decode(content).strip():
        return []
    ending = suffix(path)
    try:
        if ending in (".yaml", ".yml"):
            documents.check_yaml(content, path)
        elif ending == ".toml":
            documents.load_toml(content, path)
        else:
            _check_json(path, content)
    except documents.OverLimit as error:
        if not is_sample:
            raise
        return [SyntaxFault(1, str(error), certain=False)]
    except documents.Malformed as error:
        if _is_template(path, decode(content)):
            return []
        return [SyntaxFault(error.line, error.cause, certain=not _is_dialect(path, content, error))]
    return []


def _check_json(path: str, content: bytes) -> None:
    comments = matches(path, COMMENTS_ARE_USUAL) and not matches(path, ALWAYS_STRICT)
    if not comments or documents.blank_comments(decode(content)).strip():
        documents.load_json(content, path, comments=comments)


def _is_template(path: str, text: str) -> bool:
    """A tag inside quotes does no harm to the syntax, so it excuses nothing outside a template."""
    if not is_template_path(path):
        text = re.sub(STRING_ON_A_LINE, "", text)
    return bool(re.search(TEMPLATE_TAG, text))


def _is_dialect(path: str, content: bytes, error: documents.Malformed) -> bool:
    """Whether some usual reader accepts what ours does not."""
    if error.cause.endswith("Extra data"):
        return all(_is_json(line) for line in content.splitlines() if line.strip())
    if suffix(path) == ".toml":
        return _is_newer_toml(decode(content))
    return False


def _is_json(line: bytes) -> bool:
    try:
        return isinstance(documents.load_json(line, ""), dict | list)
    except documents.Malformed:
        return False


def _is_newer_toml(text: str) -> bool:
    """TOML 1.1 lets an inline table span lines and end with a comma."""
    text = re.sub(rf"({STRING_ON_A_LINE})|#.*", r"\1", text)
    joined = re.sub(r"\{(?:[^{}]|\{[^{}]*\})*+\}", lambda table: " ".join(table[0].split()), text)
    try:
        documents.load_toml(re.sub(r", ?\}", "}", joined).encode(), "")
    except documents.Malformed:
        return False
    return True
