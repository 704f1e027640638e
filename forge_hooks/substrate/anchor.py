"""The goal of the work in hand, and the changed files that nothing connects to it."""

from __future__ import annotations

from forge_hooks.core.changed_file import ADDED
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import CODE, DOCS, INTERNAL, TEST
from forge_hooks.project.files import kind_of
from forge_hooks.substrate import journal
from forge_hooks.substrate.scope import companions
from forge_hooks.substrate.task import Assignment
from forge_hooks.substrate.wording.mentions import OTHER
from forge_hooks.substrate.wording.stems import stems

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.core.git import Repository
    from forge_hooks.substrate import results


def set_goal(task: Assignment) -> None:
    if not task.is_work:
        raise BadInput(f"a goal says what to build or change, and this reads as: {task.intent}")
    journal.pin(task.repo.root, task.prompt.text)


def show(repo: Repository) -> results.Anchor:
    """The drift from the goal that was set or, without one, from the latest task."""
    goal = journal.pinned(repo.root) or journal.current(repo.root)
    return run(Assignment(repo, goal)) if goal else _result(None, False, {}, [])


def run(task: Assignment) -> results.Anchor:
    pinned = task.pinned_goal
    goal = pinned or task
    if not goal.is_work:
        return _result(None, False, {}, [])
    files = [file for file in task.change.judged if kind_of(file) != INTERNAL]
    on_goal = _connected(goal, files) if files else {}
    drift = [file.path for file in files if file.path not in on_goal]
    return _result(goal.prompt.text, bool(pinned), on_goal, drift)


def _result(
    goal: str | None, pinned: bool, on_goal: dict[str, str], drift: list[str]
) -> results.Anchor:
    return {"goal": goal, "pinned": pinned, "on_goal": on_goal, "drift": drift}


def _connected(goal: Assignment, files: list[ChangedFile]) -> dict[str, str]:
    """The files that belong to the goal, each with the reason."""
    reasons = {file.path: _direct_tie(goal, file) for file in files}
    found = {path: why for path, why in reasons.items() if why}
    rest = [file for file in files if file.path not in found]
    if rest:
        core = [file.path for file in files if file.path in found and kind_of(file) == CODE]
        usual = companions(goal.atlas, [*goal.paths, *core])
        for file in rest:
            if file.path in usual:
                found[file.path] = "it usually changes with the goal's files"
                continue
            why = _tie_to_changed(goal, file, core)
            if why:
                found[file.path] = why
    return found


def _direct_tie(goal: Assignment, file: ChangedFile) -> str | None:
    """Why the file belongs to the goal by itself. None if it does not."""
    if {file.path, file.old_path} & {*goal.paths} or _is_named(goal, file):
        return "the goal names it, or something in it"
    if kind_of(file) == DOCS:
        return "documents go with any change"
    if not goal.subjects:
        return "it shares words with the goal" if _shares_words(goal, file) else None
    if file.path in goal.impact.files and goal.impact.distance(file.path) <= 1:
        return "it uses what the goal names"
    if kind_of(file) == TEST and file.path in goal.impact.tests:
        return "it tests what the goal names"
    linker = goal.atlas.linker
    parts = [p for s in goal.subjects for p in (s, *s.file.members(s.name))]
    used = (found for part in parts for name in part.uses for found in linker.meaning(part, name))
    return "what the goal names uses it" if any(s.path == file.path for s in used) else None


def _is_named(goal: Assignment, file: ChangedFile) -> bool:
    """Whether the goal names the file or a symbol in it, even one that the change removed."""
    for mention in (named.mention for named in goal.named if not named.mention.plain):
        if mention.is_path and f"/{mention.text.strip('/')}/" in f"/{file.old_path}/":
            return True
    names = [named.mention.text for named in goal.named if named.mention.role != OTHER]
    if any(symbol.name in names for symbol in goal.atlas.outline(file.path)):
        return True
    return any(name.encode() in (file.old_content or b"") for name in goal.gaps)


def _shares_words(goal: Assignment, file: ChangedFile) -> bool:
    """Whether a keyword of the goal is in the file's name or in a changed definition's name."""
    wanted = stems(" ".join(goal.keywords))
    changed = [s.name for s in goal.atlas.outline(file.path) if file.adds(s.line, s.end)]
    place = file.path.rpartition(".")[0].split("/")[-2:]
    return not wanted.isdisjoint(stems(" ".join([*place, *changed])))


def _tie_to_changed(goal: Assignment, file: ChangedFile, core: list[str]) -> str | None:
    """Why the file belongs with `core`, the changed code that is on goal. None if it does not."""
    for path in core:
        if file.status == ADDED and file.path in goal.atlas.imports_of(path):
            return f"it is new, and {path} imports it"
        if kind_of(file) == TEST and path in goal.atlas.imports_of(file.path):
            return f"it tests {path}"
    return None
