"""The ways in which a JSON, YAML or TOML file may rightly depart from its standard."""

from __future__ import annotations

import posixpath
import re

from forge_hooks.core import documents
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import matches, suffix, upward
from forge_hooks.core.text import decode
from forge_hooks.languages import BY_SUFFIX
from forge_hooks.languages.model.syntax import is_template_path

YAML = (".yaml", ".yml")
COMMENTS_ARE_USUAL = (
    "*.jsonc", ".*.json", "tsconfig*.json", "*.tsconfig.json", "tsconfig", "jsconfig*.json",
    ".vscode", ".devcontainer", ".zed", ".cursor", "devcontainer*.json", "deno.json",
    "biome.json", "turbo.json", "nx.json", "project.json", "angular.json", "rush.json",
    "tslint.json", "typedoc.json", "tsdoc.json", "api-extractor*.json", "cspell.json",
    "renovate.json", "wrangler.json", "pyrightconfig.json", "appsettings*.json",
    "launchSettings.json", "global.json", "language-configuration.json", "*color-theme.json",
    "settings.json", "keybindings.json", "launch.json", "tasks.json", "opencode.json",
)  # fmt: skip
ALWAYS_STRICT = (
    ".claude/settings*.json", ".mcp.json", ".forge", "package.json", "package-lock.json",
    "composer.json", "*.ipynb",
)  # fmt: skip
# Shopify's editor puts a comment at the top of the JSON files of a theme, which has this file.
THEME_LAYOUT = "layout/theme.liquid"
# `${{ }}` belongs to CI systems, which parse the YAML first.
TEMPLATE_TAG = (
    r"(?<!\$)\{\{.{0,500}\}\}|(?s:\{%.{0,500}%\}|<%.{0,500}%>)"
    r"|(?m:^[ \t]*(?:#(?:if|foreach) ?\(|%\{|\$\{?\w+\}?\s*$))"
)
STRING_ON_A_LINE = r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
BUILD_PLACEHOLDER = r"@[A-Za-z_][\w.-]*@"  # `@project.version@`, as Maven and CMake fill in
NAME = r"[A-Za-z_][\w.-]*"
VALUE_PLACEHOLDERS = (
    BUILD_PLACEHOLDER,
    rf"\$\{{{NAME}(?::?-\w*)?\}}|\$[A-Z][A-Z0-9_]+",  # `${port}` and `$PORT`: envsubst, Terraform
    rf"\$\({NAME}\)|#\{{{NAME}\}}#?|__[A-Z][A-Z0-9_]*__",  # deployment pipelines
    rf"%\({NAME}\)[sd]",  # Python
)
OPENCV_HEADER = r"\A%YAML:1\.0"
MOST_NEIGHBOURS = 20


def is_template(path: str, text: str) -> bool:
    """Whether the text has tags that may stand for any syntax, so that it cannot be judged.

    A tag inside quotes does no harm to the syntax, so it counts only in a template's folder.
    """
    if not is_template_path(path):
        text = re.sub(STRING_ON_A_LINE, "", text)
    return bool(re.search(TEMPLATE_TAG, text))


def in_standard_form(path: str, text: str) -> str:
    """The text with a value for each placeholder, and a standard header. Lines stay put."""
    if matches(path, ALWAYS_STRICT):
        return text
    if suffix(path) in YAML:  # Compose and CI systems parse first, so `[${A}]` is a fault there
        return _filled(re.sub(OPENCV_HEADER, "", text), BUILD_PLACEHOLDER)
    return _filled(text, "|".join(VALUE_PLACEHOLDERS))


def _filled(text: str, placeholder: str) -> str:
    """Each placeholder becomes a number of its own, which is valid as a value and as a key."""
    return re.sub(placeholder, lambda found: str(found.start() + 1), text)


def takes_comments(file: ChangedFile) -> bool:
    """Whether the reader of this JSON file is known to accept comments and trailing commas."""
    if matches(file.path, ALWAYS_STRICT):
        return False
    return (
        matches(file.path, COMMENTS_ARE_USUAL)
        or _needs_comments(file.old_content or b"")
        or _is_compiler_config(file)
        or _is_in_theme(file)
        or _is_extended(file)
        or _is_usual_among_neighbours(file)
    )


def has_unknown_reader(file: ChangedFile) -> bool:
    """Whether a JSON file is new, and neither a strict tool nor the project's code reads it."""
    if file.old_content is not None or matches(file.path, ALWAYS_STRICT):
        return False
    sources = [f"*{ending}" for ending in BY_SUFFIX]
    return not file.after.grep([posixpath.basename(file.path)], sources)


def neighbours(file: ChangedFile) -> list[bytes]:
    """The contents of some files of the same type that its folder held before the change."""
    folder = posixpath.dirname(file.path)
    paths = [
        path
        for path in file.before.entries
        if posixpath.dirname(path) == folder and suffix(path) == suffix(file.path)
        if path != file.old_path
    ]
    return [file.before.read(path) or b"" for path in paths[:MOST_NEIGHBOURS]]


def _is_usual_among_neighbours(file: ChangedFile) -> bool:
    """The top folder does not count: each file there belongs to another tool."""
    votes = [_needs_comments(content) for content in neighbours(file)] if "/" in file.path else []
    return 2 * sum(votes) > len(votes)


def _is_compiler_config(file: ChangedFile) -> bool:
    """A shared tsconfig may have any name, and be extended only by other repositories."""
    document = _read(file.content or b"", comments=True)
    return isinstance(document, dict) and "compilerOptions" in document


def _is_in_theme(file: ChangedFile) -> bool:
    folders = upward(posixpath.dirname(file.path))
    return any(file.after.holds(posixpath.join(folder, THEME_LAYOUT)) for folder in folders)


def _is_extended(file: ChangedFile) -> bool:
    """Whether a config that takes comments names it under `extends`: one tool reads both."""
    name = posixpath.basename(file.path)
    stem = name.removesuffix(".json")
    for path in file.after.grep([stem], ["*.json", "*.jsonc"]):
        if not matches(path, COMMENTS_ARE_USUAL):
            continue
        document = _read(file.after.read(path) or b"", comments=True)
        extended = document.get("extends") if isinstance(document, dict) else None
        bases = extended if isinstance(extended, list) else [extended]
        # By name alone, since the path may be a package's: `@repo/config/base.json`.
        if any(posixpath.basename(str(base)) in (name, stem) for base in bases):
            return True
    return False


def _needs_comments(content: bytes) -> bool:
    """Whether this is JSON with comments. A trailing comma alone is more often a slip."""
    return has_comments(decode(content)) and _read(content, comments=True) is not None


def has_comments(text: str) -> bool:
    """Whether JSON text has a comment outside its strings."""
    return bool(re.search(r"//|/\*", re.sub(documents.JSON_STRING, "", text)))


def is_json_lines(text: str) -> bool:
    """Whether each line is a JSON object or array of its own."""
    lines = [line.encode() for line in text.split("\n") if line.strip()]
    return all(isinstance(_read(line, comments=False), dict | list) for line in lines)


def _read(content: bytes, *, comments: bool) -> object:
    """The JSON document, or None if it does not parse."""
    try:
        return documents.load_json(content, "", comments=comments)
    except (documents.Malformed, documents.OverLimit):
        return None
