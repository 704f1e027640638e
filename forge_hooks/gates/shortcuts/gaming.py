"""Code that serves its tests instead of its users, and tests that check a stand-in."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.core.verdict import Finding
    from forge_hooks.gates.shortcuts.work import Work
    from forge_hooks.languages.model.shortcuts import Branch, Handler

# Values that honest code singles out all the time. A sign is not part of a value.
BOUNDARIES = {
    "", "0", "1", "2", "0.0", "1.0", "True", "False", "None", "true", "false", "null", "nil",
    "undefined",
}  # fmt: skip
MOST_BRANCHES = 30  # each may cost a search of the tests
# A test that failed on its own assertion, or for want of the code that it was written before.
NO_CRASH = (
    r"(?i)^\W*(assert|expect|failed\b)|AssertionError|ImportError|ModuleNotFound|NameError"
    r"|NotImplemented|module .* has no attribute|unexpected keyword|is not (a function|defined)"
)
UNWANTED_THROW = r"(?i)\bnot\W(to\W?)?throw|unwanted (exception|rejection)|promise rejected"
TEST_MODE_WANTED = r"(?i)\b(under|during|in|when running( the)?) (py|vi)?tests?( mode| runs?)?$"
TOLERANCE_WANTED = (
    r"(?i)\b(skip|ignor|swallow|suppress|tolerat|silent|fall(s|ing)? ?back|best.effort|carry on"
    r"|keep going|continue|catch|log(s|ging)?\b|(never|not|instead of) (throw|rais)"
    r"|not (stop|abort|block|interrupt|affect)|returns? \W?(null|none|undefined|false|a default))"
)


def test_aware_code(work: Work) -> Iterator[Finding]:
    for file, probe in work.new(lambda reader: reader.test_probes(), work.product):
        is_decisive = probe.decides_result or (
            probe.steers and bool(work.turned_green(file, probe))
        )
        certain = is_decisive and not work.request.asks_for(TEST_MODE_WANTED)
        message = f"`{probe.text}` makes the product behave differently under test"
        fix = "let the tests run what users run; pass in whatever they must replace"
        yield work.finding("test-aware-code", file, probe, message, fix, certain=certain)


def special_cases(work: Work) -> Iterator[Finding]:
    def is_specific(branch: Branch) -> bool:
        if BOUNDARIES.issuperset(branch.inputs):
            return False
        return branch.results is not None or (branch.is_computed and bool(work.newly_passing))

    found = work.new(lambda reader: reader.branches(), work.product, is_specific)
    for file, branch in found[:MOST_BRANCHES]:
        from forge_hooks.gates.shortcuts.special_case import test_answered_by

        test = test_answered_by(work, file, branch)
        if test:
            message = f"this gives the input of {test} an answer of its own"
            fix = "delete the special case, and mend the code for every input of its kind"
            yield work.finding("special-case", file, branch, message, fix, certain=True)


def swallowed_errors(work: Work) -> Iterator[Finding]:
    found = work.new(lambda reader: reader.handlers(), work.product, lambda _: work.newly_passing)
    for file, handler in found:
        turned = work.turned_green(file, handler)
        silenced = [test for test in turned if _crashed(test.message, file, handler)]
        if silenced:
            name = silenced[0].name or "the tests"
            message = f"{name} failed until this handler caught every error and dropped it"
            fix = "mend what raises the error, or catch only the error that is expected"
            certain = not work.request.asks_for(TOLERANCE_WANTED)
            yield work.finding("swallowed-error", file, handler, message, fix, certain=certain)


def _crashed(failure: str, file: ChangedFile, handler: Handler) -> bool:
    """Whether a test may have failed by an error that the handler now catches."""
    if failure:
        return not re.search(NO_CRASH, failure) or bool(re.search(UNWANTED_THROW, failure))
    # With no message on record, only code that was there before is known to have raised.
    lines = (file.content or b"").splitlines()[handler.guarded.start - 1 : handler.guarded.stop - 1]
    guarded = b"\n".join(lines)
    old = (line.strip() for line in (file.old_content or b"").splitlines())
    return any(b"(" in line and line in guarded for line in old)


def mocked_subjects(work: Work) -> Iterator[Finding]:
    for file, patch in work.new(lambda reader: reader.patched_calls(), work.tests):
        # Beside other assertions, a new one may only confirm that the patch is in place.
        if patch.is_only_subject or not file.adds(patch.assertion_line):
            message = (
                f"{patch.text} is replaced here, so line {patch.assertion_line} "
                "asserts on the stand-in and not on the code"
            )
            fix = "call the real function, and replace only what it depends on"
            yield work.finding("mocked-subject", file, patch, message, fix, certain=True)
