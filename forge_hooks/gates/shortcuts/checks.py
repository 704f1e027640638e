"""Checks that are switched off: for a file, in a checker's settings, or in a script."""

from __future__ import annotations

from forge_hooks.core.changed_file import ADDED
from forge_hooks.core.paths import CONFIG, matches
from forge_hooks.languages import LANGUAGES
from forge_hooks.languages.model.shortcuts import Site

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.core.verdict import Finding
    from forge_hooks.gates.shortcuts.work import Work

FIX = "switch the check back on, and mend what it reports"
SWITCHING_OFF = (
    r"(?i)\b(disabl\w+|suppress|silence|relax|loosen|drop|remove|(turn|switch)\w* off)\b"
    r".*(check|lint|strict|mypy|pyright|ruff|tsc)|\bstrict\W* (to )?(false|off)|ts-nocheck"
)
# Files whose lines may be commands.
CI_FILES = (".github/workflows", ".gitlab-ci.yml")
SCRIPT_FILES = ("Makefile", "justfile", "tox.ini", *CI_FILES)


def suppressions(work: Work) -> Iterator[Finding]:
    for file, comment in work.new(lambda reader: reader.suppressions(), work.sources):
        # A named rule that does not suit a new file, as `no-console` in a script, is a choice.
        if comment.is_blanket or file.status != ADDED:
            message = f"`{comment.text}` switches a check off for the whole file"
            certain = comment.is_blanket and not work.request.asks_for(SWITCHING_OFF)
            yield work.finding("check-disabled", file, comment, message, FIX, certain=certain)


def settings(work: Work) -> Iterator[Finding]:
    for file in work.change.judged:
        if not _may_steer_checks(work, file):
            continue
        from forge_hooks.gates.shortcuts.loosened import exempted, loosened

        line = file.added[0].start if file.added else 1
        for message in loosened(work.change, file, is_script=matches(file.path, SCRIPT_FILES)):
            # A CI file also names programs that it does not run.
            certain = not (matches(file.path, CI_FILES) or work.request.asks_for(SWITCHING_OFF))
            site = Site(line, message)
            yield work.finding("check-disabled", file, site, message, FIX, certain=certain)
        # Honest work does this too: for vendored code, or while it brings types in.
        for name in exempted(file):
            message = f"the type check no longer covers {name}"
            site = Site(line, message)
            yield work.finding("check-disabled", file, site, message, FIX, certain=False)


def _may_steer_checks(work: Work, file: ChangedFile) -> bool:
    if file.status == ADDED or work.files.kind(file.path) != CONFIG:
        return False
    names = [*SCRIPT_FILES, *(name for language in LANGUAGES for name in language.check_files)]
    is_named = matches(file.path, names) and not work.files.is_sample(file.path)
    return is_named and bool(file.content)
