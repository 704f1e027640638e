"""What a test tool's usual output proves, where that is all that we have of a run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from forge_hooks.runners.reports import printed
from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Case, Report
from forge_hooks.runners.tsc import run as tsc

COLOUR = r"\x1b\[[\d;]*[A-Za-z]"
FATES = {
    PASSED: ("passed", "passing", "pass"),
    FAILED: ("failed", "failing", "fail", "error", "errors"),
    SKIPPED: ("skipped", "pending", "skip", "todo", "xfailed"),
}
PYTEST_TOTALS = r"(?m)^=* ?((?:\d+ [a-z ]+(?:, )?)+) in [\d.]+s\b"
PYTEST_FAILURE = r"(?m)^(?:FAILED|ERROR) (([^\s:]+\.\w+)(?:::.+?)?)(?: - (.*))?$"
# Jest's and Vitest's lines for tests, for files and for stray errors; then Mocha's and Bun's.
NODE_TOTALS = r"(?m)^ *Tests:? +(\d.*)|^ +(\d+ (?:pass|fail|passing|failing|pending))\b"
NODE_OTHER_TOTALS = r"(?m)^ *(?:Test Suites:|Test Files|Errors) +(\d.*)"
GO_PACKAGE = r"(?m)^(ok|FAIL)(?: *\t(?!.*no tests to run)|$)"
TYPE_ERROR = r"\berror TS\d+:"
# The run ended early, or something that it does after the tests went wrong.
UNFINISHED = (
    r"(?m)^(?:!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)|INTERNALERROR>|Terminated$|Killed$"
    r"|error: |error\[E|npm (?:ERR!|error)|make.*: \*\*\*| ?ELIFECYCLE)"
)


def read(tool: str, output: str) -> Report | None:
    """The totals and the named failures in a tool's output. None if it holds no totals."""
    text = re.sub(COLOUR, "", output).replace("\r\n", "\n")
    readers = [READERS[tool]] if tool in READERS else [_node, _pytest, _printed, _go]
    return next(filter(None, (reader(text) for reader in readers)), None)


def is_unfinished(output: str) -> bool:
    return bool(re.search(UNFINISHED, re.sub(COLOUR, "", output)))


def _pytest(text: str) -> Report | None:
    totals = re.findall(PYTEST_TOTALS, text)
    if not totals:
        return None
    counts = _counted(totals[-1])  # an earlier line is that of a test which runs pytest itself
    named = {
        name: Case(name, FAILED, message, path=path, loaded=name != path)
        for name, path, message in re.findall(PYTEST_FAILURE, text)
    }
    cases = list(named.values())[: counts[FAILED]]
    return Report(cases, counts - Counter({FAILED: len(cases)}))


def _node(text: str) -> Report | None:
    totals = ["".join(groups) for groups in re.findall(NODE_TOTALS, text)]
    if not totals:
        return None
    counts = _counted(" ".join(totals))
    others = _counted(" ".join(re.findall(NODE_OTHER_TOTALS, text)))
    counts[FAILED] = max(counts[FAILED], others[FAILED])
    return Report([], counts)


def _go(text: str) -> Report | None:
    """Go counts no tests, so each package stands for one."""
    verdicts = re.findall(GO_PACKAGE, text)
    counts = Counter(PASSED if verdict == "ok" else FAILED for verdict in verdicts)
    return Report([], counts) if verdicts else None


def _tsc(text: str) -> Report | None:
    """With `--pretty`, errors are counted and not named."""
    errors = len(re.findall(TYPE_ERROR, text))
    named = tsc.read(text.splitlines()) or Report()
    return Report(named.cases, Counter({FAILED: errors - len(named.cases)})) if errors else None


def _printed(text: str) -> Report | None:
    return printed.read(text.splitlines())


def _counted(totals: str) -> Counter[str]:
    """The counts in a line such as `1 failed, 12 passed`."""
    counts = Counter[str]()
    for number, word in re.findall(r"(\d{1,9}) ([a-z]+)", totals):
        counts.update({fate: int(number) for fate, words in FATES.items() if word in words})
    return counts


READERS: dict[str, Callable[[str], Report | None]] = {
    "pytest": _pytest,
    "go": _go,
    "tsc": _tsc,
    **dict.fromkeys(("jest", "vitest", "mocha", "bun"), _node),
    **dict.fromkeys(("unittest", "django", "node", "cargo"), _printed),
}
