"""Builds that tests load in place of the source. An old one says nothing of today's code."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator
from posixpath import dirname, join, normpath

from forge_hooks.core import state
from forge_hooks.core.paths import CODE, TEST, is_inside
from forge_hooks.core.text import decode
from forge_hooks.languages import JAVASCRIPT, PYTHON
from forge_hooks.languages.javascript import manifest as manifests
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners.layout import Suite
from forge_hooks.verify.installs import COMPILED, EXTENSIONS, Install, installs
from forge_hooks.verify.workspace import Workspace

REPAIR = "build it again, or put the build in the `test` setting"
BUILDS = r"\b((run|pnpm|yarn|-r) (build|compile)|tsc(?![^&;]*--noEmit)|turbo|nx)\b"
# Where a test runner is told to read a package's source.
ALIASES = ("*tsconfig*.json", "*vite*.config.*", "*vitest.*", "*jest.config.*")


def outdated(space: Workspace, suites: Collection[Suite]) -> list[str]:
    """A cause for each build that is older than its source. Ask after the run, which may build."""
    causes: list[str] = []
    for suite in suites:
        if suite.runner.language is PYTHON:
            for install in installs(space, suite.folder):
                causes += _extension(space, install)
    scripts = [suite for suite in suites if suite.runner.language is JAVASCRIPT]
    if scripts:
        causes += _packages(space, scripts)
    return [f"{cause}; {REPAIR}" for cause in dict.fromkeys(causes)]


def _extension(space: Workspace, install: Install) -> Iterator[str]:
    """A project with compiled parts runs as it was built, whether in place or in site-packages."""
    code = _code_in(space, install.project)
    folders = {space.path(dirname(path)) for path in code if path.endswith("/__init__.py")}
    in_place = (join(f, name) for f in filter(os.path.isdir, folders) for name in os.listdir(f))
    built = install.extensions or [path for path in in_place if path.endswith(EXTENSIONS)]
    compiled = (p for p in code if p.endswith((*COMPILED, ".h")) and not space.is_aside(p))
    newer = _newer(space, compiled, built)
    if newer:
        yield f"{newer} is newer than the extension that the tests load"
    elif install.extensions and (source := install.source(space)) is not None:
        for name in install.files:
            own = join(source, name)
            # A build may rewrite a module, as it does a version, so a difference is not enough.
            is_newer = own in code and _newer(space, [own], [join(install.site, name)])
            if is_newer and state.read(install.site, name) != state.read(space.root, own):
                yield f"{own} differs from the installed copy that the tests load"
                return


def _packages(space: Workspace, suites: list[Suite]) -> Iterator[str]:
    project = FileTree(space.snapshot.entries, space.snapshot.read)
    packages = [path for path in project.named(manifests.PACKAGE) if not space.is_aside(path)]
    wanted = {name for path in packages for name in manifests.dependencies(project, path)}
    for manifest in packages:
        folder = dirname(manifest)
        facts = manifests.document(project, manifest) or {}
        entries = manifests.strings([facts.get("exports") or facts.get("main")])
        scripts = [
            normpath(join(folder, entry))
            for entry in entries
            if entry.endswith(JAVASCRIPT.suffixes)
        ]
        offers_source = any(path in project for path in scripts)
        if offers_source or any(_builds(project, s) for s in suites if is_inside(folder, s.folder)):
            continue
        outputs = {path.removeprefix(f"{folder}/").partition("/")[0] for path in scripts}
        for output in sorted(outputs):
            build = join(folder, output)
            newer = _ahead_of(space, join(folder, "src"), build)
            name = str(facts.get("name"))
            if newer and (
                (name in wanted and not _is_aliased(space, name))
                or _is_loaded_by_path(space, suites, folder, output)
            ):
                yield f"{newer} is newer than {build}, which the tests load"


def _ahead_of(space: Workspace, folder: str, build: str) -> str | None:
    """A source, or a folder that has lost one, that changed after its part of the build."""
    sources = _code_in(space, folder)
    scripts = (path for path in _files_in(space.path(build)) if path.endswith(JAVASCRIPT.suffixes))
    built = {path: _saved(path) for path in scripts if not path.endswith(JAVASCRIPT.types_only)}
    # An incremental build leaves a file alone when its source was only touched.
    pairing = [
        sorted(built.values()),
        [space.snapshot.entries[path][1] for path in sorted(sources)],
    ]
    memory = f"builds/{build.replace('/', '+')}.json"
    if not built or (state.load_record(space.origin, memory, 1) or {}).get("fresh") == pairing:
        return None
    by_stem = {_stem(path, space.path(build)): saved for path, saved in built.items()}
    stems = {_stem(path, folder) for path in sources}
    last = max(built.values())
    newer = [p for p in sources if _changed(space, p) > by_stem.get(_stem(p, folder), last)]
    if (
        stems and stems <= by_stem.keys()
    ):  # file for file, so that one left over has lost its source
        emptied = (join(folder, dirname(stem)).rstrip("/") for stem in by_stem.keys() - stems)
        newer += (path for path in emptied if _saved(join(space.origin, path)) > last)
    if not newer:
        state.save_record(space.origin, memory, 1, {"fresh": pairing})
    return min(newer, default=None)


def _stem(path: str, folder: str) -> str:
    return os.path.splitext(path.removeprefix(f"{folder}/"))[0]


def _changed(space: Workspace, path: str) -> float:
    """When a file last changed. One that is moved into place keeps the time it was saved at."""
    own = join(space.origin, path)
    return max(_saved(space.path(path)), os.path.getctime(own) if os.path.exists(own) else 0)


def _builds(project: FileTree, suite: Suite) -> bool:
    """Whether the suite's script builds first. Its tool knows when a file was only touched."""
    facts = manifests.document(project, join(suite.folder, manifests.PACKAGE))
    return bool(
        re.search(
            BUILDS,
            f"{manifests.table(facts, 'scripts').get('pretest')} {suite.command or suite.target}",
        )
    )


def _is_aliased(space: Workspace, name: str) -> bool:
    return bool(space.snapshot.grep([name, f"{name.partition('/')[0]}/*"], ALIASES))


def _is_loaded_by_path(space: Workspace, suites: list[Suite], folder: str, output: str) -> bool:
    """Whether the package's own tests are run from its build, or import from it."""
    name = re.escape(output)
    if any(
        re.search(rf"\s['\"./]*{name}/", s.command or s.target)
        for s in suites
        if s.folder == folder
    ):
        return True
    naming = space.snapshot.grep([output], [join(folder, f"*{end}") for end in JAVASCRIPT.suffixes])
    tests = (
        decode(space.snapshot.read(path) or b"")
        for path in naming
        if space.files.kind(path) == TEST
    )
    statement = rf"""(from|require|import)[\s(]*['"](\.\.?/)+{name}[/'"]"""
    return any(re.search(statement, text) for text in tests)


def _code_in(space: Workspace, folder: str) -> set[str]:
    inside = (path for path in space.snapshot.entries if is_inside(path, folder))
    return {path for path in inside if space.files.kind(path) == CODE}


def _files_in(folder: str) -> list[str]:
    return [join(above, name) for above, _, names in os.walk(folder) for name in names]


def _newer(space: Workspace, sources: Iterable[str], built: list[str]) -> str | None:
    """A source saved after the last file was built. An incremental build rewrites only some."""
    last = max(map(_saved, built), default=0)
    if not last:
        return None
    return min((path for path in sources if _saved(space.path(path)) > last), default=None)


def _saved(path: str) -> float:
    return os.path.getmtime(path) if os.path.exists(path) else 0
