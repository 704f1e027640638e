"""Prose needs no evidence, unless a test reads it."""

import pytest

from tests.scratch import rules

FILES = {
    ".gitignore": "__pycache__\n",
    "README.md": "Adds.\n",
    "NOTES.md": "Later.\n",
    "app.py": 'def add():\n    """Adds."""\n',
    "other.py": 'def sub():\n    """Subtracts."""\n',
    "test_app.py": "import app\ndef test_docs():\n"
    "    assert app.add.__doc__ in open('README.md').read()\n",
}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("README.md", ["no-evidence"]),
        ("app.py", ["no-evidence"]),
        ("NOTES.md", []),
        ("other.py", []),
    ],
)
def test_only_prose_that_a_test_reads_needs_evidence(repo, path, expected):
    repo.commit(FILES)
    assert repo.json("verify")["status"] == "PASS"
    repo.stage({path: FILES[path].replace(".", "!")})
    assert rules(repo.json("completion", agent=True)) == expected
