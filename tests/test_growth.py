"""Work grows in line with the change. Calls are counted, so the machine's speed does not matter."""

import cProfile
import pstats

import pytest

from forge_hooks.gates import floor

CODE = "def {name}{i}(a):\n    return {value} {sign} {i}\n\n\n"
SCRIPT = "export function f{i}(a) {{\n  return missing{i}(a)\n}}\n"
TEST = "def test_{name}{i}():\n    assert big.f{i}(1) + {value} == {i}\n{more}\n\n"


def code(count, name="f", value="a", sign="+"):
    rows = (CODE.format(i=i, name=name, value=value.format(i=i), sign=sign) for i in range(count))
    return {"big.py": "".join(rows)}


def checks(count, name="f", value=0, more=""):
    rows = (TEST.format(i=i, name=name, value=value, more=more.format(i=i)) for i in range(count))
    return {"test_big.py": "import big\n" + "".join(rows)}


SECOND = "    assert big.f{i}(7) > {i}\n"
CHANGES = {
    "edited functions": lambda n: (code(n), code(n, sign="-")),
    "undefined names": lambda n: ({}, code(n, value="missing{i}(a)")),
    "undefined names in a script": lambda n: (
        {},
        {"a.ts": "".join(SCRIPT.format(i=i) for i in range(n))},
    ),
    "renamed functions": lambda n: (code(n) | checks(n), code(n, name="g")),
    "rewritten tests": lambda n: (code(n) | checks(n), code(n, sign="-") | checks(n, "other", 2)),
    "extended tests": lambda n: (code(n) | checks(n), code(n, sign="-") | checks(n, more=SECOND)),
    "removed assertions": lambda n: (
        code(n) | checks(n, more=SECOND),
        code(n, sign="-") | checks(n),
    ),
    "deleted tests": lambda n: (code(n) | checks(n), code(n, sign="-") | checks(n // 2)),
    "damaged source": lambda n: ({}, {"a.ts": "a = " + "f(<" * n * 5}),
}


@pytest.mark.parametrize("name", CHANGES)
def test_four_times_the_change_is_at_most_five_times_the_work(repo, name):
    calls = []
    for count in (4, 50, 200):  # the first run loads the modules
        before, after = CHANGES[name](count)
        repo.git("rm", "-rfq", "--ignore-unmatch", ".")
        repo.commit(before)
        profile = cProfile.Profile()
        verdict = profile.runcall(floor.judge, repo.stage(after).staged())
        assert not verdict.incomplete
        calls.append(pstats.Stats(profile).total_calls)
    assert calls[2] < 5 * calls[1]
