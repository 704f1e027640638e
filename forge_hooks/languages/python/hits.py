"""Notes which test ran which probe. This text is placed inside each probed file, with its `LOG`."""

import os
import sys

LOG: str
CURRENT = "PYTEST_CURRENT_TEST"  # in the environment, so that a test's own processes inherit it
# Taken now, since a test may replace them.
variable = os.environ.get
open_file = os.open
write = os.write
close = os.close
seen = set()  # type: set[tuple[int, str]]


def hit(number: int) -> None:
    test = variable(CURRENT, "")
    if (number, test) not in seen:
        seen.add((number, test))
        log = open_file(LOG, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)  # noqa: F821
        write(log, f"{number} {test}\n".encode("utf-8", "replace"))
        close(log)


def follow_unittest() -> None:
    """Make unittest name its running test as pytest does."""
    case = sys.modules["unittest"].TestCase
    run = case.run

    def named_run(test, result=None):  # type: ignore[no-untyped-def]
        os.environ[CURRENT] = test.id()
        try:
            return run(test, result)
        finally:
            os.environ.pop(CURRENT, None)

    if run.__name__ != named_run.__name__:
        case.run = named_run


if hasattr(sys.modules.get("unittest"), "TestCase") and "_pytest" not in sys.modules:
    follow_unittest()
