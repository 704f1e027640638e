"""Which other projects of a monorepo a suite cannot load, judged by what its own files name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath

from forge_hooks.core.paths import is_inside
from forge_hooks.core.text import decode
from forge_hooks.runners import SHELL
from forge_hooks.runners.layout import Layout, Suite, nearest, outermost

# Each kind of manifest, with where it gives the name by which others ask for the project.
MANIFESTS = {
    "package.json": r'"name"\s*:\s*"([^"]+)"',
    "go.mod": r'(?m)^module\s+"?([^\s"]+)',
    "Cargo.toml": r'(?m)^name\s*=\s*"([^"]+)"',
    "pyproject.toml": r"""(?m)^name\s*=\s*["']([^"']+)""",
    "setup.py": r"""\bname\s*=\s*["']([^"']+)""",
    "pom.xml": r"(?s)\A(?:.*?</parent>)?.*?<artifactId>([^<]+)",
    "settings.gradle": r"""rootProject\.name\s*=\s*["']([^"']+)""",
    "settings.gradle.kts": r"""rootProject\.name\s*=\s*["']([^"']+)""",
}
# `../api`, `"api"`, `"$ROOT/api"` and `${root}/api`, but not the URL "/api".
BEFORE_A_FOLDER = r"""(?:\.\./|["'`](?:\./)?|[})]/|\$\w+/)"""
# A path that only climbs, as `"../.."`, `"../*"` and `Join("..", "..")` do.
CLIMB = r"""["'`]/?((?:\.\.(?:/|["'`], *["'`])?)+)(?:\*[^"'`]*)?["'`]"""
FINDS_THE_TOP = (
    r"--show-toplevel|\.parents\[|\.parent\.parent|(?:[Dd]ir(?:name)?\((?:[\w.]+\.)?){2}"
)


def unreachable(layout: Layout, suite: Suite) -> list[str]:
    """The folders of the projects beside the suite's that nothing within its reach names."""
    own = suite.folder
    beside = [
        f for f in layout.projects(*MANIFESTS) if not is_inside(f, own) and not is_inside(own, f)
    ]
    apart = {folder: _mention(layout, folder) for folder in outermost(beside)}
    if not apart or suite.runner is SHELL:
        return []
    homes = {path: nearest(path, {own, *apart}) for path in layout.paths}
    # What belongs to no project may lead on to one, as a shared helper or an alias does.
    pending = [
        path
        for path, home in homes.items()
        if home == own
        or (home is None and (path.endswith(suite.runner.suffixes) or "tsconfig" in path))
    ]
    while pending and apart:
        path = pending.pop()
        text = decode(layout.read(path) or b"")
        if _may_see_everything(path, text, homes[path]):
            return []
        for folder in [folder for folder, mention in apart.items() if mention.search(text)]:
            del apart[folder]
            pending += (path for path, home in homes.items() if home == folder)
    return sorted(apart)


def _may_see_everything(path: str, text: str, home: str | None) -> bool:
    """Whether a file climbs out of its project, and does not say where to."""
    if home is None or path.endswith(".md"):
        return False
    ends = (join(dirname(path), "../" * climb.count("..")) for climb in re.findall(CLIMB, text))
    return bool(re.search(FINDS_THE_TOP, text)) or any(
        not is_inside(normpath(e), home) for e in ends
    )


def _mention(layout: Layout, folder: str) -> re.Pattern[str]:
    """Matches what could name a project: its path, its folder's name, or a name it declares."""
    parts = "|".join(map(re.escape, {basename(folder), folder}))
    ways = [BEFORE_A_FOLDER + f"(?:{parts})"]
    if "/" in folder:
        ways.append(re.escape(folder))
    for name in set(_names(layout, folder)):
        word = re.escape(name)
        # A plain word, such as `api`, counts only where a package is asked for.
        before = r"""(?:["'`>:]|\b(?:import|from|use|require) +|^)""" if name.isalnum() else ""
        ways.append(before + word.replace(r"\-", "[-_]"))
    return re.compile(rf"(?m)(?:{'|'.join(ways)})(?![\w-])")


def _names(layout: Layout, folder: str) -> Iterator[str]:
    """Those of the project and of the projects inside it, and of its Python packages."""
    for path in layout.paths:
        if not is_inside(path, folder):
            continue
        name = basename(path)
        if name in MANIFESTS:
            yield from re.findall(MANIFESTS[name], layout.text(path))[:1]
        elif name == "__init__.py" and join(dirname(dirname(path)), name) not in layout:
            yield basename(dirname(path))
