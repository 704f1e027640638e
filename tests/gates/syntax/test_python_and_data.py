import sys

from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.gates import syntax
from forge_hooks.gates.syntax import data

BROKEN = {
    "a.py": ("x = 1\ndef f(:\n", 2),
    "bracket.py": ("x = (\ny = 2\nz = 3\nw = 4\n", 1),
    "late.py": ("x = 1\nreturn x\n", 2),
    "newer_then_broken.py": ("type A = int\n\n\nx = = 1\n", 4),
    "python2.py": ("print 'a'\n", 1),
    "bytes.py": (b"x = '\xe9'\n", 1),
    "tests/test_errors.py": ("def f(:\n", 1),
    "package.json": ('{\n// why\n"a": 1}', 2),
    "tsconfig.app.json": ('{\n// why\n"a": 1\n"b": 2}', 4),
    ".claude/settings.json": ('{"a": 1,}', 1),
    "a.yaml": ("a: 1\n b: 2\n", 2),
    "play.yml": ('a: "{{ name }}"\n b: 2\n', 2),
    ".github/workflows/ci.yml": ("a: ${{ x }}\n b: 2\n", 2),
    "a.toml": ("a = 1\na = 2\n", 2),
}
SOUND = {
    "newer.py": 'type A[T = int] = T\nx = f"{"a"}", t"b"\ntry: pass\nexcept A, B: pass\n',
    "latin.py": b"# coding: latin-1\nx = '\xe9'\n",
    "bom.py": b"\xef\xbb\xbfx = '\\d'\r\nawait x\r\n",
    "tsconfig.json": '{\n// why\n"a": "http://b",}',
    ".vscode/settings.json": "// nothing yet\n",
    "wide.json": '{"a": 1}'.encode("utf-16"),
    "empty.json": "",
    **dict.fromkeys(("lfs.json", "lfs.py", "lfs.go"), "version https://git-lfs.github.com/spec/v1"),
    "chart/templates/a.yaml": "{{- if .Values.on }}\na: 1\n{{- end }}\n",
    "state.yml": "{% for a in b %}\n- a\n{% endfor %}\n",
    "tags.yaml": "a: !Ref b\n---\nc: !!python/name:d\n",
    "bom.toml": b"\xef\xbb\xbfa = 1\r\n",
}
DOUBTFUL = {
    "tests/fixtures/a.py": "def f(:\n",
    "tests/invalid.json": "{",
    "{{cookiecutter.name}}/a.py": "import {{cookiecutter.name}}\n",
    "testdata/deep.json": "[" * 200 + "]" * 200,
    "rows.json": '{"a": 1}\n{"a": 2}\n',
    "newer.toml": "a = {\n  b = 1, # why\n}\n",
}


def found(repo):
    return {(f.path, f.severity, f.line) for f in syntax.check(repo.staged()).findings}


def test_only_what_no_reader_accepts_is_an_error(repo):
    repo.stage({path: text for path, (text, _) in BROKEN.items()} | SOUND | DOUBTFUL)
    findings = found(repo)
    errors = {(path, "error", line) for path, (_, line) in BROKEN.items()}
    assert {f for f in findings if f[1] == "error"} == errors
    understood = {"newer.toml"} if sys.version_info >= (3, 15) else set()  # it reads TOML 1.1
    assert {path for path, _, _ in findings - errors} == set(DOUBTFUL) - understood


def test_a_fault_that_was_there_before_is_no_error(repo):
    repo.commit({"old.py": "print 'a'\n", "old.json": "{,\n", "good.py": "if x:\n    y\n"})
    repo.stage({"old.py": "print 'a'\nx = 1\n", "old.json": "{,,\n", "good.py": "if x:\n"})
    assert found(repo) == {("old.json", "warning", 1), ("good.py", "error", 1)}


def test_a_large_file_is_reported_as_not_parsed(repo):
    repo.stage({"large.py": "x = (\n" * 400_000})
    [finding] = syntax.check(repo.staged()).findings
    assert (finding.rule, finding.severity) == ("not-parsed", "warning")


@given(
    st.sampled_from(["a.json", "a.jsonc", "a.yaml", "a.toml"]),
    st.text("{}[]\"'\\/*#%:=,-&a1 \t\r\n", max_size=40),
)
def test_any_data_gives_a_line_or_nothing(path, text):
    faults = data.faults(path, text.encode(), is_sample=False)
    assert all(1 <= fault.line <= len(text.splitlines()) + 1 for fault in faults)
