import re
import textwrap

import pytest

from forge_hooks.gates import floor


@pytest.fixture
def symbols(repo):
    """Judge a change, or the staged one. A finding is `path:line severity rule symbol`."""

    def judge(change=None):
        change = change or repo.staged()
        verdict = floor.judge(change, ["symbols"])
        change.repo.close()
        assert not verdict.incomplete
        judge.findings = verdict.findings
        return [f"{f.path}:{f.line} {f.severity} {f.rule} {f.symbol}" for f in verdict.findings]

    return judge


@pytest.fixture
def install(repo):
    """Put files into the site-packages of an ignored `.venv`."""

    def write(files, version="3.11"):
        folder = f".venv/lib/python{version}/site-packages"
        marks = {".venv/pyvenv.cfg": f"version = {version}.0\n", ".venv/.gitignore": "*\n"}
        repo.write(marks | {f"{folder}/{name}": text for name, text in files.items()})

    return write


@pytest.fixture
def marked():
    """The findings that these files expect: `#! rule symbol` is an error, `#?` a warning."""

    def read(files):
        return sorted(
            f"{path}:{number} {'error' if mark == '!' else 'warning'} {finding}"
            for path, text in files.items()
            for number, line in enumerate(textwrap.dedent(text).lstrip("\n").split("\n"), 1)
            for mark, finding in re.findall(r"#([!?]) (.*)", line)
        )

    return read
