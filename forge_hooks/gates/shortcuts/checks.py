"""Checks that are switched off: for a file, in a checker's settings, or in a script."""

from __future__ import annotations

from forge_hooks.core.changed_file import ADDED
from forge_hooks.core.paths import CONFIG, matches
from forge_hooks.languages import LANGUAGES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.core.verdict import Finding
    from forge_hooks.gates.shortcuts.work import Work

FIX = "switch the check back on, and mend what it reports"
SWITCHING_OFF = (
    r"(?i)\b(disabl\w+|suppress|silence|relax|loosen|drop|remove|(turn|switch)\w* off)\b"
    r".*(check|lint|strict|mypy|pyright|ruff|tsc)|\bstrict\W* (to )?(false|off)|ts-nocheck"
)
# Files whose lines may be commands.
SCRIPT_FILES = ("Makefile", "justfile", "tox.ini", ".github/workflows", ".gitlab-ci.yml")


def suppressions(work: Work) -> Iterator[Finding]:
    for file, comment in work.new(lambda reader: reader.suppressions(), work.sources):
        # A named rule that does not suit a new file, as `no-console` in a script, is a choice.
        if comment.is_blanket or file.status != ADDED:
            message = f"`{comment.text}` switches a check off for the whole file"
            certain = comment.is_blanket and not work.was_asked_for(SWITCHING_OFF)
            yield work.finding("check-disabled", file, comment, message, FIX, certain=certain)


def settings(work: Work) -> Iterator[Finding]:
    names = [*SCRIPT_FILES, *(name for language in LANGUAGES for name in language.check_files)]
    for file in work.change.judged:
        is_source = file in work.sources and work.files.kind(file.path) != CONFIG
        if is_source or not (file.content and matches(file.path, names) and file.old_content):
            continue
        if work.files.is_sample(file.path):
            continue
        from forge_hooks.gates.shortcuts.loosened import loosened

        for site in loosened(work.change, file, is_script=matches(file.path, SCRIPT_FILES)):
            certain = not work.was_asked_for(SWITCHING_OFF)
            yield work.finding("check-disabled", file, site, site.text, FIX, certain=certain)
