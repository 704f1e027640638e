"""The design gate, on what a change adds to the interface."""

from __future__ import annotations

from forge_hooks.core.change import TREE, Change
from forge_hooks.core.changed_file import DELETED, ChangedFile
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import suffix
from forge_hooks.core.verdict import ERROR, NOTE, WARNING, Finding, Verdict
from forge_hooks.gates.ui import suffixes
from forge_hooks.project.files import files_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.gates.ui.model import StyleSource

GATE = "uicheck"


def check(change: Change) -> Verdict:
    files = [file for file in change.judged if suffixes.is_judged(file.path, files_of(change))]
    present = [f for f in files if f.is_regular and suffixes.has_interface(f.path, f.content)]
    if not present:
        return Verdict()
    before = _old_versions(present + [file for file in files if file.status == DELETED])
    after, findings = _new_versions(present, before)
    # Most edits of a component are to its logic, and those need neither the rules nor the theme.
    if after and [s.outline() for s in after] != [s.outline() for s in before]:
        findings += _review(change, before, after, {file.path for file in present})
    return Verdict(findings)


def _old_versions(files: list[ChangedFile]) -> list[StyleSource]:
    from forge_hooks.gates.ui.read import readable

    return readable((file.path, file.old_content) for file in files if file.old_content)


def _new_versions(
    files: list[ChangedFile], before: list[StyleSource]
) -> tuple[list[StyleSource], list[Finding]]:
    """The files that parse, and a finding for each of the others."""
    from forge_hooks.gates.ui.read import read

    sources = []
    findings = []
    for file in files:
        if file.content is None:
            message = "over 2 MB, so it was not checked"
            findings.append(Finding(GATE, "too-large", NOTE, message, path=file.path))
            continue
        try:
            sources.append(read(file.path, file.content))
        except BadInput as error:
            was_broken = bool(file.old_content) and all(s.path != file.path for s in before)
            findings.append(_unparsable(file.path, error, was_broken))
    return sources, findings


def _review(
    change: Change, before: list[StyleSource], after: list[StyleSource], judged: set[str]
) -> list[Finding]:
    """The findings of the design rules that the change is to blame for."""
    from forge_hooks.gates.ui import project, rules
    from forge_hooks.gates.ui.design import Design
    from forge_hooks.gates.ui.model import Place
    from forge_hooks.gates.ui.rules.novelty import Earlier
    from forge_hooks.gates.ui.rules.subject import Standard

    def is_rewritten(place: Place) -> bool:
        return change.by_path[place.path].adds(place.line)

    context = project.context(files_of(change), judged)
    design = Design(after, context)
    standard = Standard.read(change.trusted)
    if change.scope == TREE:
        return rules.review(design, standard).findings
    configs = [file for file in change.files if suffixes.is_tailwind_config(file.path)]
    old_context = [s for s in context if s.path not in change.by_path] + _old_versions(configs)
    earlier = Earlier(Design(before, old_context), is_rewritten)
    findings = rules.review(design, standard, earlier).findings
    if change.sides:  # what the other side of a merge brings was judged when it was written
        return [finding for finding in findings if is_rewritten(Place.of(finding))]
    return findings


def _unparsable(path: str, error: BadInput, was_broken: bool) -> Finding:
    # A script may be in a dialect, such as Flow, that our grammar does not know.
    is_certain = not was_broken and suffix(path) not in suffixes.SCRIPTS
    return Finding(
        GATE,
        "unparsable",
        ERROR if is_certain else WARNING,
        f"{getattr(error, 'cause', error)}, so the file was not checked",
        path=path,
        line=getattr(error, "line", None),
        fix="mend the syntax",
    )
