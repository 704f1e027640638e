"""The TypeScript projects that can be checked. Each suite's target is one `tsconfig` file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname, join, normpath, relpath

from forge_hooks.core.paths import is_inside
from forge_hooks.languages.javascript import manifest
from forge_hooks.runners.layout import Layout, Suite, nearest

CONFIG = "tsconfig.json"
COMPILERS = ("typescript", "vue-tsc")
BUILD_MODE = r"\btsc (?:[^&;|]* )?(?:-b|--build)\b"


def discover(layout: Layout) -> Iterator[Suite]:
    folders = layout.projects(CONFIG)
    checked: list[str] = []
    seen: set[str] = set()
    for folder in folders:
        if manifest.declared(layout, folder).isdisjoint(COMPILERS):
            continue
        # Inside a project that is checked, another `tsconfig.json` is most often for an editor.
        if nearest(folder, checked) is not None and not _calls_compiler(layout, folder):
            continue
        if not _is_only_a_base(layout, folder, folders):
            checked.append(folder)
            yield from _checks(layout, folder, join(folder, CONFIG), seen)


def _checks(layout: Layout, folder: str, path: str, seen: set[str]) -> Iterator[Suite]:
    if path in seen or path not in layout:
        return
    seen.add(path)
    config = layout.once(manifest.document, path) or {}
    referred = [_config_at(path, place) for place in manifest.strings(config.get("references"))]
    has_sources = config.get("include") or ("files" not in config and "include" not in config)
    if referred and not (has_sources or config.get("files")):
        for other in referred:  # Vite's template only points at `tsconfig.app.json` and the like
            yield from _checks(layout, dirname(other), other, seen)
    elif not referred or all(dirname(other) == dirname(path) for other in referred):
        yield Suite("tsc", folder, relpath(path, folder or "."))
    elif re.search(BUILD_MODE, _scripts(layout, folder)):
        # It reads the declarations that the other projects emit, so those must be built first.
        yield Suite("tsc", folder, f"--build {relpath(path, folder or '.')}")


def _config_at(referrer: str, place: str) -> str:
    path = normpath(join(dirname(referrer), place))
    return path if path.endswith(".json") else normpath(join(path, CONFIG))


def _is_only_a_base(layout: Layout, folder: str, folders: list[str]) -> bool:
    """The top of a monorepo often has settings that its packages extend, and that nobody runs."""
    config = layout.once(manifest.document, join(folder, CONFIG)) or {}
    has_inner = any(other != folder and is_inside(other, folder) for other in folders)
    names_sources = not config.keys().isdisjoint(("include", "files", "references"))
    return has_inner and not names_sources and not _calls_compiler(layout, folder)


def _calls_compiler(layout: Layout, folder: str) -> bool:
    package = layout.once(manifest.document, join(folder, manifest.PACKAGE))
    scripts = manifest.strings(manifest.table(package, "scripts"))
    return any(re.search(r"\btsc\b", script) for script in scripts)


def _scripts(layout: Layout, folder: str) -> str:
    """The text of every script at or above a folder."""
    packages = (layout.once(manifest.document, p) for p in manifest.packages_above(layout, folder))
    return "\n".join(manifest.strings([manifest.table(each, "scripts") for each in packages]))
