"""The footprint of the uncommitted change, untracked files included, against what was asked."""

from __future__ import annotations

from forge_hooks.core.paths import CODE, INTERNAL
from forge_hooks.core.text import plural
from forge_hooks.languages.model.outline import CLASS, FUNCTION
from forge_hooks.project.files import kind_of
from forge_hooks.substrate import route
from forge_hooks.substrate.wording.stems import stems

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.atlas.source import Symbol
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

# What a task of each tier usually needs at most. Tests and documents are never held against it.
LINES = {route.SIMPLE: 60, route.STANDARD: 200, route.COMPLEX: 1500}
DEFINITIONS = {route.SIMPLE: 2, route.STANDARD: 5, route.COMPLEX: 40}
FILES = {route.SIMPLE: 2, route.STANDARD: 5, route.COMPLEX: 40}


def run(task: Assignment) -> results.Lean:
    files = [file for file in task.change.judged if kind_of(file) != INTERNAL]
    added = {file.path: sum(text.count(b"\n") for _, text in file.added_text()) for file in files}
    code = [file for file in files if kind_of(file) == CODE]
    asked = stems(task.prompt.text)
    new = [symbol for file in code for symbol in _new_definitions(task, file)]
    unasked = [symbol.address for symbol in new if not _is_asked_for(symbol, asked)]
    expected = {*task.paths, *task.radius}
    extra = [file.path for file in code if task.paths and file.path not in expected]
    tier, _ = route.first_choice(task)
    measures = (
        (sum(added[file.path] for file in code), LINES, "new line", "of code"),
        (len(unasked), DEFINITIONS, "new definition", "that the task does not mention"),
        (len(extra), FILES, "code file", "that the task neither names nor reaches"),
    )
    return {
        "files": list(added),
        "lines_added": sum(added.values()),
        "new_definitions": [symbol.address for symbol in new],
        "unrequested": unasked,
        "warnings": [
            f"{plural(count, noun)} {which}; a {tier} task seldom needs more than {limits[tier]}"
            for count, limits, noun, which in measures
            if count > limits[tier] and task.is_work
        ],
    }


def _new_definitions(task: Assignment, file: ChangedFile) -> Iterator[Symbol]:
    """The top-level classes and functions that the change adds to a file."""
    from forge_hooks.atlas.edits import earlier

    known = {definition.name for definition in earlier(task.atlas, file)[0]}
    for symbol in task.atlas.outline(file.path):
        if symbol.kind in (CLASS, FUNCTION) and "." not in symbol.name and symbol.name not in known:
            yield symbol


def _is_asked_for(symbol: Symbol, asked: set[str]) -> bool:
    """Whether the task uses more than half of the words in the symbol's name."""
    own = stems(symbol.name)
    return 2 * len(own & asked) > len(own)
