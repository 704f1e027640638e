"""Whether a changed file alters which packages a project depends on, or their versions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.documents import load_ini, load_object, load_toml
from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import decode

MANIFEST = (
    r"(?i)(.*/)?((requirements|constraints)[^/]*(/[^/]+)?\.(txt|in)|[^/]*requirements\.txt"
    r"|[^/]+[.-]lock(b|\.json|\.yaml)?|pylock\.[^/]*toml|npm-shrinkwrap\.json|environment\.ya?ml"
    r"|pipfile|gemfile|go\.mod|go\.sum|pom\.xml|build\.gradle(\.kts)?)"
)
# These hold much else, such as the project's own version and its linter's settings.
PARSERS = {
    "package.json": load_object,
    "pyproject.toml": load_toml,
    "Cargo.toml": load_toml,
    "setup.cfg": load_ini,
    "tox.ini": load_ini,
}
DECLARING_KEY = r"(?i)dependenc|require(s|$)|^(deps|overrides|resolutions|patch|sources)$"


def alters_dependencies(file: ChangedFile) -> bool:
    old, new = _both_versions(file)
    return old != new


def replaces_dependencies(file: ChangedFile) -> bool:
    """Whether it changes or drops one that was there, as opposed to only adding some."""
    old, new = _both_versions(file)
    return bool(old - new)


def _both_versions(file: ChangedFile) -> tuple[set[str], set[str]]:
    name = file.path.rpartition("/")[2]
    if name not in PARSERS and not re.fullmatch(MANIFEST, file.path):
        return set(), set()
    return _declarations(name, file.old_content), _declarations(name, file.content)


def _declarations(name: str, content: bytes | None) -> set[str]:
    """What a manifest says of packages, item by item. A damaged one is taken line by line."""
    if content and name in PARSERS:
        with suppress(BadInput):
            return set(_declaring(PARSERS[name](content, name), ()))
    lines = (re.sub(r"(^|\s)(#|//).*", "", line) for line in decode(content or b"").splitlines())
    return {"".join(line.split()).rstrip(",") for line in lines} - {""}


def _declaring(value: object, keys: tuple[str, ...]) -> Iterator[str]:
    """Each value below a key such as `devDependencies`, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _declaring(inner, (*keys, key))
    elif any(re.search(DECLARING_KEY, key) for key in keys):
        items = value if isinstance(value, list) else str(value).splitlines()
        yield from (f"{keys} {item}" for item in items)
