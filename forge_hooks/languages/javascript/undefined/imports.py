"""Imports of files that do not exist, and of names that a module does not export."""

from __future__ import annotations

import re
from posixpath import basename, dirname, join, normpath, splitext

from forge_hooks.core.text import nearest, words_in
from forge_hooks.languages.javascript import imports
from forge_hooks.languages.javascript import manifest as manifests
from forge_hooks.languages.javascript.module import DEFAULT, Link
from forge_hooks.languages.javascript.undefined import libraries
from forge_hooks.languages.javascript.undefined.packages import package_faults
from forge_hooks.languages.model.candidates import MISSING_IMPORT, MISSING_MODULE, Candidate
from forge_hooks.languages.treesitter.checker import fill
from forge_hooks.languages.treesitter.nodes import enclosing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.languages.javascript.undefined.program import ScriptProject
    from forge_hooks.languages.treesitter.focus import Focus

# Parts of a path that a build or a framework makes.
GENERATED = r"(?i)(?:^|/)(?:dist|build|out|node_modules|\.\w+)(?:/|$)|generated|\.gen\b"
# A loader, a scheme, a template's blank, or the route types that a framework makes up.
NOT_A_PATH = r"[!:{<%]|^$|/[$+]types\b"
MOCKED = rb"""\.(?:mock|doMock|unstable_mockModule)\(\s*['"]%b['"]\s*,"""


def import_faults(program: ScriptProject, path: str, focus: Focus) -> Iterator[Candidate]:
    reported = set()
    for link in program.module(path).links:
        spellings = _spellings(link.module)
        if not (focus.holds(link.line, link.name) or focus.holds(link.module_line, *spellings)):
            continue
        if link.module in reported or re.search(NOT_A_PATH, link.module.removeprefix("node:")):
            continue
        found = program.locate(link.module, path)
        if found:
            faults = list(missing_export(program, link, link.name, link.line, found))
        else:
            faults = list(_unresolved(program, path, link))
            faults = faults or list(libraries.import_faults(program, path, link))
            if any(fault.rule != MISSING_IMPORT for fault in faults):
                reported.add(link.module)
        for fault in faults:
            mocked = re.search(fill(MOCKED, link.module), program.source(path))
            optional = enclosing(link.node, ("try_statement",))
            fault.certain &= not (mocked or optional)
            yield fault


def _spellings(specifier: str) -> list[str]:
    """The words by which the removal of a file, a package or an alias is known."""
    steps = [step.partition(".")[0] for step in specifier.split("/")]
    return [specifier, *steps, manifests.split_package(specifier)[0]]


def missing_export(
    program: ScriptProject, link: Link, name: str, line: int, files: list[str]
) -> Iterator[Candidate]:
    if name in ("", "*", "__esModule") or "?" in link.module:
        return
    names, complete = program.exported(*files, until=name)
    if name in names or not complete or (name == DEFAULT and link.node.type == "call_expression"):
        return
    if name == DEFAULT:
        fix = f"import {{ {link.alias} }} by name" if link.alias in names else ""
        if ".d." not in files[0]:  # which may describe CommonJS, where there is always a default
            yield Candidate(
                MISSING_IMPORT, line, name, f"{link.module} has no default export", fix=fix
            )
        return
    certain = not _is_extended(program, name, files)
    message = f"{link.module} does not export {name}"
    yield Candidate(MISSING_IMPORT, line, name, message, names - {DEFAULT}, certain=certain)


def _is_extended(program: ScriptProject, name: str, files: list[str]) -> bool:
    """Another file may augment a module's types, or add to the object that CommonJS shares."""
    pattern = rb"(?s)declare module\b.*\b%b\b"
    if program.module(files[0]).exports.commonjs:
        pattern += rb"|(?<!\bthis)(?<!\bexports)(?<!\bprototype)\.%b\s*=[^=]"
    return program.is_written(name, pattern)


def _unresolved(program: ScriptProject, path: str, link: Link) -> Iterator[Candidate]:
    project = program.project
    folder = dirname(path)
    specifier = link.module
    if imports.is_relative(specifier):
        places = list(imports.places(project, specifier, folder))
    else:
        places = list(imports.aliased(project, specifier, folder))
        is_alias = specifier.startswith(("@/", "~", "#", "$"))
        if not (places and is_alias):
            yield from package_faults(program, path, link)
            return
    places = [place.rstrip("/") for place in places]
    if any(_may_exist(program, place) or _is_replaced(program, place) for place in places):
        return
    options = project.once(manifests.compiler_options, folder)
    merged = any("rootDirs" in settings for settings in options)
    generated = re.search(GENERATED, specifier) and not project.files_in(dirname(places[0]))
    name = basename(specifier).partition(".")[0] or specifier
    certain = not (merged or generated or "generated" in words_in(name))
    message = f"there is no module {specifier}"
    fix = _nearest_module(program, specifier, places[0])
    yield Candidate(MISSING_MODULE, link.module_line, name, message, certain=certain, fix=fix)


def _may_exist(program: ScriptProject, place: str) -> bool:
    """As `button.ios.js` or `button.vue` for `./button`, as built output, or behind a link."""
    stem = place.partition("#")[0].removesuffix(".js")
    near = [*program.project.files_in(dirname(place)), *program.project.files_in(place)]
    if any(f"{other}.".startswith((f"{stem}.", f"{place}/index.")) for other in near):
        return True
    # React Native picks among `logo@2x.png` and `logo@3x.png` for `./logo.png`.
    if any(
        re.sub(r"@[\d.]+x(?=\.)|\.(?:ios|android|native)(?=\.)", "", other) == place
        for other in near
    ):
        return True
    if join(place, manifests.PACKAGE).removeprefix("./") in program.project:
        return True  # its entry is not built yet
    endings = ("", ".js", ".ts", ".tsx", ".d.ts", ".json", "/index.js", "/index.ts")
    return program.is_out_of_sight(*(place + ending for ending in endings), f"{stem}.ts")


def _is_replaced(program: ScriptProject, place: str) -> bool:
    """The `browser` field of package.json can put another file in a module's place."""
    return any(
        splitext(normpath(join(dirname(manifest), key)))[0] == splitext(place)[0]
        for manifest in manifests.packages_above(program.project, dirname(place))
        for key in manifests.table(manifests.document(program.project, manifest), "browser")
    )


def _nearest_module(program: ScriptProject, specifier: str, place: str) -> str:
    name, dot, ending = basename(specifier).partition(".")
    stems = {basename(path).partition(".")[0] for path in program.project.files_in(dirname(place))}
    matches = nearest(name, stems)
    if matches:
        return f"did you mean {join(dirname(specifier), matches[0])}{dot}{ending}?"
    elsewhere = (p for added in imports.ENDINGS for p in program.project.named(name + added))
    return next((f"did you mean {path}?" for path in elsewhere), "")
