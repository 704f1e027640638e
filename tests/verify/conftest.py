"""A small Python project with a real pytest suite."""

import sys

import pytest

from forge_hooks import verify
from forge_hooks.report.json import document

SHOP = {
    ".gitignore": "__pycache__/\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": """
        def total(items):
            return sum(items)


        def discount(amount, percent):
            return amount * (100 - percent) // 100
    """,
    "tests/test_shop.py": """
        from shop import discount, total


        def test_total():
            assert total([1, 2]) == 3


        def test_discount():
            assert discount(200, 10) == 180
    """,
}


@pytest.fixture(autouse=True)
def quick_runs(home, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    for name in ("PYTEST_CURRENT_TEST", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(repo):
    """`repo`, which can also edit a file and verify in this process."""

    def swap(path, old, new):
        assert old in repo.read(path)
        repo.write({path: repo.read(path).replace(old, new)})

    repo.swap = swap
    repo.verify = lambda change=None, **how: document(verify.run(repo.open(), change, **how))
    return repo


@pytest.fixture
def shop(project):
    project.commit(SHOP)
    return project
