"""Reading an agent's test commands, and what the tools print."""

import pytest

from forge_hooks.core import shell
from forge_hooks.runners import transcripts
from forge_hooks.runners.calls import calls_in


def run_in(script):
    return next(call for call in calls_in(list(shell.commands(script)), "/r") if call.tool)


@pytest.mark.parametrize(
    ("script", "tool", "folder", "arguments"),
    [
        ("uv run pytest -x tests/a.py | tail", "pytest", "/r", ["tests/a.py"]),
        ("cd api && .venv/bin/python -m pytest -q --tb=short", "pytest", "/r/api", []),
        ("(cd web; ls); pytest -k money", "pytest", "/r", ["-k", "money"]),
        ("python3 -m unittest discover -s tests -v", "unittest", "/r", ["tests"]),
        ("npx vitest run --reporter=dot", "vitest", "/r", []),
        ("pnpm tsc --noEmit", "tsc", "/r", []),
        ("npm test -- --runInBand", "script", "/r", ["test"]),
        ("go test -race -run Add ./...", "go", "/r", ["-run", "Add", "./..."]),
    ],
)
def test_a_call(script, tool, folder, arguments):
    call = run_in(script)
    assert (call.tool, call.folder, call.arguments) == (tool, folder, arguments)


@pytest.mark.parametrize(
    ("script", "decides"),
    [
        ("cd a && pytest >log 2>&1 && echo ok", True),
        ("ls; (cd a && pytest)", True),
        ("pytest | tail", False),
        ("pytest || true", False),
        ("true || pytest", False),
        ("pytest; echo done", False),
        ("pytest &", False),
        ("! pytest", False),
        ("echo $(pytest)", False),
        ("if false; then pytest; fi", False),
    ],
)
def test_whose_status_a_script_has(script, decides):
    assert run_in(script).decides_status == decides


@pytest.mark.parametrize(
    ("script", "usual"),
    [
        ("CI=1 PYTHONPATH=src pytest", True),
        ("out=$(pytest)", True),
        ("UPDATE=1 pytest", False),
        ("export SKIP_SLOW=1; pytest", False),
        ("PYTHONPATH=../other/src pytest", False),
    ],
)
def test_variables_that_a_test_may_read(script, usual):
    assert run_in(script).has_usual_variables == usual


@pytest.mark.parametrize(
    ("tool", "output", "passed", "failed"),
    [
        ("pytest", "FAILED t.py::a - assert 0\n= 1 failed, 2 passed, 1 warning in 0.1s =", 2, 1),
        ("pytest", "\x1b[32m3 passed\x1b[0m, 1 error in 61.00s (0:01:01)\r\n", 3, 1),
        ("jest", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       4 passed, 4 total", 4, 1),
        (
            "script",
            " Test Files  1 passed (1)\n      Tests  2 passed (2)\n     Errors  1 error",
            2,
            1,
        ),
        ("mocha", "\n  3 passing (4ms)\n  1 failing\n", 3, 1),
        (
            "go",
            "ok  \tm/a\t0.1s\nok  \tm/b\t0.1s [no tests to run]\n?   \tm\t[no test files]",
            1,
            0,
        ),
        ("go", "ok  \tm/z\t(cached)\nFAIL", 1, 1),
    ],
)
def test_totals(tool, output, passed, failed):
    counts = transcripts.read(tool, output).counts
    assert (counts["passed"], counts["failed"]) == (passed, failed)
