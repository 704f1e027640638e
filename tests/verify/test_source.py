"""Probes and faults keep a file valid, and only what a change really alters is examined."""

import ast
import textwrap

import pytest

from forge_hooks.core.change import Change
from forge_hooks.runners.go.run import profile
from forge_hooks.verify import source
from forge_hooks.verify.deep import profiles
from forge_hooks.verify.deep.changed import altered
from tests.scratch import PROJECT, need

AWKWARD_PYTHON = '''
    """Docs."""
    from __future__ import annotations
    class A:
        x: int
        y = 1; z = 2
        async def f(self, a):
            """Docs."""
            if(a):return-1
            elif b := not a: yield_ = [c for c in a if c not in b]
            with (open(a) as f, a): del f
            async for i in *a, 1: continue
            match a, b:
                case (1, _): raise ValueError from None
            while a: a -= 1 if a else 2
            return"é"if a else lambda: a
'''
AWKWARD_SCRIPT = """#!/usr/bin/env node
'use strict'
const f = (a) => (b) => ({ a, b })
function g(a) {
  if (a) return 1
  else if (a > 2) a++; else throw a
  outer: for (let i = 0; i < 2; i++) for (const j of [i]) continue outer
  do a--; while (a > 0)
  switch (a) { case 1: a = f(a); break; default: return }
}
console.log(JSON.stringify(f(g(1))(2)))"""


def probed(path, content, log):
    found = source.read(path, content)
    return found.with_probes(dict(enumerate(found.statements, 1)), str(log), 0)


@pytest.mark.parametrize(
    "content",
    [
        textwrap.dedent(AWKWARD_PYTHON).encode(),
        b"\xef\xbb\xbf" + textwrap.dedent(AWKWARD_PYTHON).replace("\n", "\r\n").encode(),
        (PROJECT / "forge_hooks/core/waivers.py").read_bytes(),
    ],
    ids=["awkward", "windows", "real"],
)
def test_python_stays_valid(content):
    compile(probed("a.py", content, "log"), "a.py", "exec")
    trees = [ast.dump(ast.parse(mutant.content)) for mutant in source.mutants("a.py", content)]
    assert len(trees) > 10
    assert ast.dump(ast.parse(content)) not in trees


def test_javascript_stays_valid_and_does_the_same(repo):
    content = AWKWARD_SCRIPT.encode()
    repo.write({"a.js": probed("a.js", content, "log")})
    assert repo.run(need("node"), "a.js").stdout == '{"a":1,"b":2}\n'
    mutants = list(source.mutants("a.js", content))
    assert len(mutants) > 10
    assert all(source.read("a.js", mutant.content) for mutant in mutants)


BEFORE = "def f(a):\n    b = g(a, 'x y')\n    return b\n"
EDITS = [
    (
        'def f(a: int) -> int:\n    b: int = g(\n        a,\n        "x y",\n    )\n    return b\n',
        [],
    ),
    ("def h(a):\n    '''Docs.'''\n    b = g(a, 'x y')  # why\n    return b\n", []),
    ("def f(a):\n    b = g(a, 'x y')\n    return b + 1\n", [3]),
    ("def f(a):\n    if a:\n        b = g(a, 'x y')\n    return b\n", [2, 3]),
    (BEFORE + "if sys.platform == 'win32':\n    f(1)\n", []),
    (BEFORE + "f(1)  # pragma: no cover\nf(2)\n", [5]),
]


def test_only_real_alterations_are_examined(repo):
    repo.commit({"a.py": BEFORE})
    for after, lines in EDITS:
        change = Change.worktree(repo.write({"a.py": after}).open())
        assert [a.statement.line for a in altered(change.files)["a.py"]] == lines, after


def test_an_agent_cannot_excuse_its_own_code(repo):
    code = {"a.py": "f(1)  # pragma: no cover\n", "a.js": "/* c8 ignore next */\nf(1)\n"}
    files = Change.worktree(repo.write(code).open()).files
    assert not any(altered(files).values())
    assert all(altered(files, strict=True).values())


def test_remarks_take_no_faults():
    code = b"def f(a):\n    log.info('%s', a + 1)\n    warnings.warn(a, stacklevel=2)\n"
    assert list(source.mutants("a.py", code)) == []


def test_other_tools_profiles():
    assert list(profiles.lcov(["SF:a.c", "DA:1,4,x", "DA:2,0"])) == [
        ("a.c", 1, True),
        ("a.c", 2, False),
    ]
    rows = ["mode: set", "m/a.go:3.1,4.2 1 0", "m/a.go:6.1,6.2 0 0"]
    assert list(profile(rows)) == [("m/a.go", 3, False), ("m/a.go", 4, False)]
