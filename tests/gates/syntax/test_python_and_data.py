import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.gates import syntax
from forge_hooks.gates.syntax import data, dialects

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
    "placeholder.yml": ("a: @b@\n c: 2\n", 2),
    "scope.yml": ("a: @shop/web\n", 1),
    "compose.yml": ("a: [${B}]\n", 1),
    "deep.yml": ("a: @\n" + "- " * 3000, 1),
    "comma.json": ('{"a": 1,}', 1),
    "rates.json": ("// rates.json\n{}", 1),
    "a.toml": ("a = 1\na = 2\n", 2),
}
SOUND = {
    "deploy.json": "[$PORT, ${port:-80}, $(Build.Id), #{Port}#, __PORT__, %(port)d]",
    "reader.py": "open('rates.json')\n",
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
    "newer.toml": 'a = {\n  b = 03:15, # why\n}\nc = "\\e"\n',
    "newer.yaml": "a: &b.c [::1]\n\t\nd: *b.c\n",
    "filtered.yml": "version: @project.version@\n",
    "filtered.json": '{"port": ${port}, "debug": @DEBUG@}',
    "camera.yml": "%YAML:1.0\nwidth: 640\n",
    "report.json": "[1\n<%\n if (more) { %>, 2<% }\n%>]",
    "shared/strict.json": '{"compilerOptions": {},} // why',
    "biome.json": '{"extends": ["@shop/lint/rules"]}',
    "lint/rules.json": '{"a": 1,}',
    "theme/layout/theme.liquid": "",
    "theme/templates/index.json": "/* by the editor */ {}",
    "bin/tool.py": "#!/usr/bin/env ruby\na ||= 1\n",
    "bom.toml": b"\xef\xbb\xbfa = 1\r\n",
}
DOUBTFUL = {
    "tests/fixtures/a.py": "def f(:\n",
    "tests/invalid.json": "{",
    "{{cookiecutter.name}}/a.py": "import {{cookiecutter.name}}\n",
    "testdata/deep.json": "[" * 200 + "]" * 200,
    "rows.json": '{"a": 1}\n{"a": 2}\n',
    "bundleconfig.json": "// for a tool that we do not know\n[]",
}


def found(repo):
    return {(f.path, f.severity, f.line) for f in syntax.check(repo.staged()).findings}


def test_only_what_no_reader_accepts_is_an_error(repo):
    repo.stage({path: text for path, (text, _) in BROKEN.items()} | SOUND | DOUBTFUL)
    findings = found(repo)
    errors = {(path, "error", line) for path, (_, line) in BROKEN.items()}
    assert {f for f in findings if f[1] == "error"} == errors
    assert {path for path, _, _ in findings - errors} == set(DOUBTFUL)


def test_a_fault_that_was_there_before_is_no_error(repo):
    repo.commit({"old.py": "print 'a'\n", "old.json": "{,\n", "good.py": "if x:\n    y\n"})
    repo.stage({"old.py": "print 'a'\nx = 1\n", "old.json": "{,,\n", "good.py": "if x:\n"})
    assert found(repo) == {("old.json", "warning", 1), ("good.py", "error", 1)}


def test_a_dialect_is_learnt_from_the_earlier_version_and_the_neighbours(repo):
    commented = "// why\n[1]"
    odd = "a: %b\n"
    repo.commit({"a.json": commented, "b.json": commented, "c.json": "[1]"})
    repo.commit({"mod/a.json": commented, "mod/b.json": "[]", "odd/a.yml": odd})
    repo.stage({
        "a.json": "// more\n" + commented, "b.json": "// why\n[1 2]", "c.json": commented,
        "mod/b.json": "[2,]", "odd/b.yml": odd + "c: 1\n", "odd/c.yml": "a: [1\n",
    })  # fmt: skip
    assert found(repo) == {
        ("b.json", "error", 2), ("c.json", "error", 1), ("odd/b.yml", "warning", 1),
        ("odd/c.yml", "error", 2),
    }  # fmt: skip


@pytest.mark.parametrize("stored", [b"\0GITCRYPT\0\xff(", b"U2FsdGVkX1+9/Qk3/7aa\n9x==\n"])
def test_ciphertext_is_passed_over_only_under_a_filter(repo, stored):
    repo.commit({".gitattributes": "private/* filter=crypt\n"})
    repo.stage({"private/a.py": stored, "private/plain.py": "def f(:\n", "b.py": stored})
    assert {path for path, _, _ in found(repo)} == {"private/plain.py", "b.py"}


def test_a_large_file_is_reported_as_not_parsed(repo):
    repo.stage({"large.py": "x = (\n" * 400_000})
    [finding] = syntax.check(repo.staged()).findings
    assert (finding.rule, finding.severity) == ("not-parsed", "warning")


@given(
    st.sampled_from(["a.json", "a.jsonc", "a.yaml", "a.toml"]),
    st.text("{}[]\"'\\/*#%:=,-&a1 \t\r\n", max_size=40),
)
def test_any_data_gives_a_line_or_nothing(path, text):
    error = data._error_in(path, dialects.in_standard_form(path, text))
    assert error is None or 1 <= error.line <= len(text.splitlines()) + 1
