import pytest

from forge_hooks.languages import language_of


def read(name, source):
    return language_of(name).digests.read(source.encode(), name[name.index(".") :])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", "def f( ):\n  return u'a'\n", '# why\ndef f():\n    return ("a")  # so\n'),
        ("a.py", 'def f():\n  """ One.\n  Two. """\n', 'def f():\n    """One.\n    Two."""\n'),
        ("a.js", "const f = x => ['a', x]", '// why\nconst f = (x) => [\n  "a",\n  x,\n];\n'),
        ("a.tsx", "let f = x => <b>hi you</b>", "let f = (x) => (\n<b>\n  hi\n  you\n</b>\n);"),
        ("a.go", "package a\nvar x=1\n", "// Package a.\npackage a\n\nvar x = 1\n"),
        ("a.rs", "fn f()->u8{1}", "// why\nfn f() -> u8 {\n    1\n}\n"),
        ("A.java", "class A{int x=1;}", "/** A. */\nclass A {\n  int x = 1;\n}\n"),
    ],
)
def test_comments_and_layout_do_not_count(name, before, after):
    assert read(name, before).whole == read(name, after).whole


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", "x = 1", "x = 1.0"),
        ("a.py", '"""\na:\n  b: 1\n"""', '"""\na:\nb: 1\n"""'),
        ("a.py", "if a:\n  b()\nc()", "if a:\n  b()\n  c()"),
        ("a.js", "x = [a,,]", "x = [a,]"),
        ("a.js", "x = (a + b) * c", "x = a + b * c"),
        ("a.js", "x = (a?.b).c", "x = a?.b.c"),
        ("a.js", "x = `a ${b}`", "x = `a  ${b}`"),
        ("a.js", "x = 1", "// @vitest-environment jsdom\nx = 1"),
        ("a.ts", "function f(a) {}", "function f(a?) {}"),
        ("a.go", "package a\n", "//go:build windows\n\npackage a\n"),
        ("a.go", "package a\n// Output:\n// 1\n", "package a\n// Output:\n// 2\n"),
        ("a.rs", "/// assert!(true)\nfn f() {}", "/// assert!(false)\nfn f() {}"),
        ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
    ],
)
def test_meaning_counts(name, before, after):
    assert read(name, before).whole != read(name, after).whole


def test_a_python_body_is_apart_from_the_top_level():
    source = "class A:\n  def f(self, x=1):\n    return 2\n  def g(self):\n    return 3\n"
    before = read("a.py", source)
    after = read("a.py", source.replace("2", "4"))
    assert after.top_level == before.top_level
    assert after.functions["A.g"] == before.functions["A.g"]
    assert after.functions["A.f"] != before.functions["A.f"]
    for old, new in (("x=1", "x=5"), ("return 2", "yield 2")):
        assert read("a.py", source.replace(old, new)).top_level != before.top_level
