import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.gates import syntax
from forge_hooks.languages import language_of

BROKEN = [
    ("a.js", "function f() {\n  if (x) {\n  return 1\n}\n", 1),
    ("a.js", "const a = 1\nconst b = ;\n", 2),
    ("a.js", "const a = /[(]/\ncall(a, `${a}`\nnext()\n", 2),
    ("a.ts", "let a: string = 'open\nlet b = 2\n", 1),
    ("a.ts", "const a = `never ${ends}\n", 1),
    ("a.tsx", "const A = () => <p>It's :) fine</p>\n}\n", 2),
    ("a.ts", "```ts\nconst a = 1\n```\n", 1),
    ("a.js", "const a = {\n  b: 1 // one\n  c: 2,\n}\n", 2),
    ("a.go", "package a\nfunc f( {\n}\n", 2),
    ("a.go", "package a\nfunc f() {\n\tx :=\n}\n", 3),
    ("a.rs", "fn f<'a>(x: &'a str) {\n    let c = '{';\n", 1),
    ("a.rs", "fn f() {\n    let a = 1\n    let b = 2;\n}\n", 2),
    ("A.java", "class A {\n  void f() {\n    int a = 1\n    g();\n  }\n}\n", 3),
    ("A.java", "class A {\n  /* open\n}\n", 2),
]
NEVER_BLOCKED = [
    ("a.js", "// @flow\nfunction f(a: ?string): {| b: 1 |} {}\n"),
    ("a.js", "function f(a: string) { return /[{]/.test(`${a}}`) }\n"),
    ("a.js", "const name = <%= name %>;\n<% if (x) { %>\n"),
    ("a.jsx", "f(<A b={[<i class='a'>it's (</i>]} />, z ^^ 1)\n"),
    ("a.js", "const a = x |> f(%)\n"),
    ("a.ts", "export type * from './b'\ninterface A<in out T> { a: '(' }\n"),
    ("a.ts", '<?xml version="1.0"?>\n<TS>:)</TS>'),
    ("a.go", "package {{ .Name }}\n{{ if .X }}func f() {{{ end }}\n"),
    ("a.go", "package a\nvar p = new(1 + 2)\nfunc (s S) Map[T any](r rune) { _ = '(' }\n"),
    ("a.rs", 'unsafe extern "C" { pub safe fn f(); }\nconst A: &str = r#"("#; become! ~ x;\n'),
    ("A.java", 'import module java.base;\nclass A { String s = """\n  ( " \n"""; }\n'),
]


@pytest.mark.parametrize(("path", "source", "line"), BROKEN)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_what_no_version_accepts_is_certain(path, source, line, ending):
    faults = faults_in(path, source.replace("\n", ending).encode("utf-8-sig"))
    assert [(fault.certain, fault.line) for fault in faults] == [(True, line)]


@pytest.mark.parametrize(("path", "source"), NEVER_BLOCKED)
def test_newer_syntax_dialects_and_templates_are_not(path, source):
    assert not any(fault.certain for fault in faults_in(path, source.encode()))


@given(
    st.sampled_from(["a.js", "a.tsx", "a.go", "a.rs", "A.java"]), st.text("(){}[]`'\"/*$\\a=;\n")
)
def test_any_text_gives_lines_inside_the_file(path, source):
    assert all(1 <= f.line <= source.count("\n") + 1 for f in faults_in(path, source.encode()))


def test_only_a_fault_that_the_change_brings_blocks(repo):
    newer = "const piped = a |> b\n"
    repo.commit({"old.js": "f(\n", "newer.ts": newer, "broken.ts": newer, "fine.js": "f()\n"})
    repo.stage(
        {
            "old.js": "f(\n// a note\n",
            "newer.ts": newer + "const a = 1\n",
            "broken.ts": newer + "function f() {\n",
            "fine.js": "f()\nlet let let\n",
        }
    )
    found = {finding.path: finding.severity for finding in syntax.check(repo.staged()).findings}
    assert found == {"broken.ts": "error", "fine.js": "warning"}


def faults_in(path, content):
    return language_of(path).syntax.faults(path, content)
