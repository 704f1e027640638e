"""Names and subpaths that Node's modules, installed packages and built-in objects do not have."""

from __future__ import annotations

import os

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.javascript import imports, manifest, nodes
from forge_hooks.languages.javascript.module import DEFAULT, Link
from forge_hooks.languages.javascript.undefined import standard, values
from forge_hooks.languages.javascript.undefined.packages import is_configured, is_of_node
from forge_hooks.languages.model.candidates import (
    MISSING_ATTRIBUTE,
    MISSING_IMPORT,
    MISSING_MODULE,
    UNDEFINED_NAME,
    Candidate,
)
from forge_hooks.languages.treesitter.nodes import field, field_text, kind, line_of, occurrences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

    from forge_hooks.languages.javascript.undefined.installed import Installed
    from forge_hooks.languages.javascript.undefined.program import ScriptProject

WEB_CRYPTO = ("getRandomValues", "randomUUID", "subtle")  # all that the global `crypto` has
REPLACED = rb"(?:global\w*|window)\.%b\s*=[^=]"  # as in `global.Promise = require("bluebird")`
BUILT_BY_LITERAL = {"array": "Array", "string": "String", "template_string": "String"}
# The repository adds the member named `%b` to something, or declares that a package does.
ADDED = (
    rb"""\.%b\s*(?:\?\?|\|\|)?=[^=>]|(?:defineProperty|mixin|assign|extend)\([^;]{0,500}?\b%b\b"""
    rb"|(?s:(?:declare (?:module|global)|interface (?:Array|String|Map|Set|Math|JSON|Console"
    rb"|\w+Constructor))\b.*\b%b\b)"
)


def import_faults(program: ScriptProject, path: str, link: Link) -> Iterator[Candidate]:
    """Those of an import that leads out of the repository."""
    package = _installed(program, path, link)
    if package and not package.exists:
        name, part = manifest.split_package(link.module)
        if not is_configured(program, path, name):
            message = f"the installed {name} has no module {part}"
            yield Candidate(MISSING_MODULE, link.module_line, part, message, package.subpaths)
    elif link.name == DEFAULT:
        yield from _called_as_function(program, path, link)
    elif link.name not in ("", "*"):
        yield from _missing(program, path, link, link.name, link.line, MISSING_IMPORT)


def module_member_faults(
    program: ScriptProject, path: str, link: Link, member: Node
) -> Iterator[Candidate]:
    """Those of `fs.member`, where `link` imports all of `fs` from outside the repository."""
    name = text_of(member)
    line = line_of(member)
    if link.name not in ("", DEFAULT):
        return
    if is_of_node(link.module):
        yield from _missing(program, path, link, name, line, MISSING_ATTRIBUTE)
        return
    package = _installed(program, path, link)
    # A default export is a value of its own, and `require` may give one.
    is_namespace = not link.name and "* as" in text_of(link.node)
    if package and (is_namespace or package.never_mentions(name)):
        for fault in _missing(program, path, link, name, line, MISSING_ATTRIBUTE):
            is_sealed = is_namespace and package.is_es_module
            fault.certain = is_sealed or not _may_have_plugins(program, path, link)
            fault.may_be_ambient = True
            yield fault


def _may_have_plugins(program: ScriptProject, path: str, link: Link) -> bool:
    """Whether the project has the like of `chai-http` or `dayjs/plugin/utc`, which add members."""
    name = manifest.split_package(link.module)[0]
    others = program.declared_packages(path) - {name, manifest.types_of(name)}
    if any(name.rpartition("/")[2].removesuffix(".js") in other for other in others):
        return True
    return program.is_written(name, rb"""['"]%b/""")


def _missing(
    program: ScriptProject, path: str, link: Link, name: str, line: int, rule: str
) -> Iterator[Candidate]:
    options: Iterable[str]
    if name in (DEFAULT, "__esModule", *nodes.OBJECT_MEMBERS):
        return
    if is_of_node(link.module):
        options = standard.module_members(link.module)
        # The table has no types, such as `IncomingHttpHeaders`.
        may_be_type = name[0].isupper() and program.module(path).grammar != "javascript"
        if not options or name in options or may_be_type or _is_in_node_types(program, link, name):
            return
        source = link.module
    else:
        package = _installed(program, path, link)
        if not (package and package.lacks(name)):
            return
        options = package.names
        source = f"the installed {link.module}"
    if not _is_supplied(program, path, link, name):
        # What `require` does not find is only undefined, and may be tested for.
        certain = link.node.type != "call_expression" or rule != MISSING_IMPORT
        certain = certain or _is_called(program, path, link.alias)
        yield Candidate(
            rule, line, name, f"{source} does not export {name}", options, certain=certain
        )


