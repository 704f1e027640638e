"""What `forge init` says that it found, and that it turns no green job red."""

import pytest

from tests.scratch import need

CONFIG = ".pre-commit-config.yaml"
OLD_FAULT = {"legacy.py": "print(never_defined)\n"}


def test_it_names_the_agents_and_the_tests_and_wires_them(shop):
    shop.commit({".cursorrules": "Be brief.\n", ".gemini/settings.json": "// ours\n{}\n"})
    said = shop.forge("init").stdout
    assert "agents: Cursor, Gemini CLI" in said
    assert "-m pytest" in said
    assert "existing files: no findings" in said
    assert "edited .cursor/hooks.json" in said
    assert "Gemini CLI is not wired: .gemini/settings.json has comments" in said
    assert ".codex" not in said


@pytest.mark.parametrize("manager", ["pre-commit", "prek"])
def test_a_lint_job_stays_green_on_old_faults_and_sees_new_ones(repo, manager):
    repo.commit({**OLD_FAULT, CONFIG: "ci: {autofix_prs: false}\nrepos: []\n"})
    said = repo.forge("init", "--agent", "none").stdout
    assert "1 error and 0 warnings" in said
    assert "waive --all" in said
    assert "pre-commit.ci" in said
    repo.commit()
    assert repo.run(need(manager), "run", "--all-files").returncode == 0
    repo.write({"legacy.py": OLD_FAULT["legacy.py"] + "print(nor_this)\n"})
    lint = repo.run(need(manager), "run", "--all-files")
    assert "nor_this" in lint.stdout
    assert "never_defined" not in lint.stdout


def test_with_no_old_faults_whole_files_are_judged(repo):
    repo.commit({CONFIG: "repos: []\n"})
    repo.forge("init", "--agent", "none")
    assert "--changes-only" not in repo.read(CONFIG)
