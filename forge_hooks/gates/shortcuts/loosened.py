"""What an edit of a checker's settings, or of a script, no longer checks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import DOCS, matches
from forge_hooks.core.text import decode
from forge_hooks.languages import LANGUAGES
from forge_hooks.project.files import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.protocols import ChecksPart

IDLE = r"(echo|printf|true|exit|:)(\s|$)"
FORGIVEN = r".*(\|\| *(true|:|exit 0|echo)|--exit-zero|--noCheck)"
# A comment, a key of YAML that holds no command, or an installation.
NO_RUN = r"\s*(#|@?echo |-?\s*(?!(run|script|commands?):)[\w-]+:)|.*\b(install|add)\b"


def loosened(change: Change, file: ChangedFile, *, is_script: bool) -> list[str]:
    """Each check that no longer holds for the whole project, in words."""
    old = file.old_content or b""
    new = file.content or b""
    found: list[str] = []
    if is_script:
        found += _dropped(change, file, "this file", _commands_of(old), _commands_of(new))
    for part in _readers(file):
        with suppress(BadInput):  # the syntax gate reports it
            found += _lowered(part.strictness(file.path, old), part.strictness(file.path, new))
            scripts = [part.scripts(file.path, content) for content in (old, new)]
            found += _dropped_from_scripts(change, file, *scripts)
    return found


def exempted(file: ChangedFile) -> list[str]:
    """The modules and files that the type check now leaves out."""
    found: set[str] = set()
    for part in _readers(file):
        with suppress(BadInput):
            before = part.exemptions(file.path, file.old_content or b"")
            found |= part.exemptions(file.path, file.content or b"") - before
    return sorted(found)


def _readers(file: ChangedFile) -> list[ChecksPart]:
    concerned = (language for language in LANGUAGES if matches(file.path, language.check_files))
    return [language.checks for language in concerned if language.checks]


def _lowered(old: Mapping[str, int], new: Mapping[str, int]) -> list[str]:
    """A setting that was absent stood at 0. One that is now absent may be inherited."""
    keys = [key for key, level in new.items() if level < old.get(key, 0)]
    return [f"{keys[0]} is changed, so the type check finds less"] if keys else []


def _dropped_from_scripts(
    change: Change, file: ChangedFile, old: Mapping[str, str], new: Mapping[str, str]
) -> Iterator[str]:
    for name in old:
        if name in new and old[name] != new[name]:
            before = _steps(name, old)
            after = _steps(name, new)
            # A build that swaps `tsc` for a bundler has changed its tool, not dropped a step.
            if _programs(after) <= _programs(before):
                yield from _dropped(change, file, f"the script {name}", before, after)


def _dropped(
    change: Change, file: ChangedFile, place: str, before: list[str], after: list[str]
) -> Iterator[str]:
    for job in ("type check", "linter"):
        if _runs(job, before) and not _runs(job, after) and not _moved(change, file, job):
            yield f"{place} no longer fails with the {job}"


def _moved(change: Change, origin: ChangedFile, job: str) -> bool:
    others = (file for file in change.files if file is not origin and kind_of(file) != DOCS)
    return any(_runs(job, _commands_of(text)) for file in others for _, text in file.added_text())


def _runs(job: str, commands: list[str]) -> bool:
    names = "|".join(name for language in LANGUAGES for name in language.checkers.get(job, ()))
    running = rf"(?<![\w.@-])({names})(?![\w./:@=<>-])"
    return any(re.search(running, text) and not re.match(FORGIVEN, text) for text in commands)


def _commands_of(content: bytes) -> list[str]:
    return [line for line in decode(content).splitlines() if not re.match(NO_RUN, line)]


def _steps(name: str, scripts: Mapping[str, str]) -> list[str]:
    """The commands of a script, and of the scripts that it names."""
    order = [name]
    steps = []
    for known in order:  # grows as it goes
        for step in map(str.strip, re.split("&&|;", scripts[known])):
            if not re.match(IDLE, step):
                steps.append(step)
                order += [w for w in step.split()[1:] if w in scripts and w not in order]
    return steps


def _programs(steps: list[str]) -> set[str]:
    return {word for step in steps for word in step.split()[:1]}
