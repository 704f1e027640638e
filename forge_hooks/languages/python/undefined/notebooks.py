"""Jupyter notebooks: names that no cell binds, and imports that the repository cannot supply.

Cells run in any order, in a kernel that we know nothing of. So a name that is bound anywhere is
defined, only our own modules are looked into, and an undeclared package earns a warning at most.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from itertools import chain

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.languages.model.candidates import UNDECLARED_PACKAGE
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import members, modules, names, packages, scopes
from forge_hooks.languages.python.undefined.candidate import NodeCandidate, line_of
from forge_hooks.languages.python.undefined.cells import Notebook
from forge_hooks.languages.python.undefined.definitions import find_module
from forge_hooks.languages.python.undefined.project import Project

# What IPython and hosted kernels put in scope, and the blanks of an exercise.
FROM_THE_KERNEL = r"display|displayHTML|In|Out|_+[id]*h?\d*|spark|sc|sqlContext|dbutils|\w+utils"
BRINGS_NAMES = r"(?m)(?:%|^)(?:run|pylab|load|store)\b|import \*"
# Ways in which a notebook fetches, installs or writes modules, or looks for them elsewhere.
CHANGES_MODULES = r"\b(?:cd|chdir|writefile|wget|curl|clone|install)\b|%%file|sys\.path"


def candidates(project: Project, file: ChangedFile) -> Iterator[NodeCandidate]:
    """The missing names and modules of a notebook, each at its line of the JSON file."""
    notebook = Notebook(file.path, file.content or b"")
    for candidate in chain(_names(project, file, notebook), _imports(project, file, notebook)):
        candidate.line = notebook.row_of(candidate.line)
        yield candidate


def _names(project: Project, file: ChangedFile, notebook: Notebook) -> Iterator[NodeCandidate]:
    unbound = _unbound(notebook)
    if not unbound:
        return
    old = {node.id for node in _unbound(Notebook(file.old_path, file.old_content or b""))}
    # A cell that has just run got the name from somewhere, if only from a cell that is gone.
    was_run = any(re.search(rb'"execution_count": \d', text) for _, text in file.added_text())
    for node in unbound:
        row = notebook.row_of(node.lineno)
        if node.id not in old or file.adds(row):
            candidate = names.candidate(project, notebook.source, node, node.id)
            if node.id in old or (was_run and row in notebook.executed):
                candidate.certain = False
            yield candidate


def _unbound(notebook: Notebook) -> list[ast.Name]:
    source = notebook.source
    if source.star_imports or re.search(BRINGS_NAMES, notebook.unread):
        return []
    may_be_bound = set(re.findall(r"\w+", notebook.unread))
    return [
        node
        for node, name in names.undefined(source, source.nodes(lambda first, last: True))
        if isinstance(node, ast.Name) and not scopes.lookup(source, node, name)[1]
        if name not in may_be_bound and not re.fullmatch(FROM_THE_KERNEL, name)
    ]


def _imports(project: Project, file: ChangedFile, notebook: Notebook) -> Iterator[NodeCandidate]:
    source = notebook.source
    if re.search(CHANGES_MODULES, notebook.unread + source.text):
        return
    imports = filter(source.imported_module, source.nodes(lambda first, last: True))
    nodes = [node for node in imports if file.adds(notebook.row_of(line_of(node)))]
    if nodes:
        project.look_for_untracked()
    for candidate in packages.candidates(project, source, nodes):
        candidate.certain &= candidate.rule != UNDECLARED_PACKAGE
        yield candidate
    yield from filter(None, (_from_own_module(project, source, node) for node in nodes))


def _from_own_module(project: Project, source: Source, node: ast.AST) -> NodeCandidate | None:
    dotted = source.imported_module(node)
    package = dotted.partition(".")[0]
    if not package or package in standard.MODULES:
        return None
    top = find_module(project, source, package)
    if not top or os.path.isabs(top.path):
        return None
    if isinstance(node, ast.alias) and isinstance(source.parent(node), ast.ImportFrom):
        return members.of_module(project, source, node, dotted) if node.name != "*" else None
    return modules.missing(project, source, node, dotted)
