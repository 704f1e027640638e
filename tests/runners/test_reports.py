"""What other tools write may be damaged in any way. A reader gives a report or says so."""

import json
import random
from contextlib import suppress

import pytest

from forge_hooks.core.errors import Incomplete
from forge_hooks.runners.go import report as go
from forge_hooks.runners.go.run import profile
from forge_hooks.runners.node import report as jest
from forge_hooks.runners.reports import junit, printed
from forge_hooks.verify import source
from forge_hooks.verify.deep import profiles, tools
from tests.verify.test_source import AWKWARD_PYTHON, AWKWARD_SCRIPT

ROUNDS = 300
JUNIT = """<?xml version="1.0" encoding="utf-8"?><testsuite>
<testcase classname="a.T" name="t" file="a.py"><failure message="no">a.py:3: no</failure></testcase>
<testcase name="a"><error message="collection failure">E   SyntaxError: x</error></testcase>
<testcase classname="i &gt; o" name="u"><skipped/></testcase></testsuite>"""
TEST = {"status": "failed", "ancestorTitles": ["o"], "title": "t", "failureMessages": ["no"]}
JEST = json.dumps(
    {
        "testResults": [
            {"name": "/a.js", "status": "failed", "assertionResults": [TEST]},
            {"name": "/b.js", "status": "failed", "assertionResults": [], "message": "no"},
        ]
    }
)
GO = """{"Time":"t","Action":"output","Package":"a","Test":"TestA","Output":"no\\n"}
{"Time":"t","Action":"fail","Package":"a","Test":"TestA"}
{"Time":"t","Action":"fail","Package":"a"}"""
PRINTED = """FAIL: test_a (m.T.test_a)\nTraceback\nKeyError: 1\nRan 3 tests in 0.1s
FAILED (failures=1, skipped=1)\n---- b stdout ----\npanicked:\nno
test result: FAILED. 1 passed; 1 failed; 0 ignored\nnot ok 1 - c\n  error: no\n# pass 1\n# fail 1"""
PROFILES = "SF:a.c\nDA:1,4\nm/a.go:3.1,4.2 1 0\na.py:3:1: error: no\na.ts(3,1): error TS1: no"


def damaged(text, rounds=ROUNDS):
    """The text with spans cut out, repeated, moved, or replaced by something out of place."""
    chance = random.Random(0)
    strays = ["", "\n", "9" * 5000, "null", "[]", "{}", '"', "é", "\0", " " * 300, "(", ")", ","]
    for _ in range(rounds):
        result = text
        for _ in range(chance.randint(1, 3)):
            start, other = (chance.randrange(len(text)) for _ in range(2))
            end = start + chance.choice([0, 1, 2, 8, 30])
            filling = chance.choice([*strays, result[start:end] * 3, text[other : other + 12]])
            result = result[:start] + filling + result[end:]
        yield result


@pytest.mark.parametrize(
    ("sample", "read", "failed"),
    [
        (JUNIT, lambda file: junit.read(file, junit.pytest_naming(file.parent)), 2),
        (JUNIT, lambda file: junit.read(file, junit.bun_naming), 2),
        (JEST, lambda file: jest.read(file, "/"), 2),
        (GO, lambda file: go.read(file.read_text().split("\n")), 1),
        (PRINTED, lambda file: printed.read(file.read_text().split("\n")), 3),
    ],
    ids=["pytest", "bun", "jest", "go", "printed"],
)
def test_a_damaged_report_is_read_or_refused(tmp_path, sample, read, failed):
    (tmp_path / "a.py").touch()
    (file := tmp_path / "report").write_text(sample)
    assert read(file).counts["failed"] == failed
    for text in damaged(sample):
        file.write_text(text)
        with suppress(Incomplete):
            if report := read(file):
                assert min(report.counts.values()) >= 0
                assert all(isinstance(c.name + c.message + c.trace, str) for c in report.cases)


def test_damaged_profiles_and_complaints_give_only_whole_lines():
    for text in damaged(PROFILES):
        for read in (profiles.lcov, profile, tools.errors):
            assert all(0 <= line < 10**9 for _, line, _ in read(text.split("\n")))


def test_a_complaint_may_name_a_folder_in_parentheses():
    lines = ["app/(shop)/page.tsx(3,5): error TS2322: no", "  Type f(1) is not a number"]
    assert list(tools.errors(lines)) == [("app/(shop)/page.tsx", 3, "TS2322: no")]


@pytest.mark.parametrize(("path", "sample"), [("a.py", AWKWARD_PYTHON), ("a.ts", AWKWARD_SCRIPT)])
def test_any_source_that_parses_takes_probes_and_faults(path, sample):
    sources = [s for text in damaged(sample) if (s := source.read(path, text.encode()))]
    assert len(sources) > 20
    for found in (found for found in sources if found.statements):
        numbered = dict(enumerate(found.statements, 1))
        assert found.with_probes(numbered, "log", 0).count(b"__forge__") > len(numbered)
        assert all(m.content != found.content for m in source.mutants(path, found.content))
