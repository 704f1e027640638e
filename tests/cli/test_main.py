import os

import pytest

from tests.scratch import FORGE


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_report_that_cannot_be_printed_is_incomplete(repo, unbuffered):
    script = '"$0" precommit --json >/dev/full'
    done = repo.run("sh", "-c", script, FORGE, env={"PYTHONUNBUFFERED": unbuffered})
    assert done.returncode == 3
    assert done.stderr == "forge: INCOMPLETE: cannot print the report: No space left on device\n"


def test_help_takes_a_command(repo):
    assert repo.forge("help", "handoff").stdout.startswith("usage: forge handoff")


def test_an_empty_base_is_named(shop):
    done = shop.forge("precommit", "--base", "")
    assert (done.returncode, "the base is empty" in done.stderr) == (2, True)


def test_a_repository_that_git_will_not_open_is_named(shop):
    done = shop.forge("precommit", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert (done.returncode, "dubious ownership" in done.stdout) == (3, True)


@pytest.mark.parametrize(
    "command", ["report", "report --format markdown", "impact a.py --format mermaid"]
)
def test_a_command_that_cannot_finish_says_so_in_any_format(repo, command):
    repo.commit({"a.py": "x = 1\n"})
    (repo.path / ".git/index").write_text("damaged")
    done = repo.forge(*command.split())
    assert done.returncode == 3
    assert done.stdout.startswith("INCOMPLETE: git failed")


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-"])
def test_a_closed_stream_changes_no_verdict(repo, closed):
    done = repo.run("sh", "-c", f"forge secrets --pushed --json {closed}")
    assert (done.returncode, done.stderr) == (0, "")
