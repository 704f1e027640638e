"""Text that is not UTF-8 is never stored garbled."""

LATIN1 = "# Quick log\n\n## Jos\u00e9\n".encode("latin-1")


def test_a_merge_keeps_a_log_that_it_cannot_read(tasks):
    log = ".forge/branch/work/quick/LOG.md"
    tasks.repo.write({log: LATIN1})
    done = tasks.repo.forge("task", "merge", "work")
    assert done.returncode == 2 and f"{log} is not UTF-8" in done.stderr
    assert (tasks.repo.path / log).read_bytes() == LATIN1


def test_a_file_with_a_replacement_character_of_its_own_is_still_checked(tasks):
    log = ".forge/quick/LOG.md"
    own = "\N{REPLACEMENT CHARACTER}\n".encode()
    tasks.repo.write({log: LATIN1 + own})
    assert tasks.repo.forge("task", "quick", "more").returncode == 2
    tasks.repo.write({log: own})
    assert tasks.repo.forge("task", "quick", "more").returncode == 0


def test_a_plan_in_another_encoding_is_refused(tasks):
    tasks.repo.write({"plan.md": LATIN1})
    done = tasks.repo.forge("task", "ask", "--file", "plan.md")
    assert done.returncode == 2 and "plan.md is not UTF-8" in done.stderr
