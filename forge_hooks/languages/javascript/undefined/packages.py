"""Imports of packages that no package.json declares."""

from __future__ import annotations

import os
import re
from posixpath import basename, dirname, join

from forge_hooks.core.paths import suffix, upward
from forge_hooks.core.text import words_in
from forge_hooks.languages.javascript import manifest as manifests
from forge_hooks.languages.javascript import well_known
from forge_hooks.languages.javascript.imports import files_at
from forge_hooks.languages.model.candidates import UNDECLARED_PACKAGE, Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.languages.javascript.module import Link
    from forge_hooks.languages.javascript.undefined.program import ScriptProject

NODE_MODULES = (
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants",
    "crypto", "dgram", "diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2",
    "https", "inspector", "module", "net", "os", "path", "perf_hooks", "process", "punycode",
    "querystring", "readline", "repl", "stream", "string_decoder", "sys", "timers", "tls",
    "trace_events", "tty", "url", "util", "v8", "vm", "wasi", "worker_threads", "zlib",
)  # fmt: skip
# In a path such as `build/webpack.base.js`. A page may hold an import map.
SETTINGS_WORDS = {"config", "configs", "webpack", "html"}
ALIAS_KEYS = ("browser", "alias", "jest", "_moduleAliases")  # of package.json
PACKAGE_NAME = r"(?:@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*"


def is_of_node(specifier: str) -> bool:
    return specifier.startswith("node:") or specifier.partition("/")[0] in NODE_MODULES


def package_faults(program: ScriptProject, path: str, link: Link) -> Iterator[Candidate]:
    name = manifests.split_package(link.module.partition("?")[0])[0]
    if not re.fullmatch(PACKAGE_NAME, name) or is_of_node(name):
        return
    if suffix(path) == f".{name}":  # whatever compiles a component brings `vue` or `svelte` along
        return
    project = program.project
    declared = program.declared_packages(path)
    types = manifests.types_of(name)
    if name in declared or types in declared or name in project.once(manifests.own_packages):
        return
    if program.hosts(path).supply_package(name):
        return
    above = project.once(manifests.packages_above, dirname(path))
    if not above or any(project.once(manifests.document, manifest) is None for manifest in above):
        return
    if _is_local(program, path, link.module) or is_configured(program, path, name):
        return
    certain = not (
        _may_be_alias(program, path, name)
        or name.endswith(".css")  # a bundler's plugin may make the stylesheet up
        # An example may ask its reader to install another package.
        or program.files.is_aside(path.removeprefix(join(dirname(above[0]), "")))
        or any(_comes_with_another(program, path, package) for package in (name, types))
        # Workspaces usually share one node_modules.
        or not program.every_declared_package.isdisjoint((name, types))
    )
    message = f"{name} is not declared in package.json"
    yield Candidate(UNDECLARED_PACKAGE, link.module_line, name, message, declared, certain=certain)


def _may_be_alias(program: ScriptProject, path: str, name: str) -> bool:
    """Whether tsconfig's `paths`, or a config that we cannot read, may give the name a meaning."""
    options = program.project.once(manifests.compiler_options, dirname(path))
    if name.startswith("@") and any("partial" in settings for settings in options):
        return True
    keys = (key for settings in options for key in manifests.table(settings, "paths"))
    return any(key != "*" and f"{name}/".startswith(key.rstrip("/*") + "/") for key in keys)


def _is_local(program: ScriptProject, path: str, specifier: str) -> bool:
    """Whether it names a source folder, which a bundler may search as it does node_modules."""
    homes = (join(folder, inner) for folder in upward(dirname(path)) for inner in ("", "src"))
    stems = (join(home, specifier.lstrip("@")) for home in homes)
    found = (file for stem in stems for file in files_at(program.project, stem))
    return "/" in specifier and any(file != path for file in found)


def is_configured(
    program: ScriptProject, path: str, name: str, *, only_as_alias: bool = False
) -> bool:
    """Whether an alias, an import map or an ambient declaration supplies the name."""
    head = re.escape(name.partition("/")[0]).encode()
    whole = re.escape(name).encode()
    as_alias = rb"""(?:['"^]|^\s*|[{,]\s*)(?:%b|%b)(?:[/$(\\][^\s'"]*)?['"]?\s*:""" % (whole, head)
    as_setting = rb"""(?<!from )(?<!import )(?<!require\()(?<!import\()['"^]%b\b(?!-)""" % whole
    as_declared = rb"""declare module ['"](?:%b['"/]|%b/\*)""" % (whole, head)
    patterns = [as_alias] if only_as_alias else [as_alias, as_setting]
    for other in program.anywhere(name.partition("/")[0]):
        source = program.source(other)
        if basename(other) == manifests.PACKAGE:
            package = program.project.once(manifests.document, other) or {}
            source = repr([package.get(key) for key in ALIAS_KEYS]).encode()
        is_setting = program.is_settings(other) or not SETTINGS_WORDS.isdisjoint(words_in(other))
        if is_setting and not other.endswith((".yml", ".yaml")):
            if re.search(b"(?m)" + b"|".join(patterns), source):
                return True
        elif not only_as_alias and re.search(as_declared, source):
            return True
    return False


def _comes_with_another(program: ScriptProject, path: str, name: str) -> bool:
    """Whether a declared package may bring it in. That works, until the other stops."""
    locks = manifests.locks_above(program.project, dirname(path))
    if any(manifests.is_locked(program.project, lock, name) for lock in locks):
        return True
    stores = program.node_modules(path)
    if locks or stores:
        return not locks and any(os.path.isdir(join(store, name)) for store in stores)
    # Nothing tells what the declared packages depend on.
    declared = program.declared_packages(path)
    scope = name.partition("/")[0] + "/"
    has_sibling = scope != "@types/" and any(other.startswith(scope) for other in declared)
    brought = (well_known.BRINGS.get(other, "").split() for other in declared)
    return has_sibling or any(name in packages for packages in brought)