def _is_supplied(program: ScriptProject, path: str, link: Link, name: str) -> bool:
    """Whether the repository adds the name, tests for it, or replaces the module."""
    if program.asks_for(path, name) or program.is_written(name, ADDED):
        return True
    package = manifest.split_package(link.module)[0]
    return not is_of_node(link.module) and is_configured(program, path, package, only_as_alias=True)


def _is_in_node_types(program: ScriptProject, link: Link, name: str) -> bool:
    """The project's `@types/node` may know a newer Node than the table does."""
    module = link.module.removeprefix("node:")
    types = program.snapshot.repo.path(f"node_modules/@types/node/{module}.d.ts")
    if not os.path.isfile(types):
        return False
    with open(types, "rb") as file:
        source = file.read()
    return any(
        f"{word} {name}{end}".encode() in source
        for word in ("function", "class", "const", "namespace")
        for end in "(<: "
    )


def _installed(program: ScriptProject, path: str, link: Link) -> Installed | None:
    is_package = not (is_of_node(link.module) or imports.is_relative(link.module))
    if not (is_package and program.node_modules(path)):
        return None
    from forge_hooks.languages.javascript.undefined import installed

    return installed.find(program, link.module, path)


def _is_called(program: ScriptProject, path: str, name: str) -> bool:
    scopes = program.scopes(path)
    uses = occurrences(program.module(path).root, name) if name else ()
    called = (use for use in uses if field(use.parent, "function") == use)
    is_imported = any(isinstance(scopes.constant(use), Link) for use in called)
    return is_imported and not program.asks_for(path, name)


def _called_as_function(program: ScriptProject, path: str, link: Link) -> Iterator[Candidate]:
    """`import exec from "child_process"`, with `exec()` below."""
    names = standard.module_members(link.module) if is_of_node(link.module) else ()
    if names and standard.CALLABLE not in names and _is_called(program, path, link.alias):
        message = f"{link.alias} is called, but it is the whole module {link.module}"
        fix = f"import {{ {link.alias} }} by name" if link.alias in names else "import it by name"
        yield Candidate(MISSING_IMPORT, link.line, link.alias, message, fix=fix)


def builtin_faults(
    program: ScriptProject, path: str, target: Node, member: Node
) -> Iterator[Candidate]:
    """Those of a call such as `Object.deepClone()`, or of `seen.append()` on an array."""
    name = text_of(member)
    title = _built_in_behind(program, path, target)
    if title == "crypto":
        if name in standard.module_members(title) and name not in WEB_CRYPTO:
            message = f"the global crypto has no member {name}"
            fix = "import crypto from node:crypto"
            if not program.is_written(title, REPLACED):
                yield Candidate(UNDEFINED_NAME, line_of(member), title, message, fix=fix)
        return
    names = standard.members(title) if title else ()
    if not names or name in names or name in nodes.OBJECT_MEMBERS:
        return
    is_replaced = program.is_written(title, REPLACED)
    if is_replaced or program.asks_for(path, name) or program.is_written(name, ADDED):
        return
    message = f"{title} has no member {name}"
    # Any script of a page may add to the built-in objects.
    certain = not (program.module(path).is_script or program.hosts(path).supply_name(name))
    fault = Candidate(MISSING_ATTRIBUTE, line_of(member), name, message, names, certain=certain)
    fault.may_be_ambient = True
    yield fault


def _built_in_behind(program: ScriptProject, path: str, target: Node) -> str:
    """The title in the table of a global, or of the prototype of a constant or a literal."""
    if values.is_global(program, path, target):
        return text_of(target)
    value: Link | Node | None = target
    if target.type == "identifier":
        value = program.scopes(path).constant(target)
    if not value or isinstance(value, Link):
        return ""
    if value.type == "variable_declarator":
        is_plain = kind(field(value, "name")) == "identifier"
        annotation = field_text(value, "type")
        is_plain &= not annotation or annotation.endswith(("[]", " string"))
        value = field(value, "value") if is_plain else None
    if kind(value) in BUILT_BY_LITERAL:
        return f"{BUILT_BY_LITERAL[kind(value)]}.prototype"
    constructor = field(value, "constructor")
    is_built_in = values.is_global(program, path, constructor)
    return f"{text_of(constructor)}.prototype" if is_built_in else ""
