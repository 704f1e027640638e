"""Invented symbols: names, modules and packages that a change uses and that do not exist.

Each language finds candidates. This decides which of them are the author's, and how grave.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from forge_hooks.core.change import TREE, Change
from forge_hooks.core.text import nearest
from forge_hooks.core.verdict import ERROR, NOTE, WARNING, Finding, Verdict
from forge_hooks.languages import LANGUAGES, Language
from forge_hooks.languages.model import candidates as rules
from forge_hooks.languages.model.candidates import Candidate, Suggestion, not_parsed
from forge_hooks.project.files import files_of, is_internal

ADVICE = {
    rules.UNDEFINED_NAME: "import it or define it",
    rules.MISSING_MODULE: "correct the path, or create the file and add it to git",
    rules.MISSING_IMPORT: "import a name that exists, or add this one to the module",
    rules.MISSING_ATTRIBUTE: "use a member that exists, or add this one",
    rules.UNKNOWN_KEYWORD: "remove it",
    rules.WRONG_ARGUMENTS: "pass the arguments that it takes",
    rules.NOT_CALLABLE: "use it without calling it, or call one of its members",
    rules.MISSING_AWAIT: "add `await`",
    rules.NOT_AWAITABLE: "remove `await`",
    rules.UNDECLARED_PACKAGE: "check that this is the real package you mean, then declare it",
}
STRANDED_ADVICE = "update this use, or restore what it needs"
UNCHECKED = {rules.NOT_PARSED: NOTE, rules.NO_ENVIRONMENT: WARNING}
MOST_SUGGESTIONS = 50  # each compares a name with every other in scope


def start(change: Change) -> Callable[[], Verdict]:
    languages = _languages_of(change)
    parts = filter(None, (language.undefined for language in languages))
    searches = [part.start(change, files_of(change)) for part in parts]

    def finish() -> Verdict:
        # The first may be waiting for a resolver, which works while the others search.
        found = [candidate for search in reversed(searches) for candidate in search.candidates()]
        found += _too_large(change, languages)
        found += _new_dependencies(change, languages)
        unique = {(each.path, each.line, each.name): each for each in found}
        findings: list[Finding] = []
        for place in sorted(unique):
            finding = _judge(change, unique[place], suggest=len(findings) < MOST_SUGGESTIONS)
            if finding:
                findings.append(finding)
        return Verdict(findings)

    return finish


def _languages_of(change: Change) -> list[Language]:
    """Those whose code, or whose declared dependencies, the change touches."""
    paths = {
        path
        for side in change.sides or [change]
        for file in side.judged
        for path in (file.path, file.old_path)
        if not is_internal(path)
    }
    return [language for language in LANGUAGES if any(map(language.is_concerned_by, paths))]


def _too_large(change: Change, languages: list[Language]) -> Iterator[Candidate]:
    for language in languages:
        for file in change.select(*language.suffixes, *language.embedded):
            if file.content is None:
                yield not_parsed(file.path, "the file is over 2 MB")


def _new_dependencies(change: Change, languages: list[Language]) -> Iterator[Candidate]:
    if change.scope == TREE:  # then every dependency would be new
        return
    for language in languages:
        is_touched = any(language.is_manifest(file.path) for file in change.judged)
        if is_touched and language.dependencies:
            yield from language.dependencies.candidates(change)


def _judge(change: Change, candidate: Candidate, *, suggest: bool) -> Finding | None:
    """None for a candidate that is not the author's, or that the author has provided for."""
    if candidate.rule in UNCHECKED:
        fix = candidate.fix if isinstance(candidate.fix, str) else ""
        severity = UNCHECKED[candidate.rule]
        return Finding(
            "symbols",
            candidate.rule,
            severity,
            candidate.message,
            path=candidate.path or None,
            fix=fix,
        )
    is_new = _is_new(change, candidate.path, candidate.line)
    is_certain = candidate.certain and not files_of(change).is_sample(candidate.path)
    message = candidate.message
    if candidate.predates:  # it may come from somewhere that we cannot see
        if not (is_new and candidate.certain):
            return None
        is_certain = False
    if candidate.is_guarded:
        if candidate.rule != rules.UNDECLARED_PACKAGE:  # even an optional import is worth a look
            return None
        is_certain = False
    if candidate.silenced_at:
        is_own = change.scope != TREE and _is_new(change, candidate.path, candidate.silenced_at)
        if not (is_own and change.strict):
            return None
        is_certain = False
        message += ", and a new comment hides that"
    if not is_new:
        message += " after this change"
    return Finding(
        "symbols",
        candidate.rule,
        ERROR if is_certain else WARNING,
        message,
        path=candidate.path,
        line=candidate.line,
        symbol=candidate.name,
        fix=_repair(candidate, is_new=is_new, suggest=suggest),
    )


def _is_new(change: Change, path: str, line: int) -> bool:
    file = change.by_path.get(path)
    return file is not None and file.adds(line)


def _repair(candidate: Candidate, *, is_new: bool, suggest: bool) -> str:
    fix = candidate.fix
    if not isinstance(fix, Suggestion):
        return fix
    # A private name is offered only in place of another.
    options = (name for name in fix.options if fix.name[:1] == "_" or name[:1] != "_")
    for match in nearest(fix.name, options) if suggest else ():
        return f"did you mean {match}?"
    return fix.advice or (ADVICE[candidate.rule] if is_new else STRANDED_ADVICE)
