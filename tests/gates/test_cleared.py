"""What a gate found clean is not judged again, until anything that the answer rests on changes."""

import pytest

from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository
from forge_hooks.gates.cleared import Clearances
from tests.scratch import rules

PACKAGES = ".venv/lib/python3.11/site-packages"
EDIT = {"app.py": "import extra\nimport rates\n\nprint(extra.levy, rates.vat)\n"}


@pytest.fixture
def judged(repo):
    """A repository in which Stop has just judged `EDIT`, which is now staged."""
    repo.write({".venv/pyvenv.cfg": "version = 3.11\n", f"{PACKAGES}/extra.py": "levy = 1\n"})
    repo.commit({".gitignore": ".venv\n", "rates.py": "vat = 1\n", "app.py": "import extra\n"})
    repo.hook("SessionStart")
    repo.write(EDIT).hook("Stop")
    return repo.stage()


def is_cleared(repo):
    return Clearances(Change.staged(Repository(str(repo.path)))).covers("symbols")


def test_the_commit_reuses_what_stop_found_even_after_a_line_of_prose(judged):
    assert is_cleared(judged)
    assert is_cleared(judged.stage({"README.md": "More.\n"}))


@pytest.mark.parametrize(
    "later",
    [
        {"rates.py": "tax = 1\n"},
        {"app.py": EDIT["app.py"] + "print(nope)\n"},
        {f"{PACKAGES}/extra.py": None, f"{PACKAGES}/extra/__init__.py": "other = 1\n"},
    ],
)
def test_a_later_change_is_judged(judged, later):
    assert rules(judged.stage(later).json("symbols"))


def test_another_head_is_judged(judged):
    judged.write({"rates.py": "tax = 1\n"}).git("commit", "-qm", "rename", "rates.py")
    assert rules(judged.json("symbols")) == ["missing-attribute"]


@pytest.mark.parametrize("event", ["Stop", "PostToolUse"])
def test_nothing_is_kept_that_rests_on_a_file_outside_the_change(repo, event):
    repo.commit({"app.py": "pass\n"})
    repo.write({"draft.py": "vat = 1\n"}).hook("SessionStart")
    repo.write({"app.py": "from draft import vat\n"})
    repo.hook(event, tool_name="Edit", tool_input={"file_path": "app.py"})
    repo.git("add", "app.py")
    assert not is_cleared(repo)
    assert rules(repo.json("symbols"))
