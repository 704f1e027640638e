import pytest

from forge_hooks.gates import floor
from tests.scratch import fake_token, rules

CONFIG, HOOKS, CLAUDE = ".forge/config.json", ".pre-commit-config.yaml", ".claude/settings.json"
LEAK = {"notes.txt": fake_token()}


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (CONFIG, "{}", '{"gates": {"symbols": "warn"}}', "loosened-setting"),
        (CONFIG, "{}", '{"test": "true"}', "loosened-setting"),
        (CONFIG, "{}", '{"paths": {"ignore": "src"}}', "loosened-setting"),
        (CONFIG, '{"coverageThreshold": 95}', None, "loosened-setting"),
        (
            CONFIG,
            '{"gates": {"symbols": "off"}}',
            '{"coverageThreshold": 90, "simple": true}',
            None,
        ),
        (CONFIG, '{"gates": {"uicheck": "on"}}', "{}", "loosened-setting"),
        (CONFIG, "{}", '{"gates": {"uicheck": "warn"}}', None),
        (".lefthook.yaml", "run: forge-hooks precommit\n", "run: true\n", "hook-removed"),
        (".husky/pre-merge-commit", "forge-hooks precommit\n", None, "hook-removed"),
        (CONFIG, "{}", '{"gate": {}}', "bad-setting"),
        (".gitleaksignore", "a:b:1\n", "a:b:1\nc:d:2\n", "allowlist-edited"),
        (".gitleaksignore", "a:b:1\nc:d:2\n", "a:b:1\n", None),
        (HOOKS, "- id: forge-precommit\n", "# - id: forge-precommit\n", "hook-removed"),
        (HOOKS, "- id: forge-precommit\n", "- id: forge-precommit\n- id: ruff\n", None),
        (CLAUDE, "{}", '{"disableAllHooks": true}', "hook-removed"),
    ],
)
def test_what_loosens_the_gates(repo, path, old, new, rule):
    repo.commit({path: old})
    verdict = floor.judge(repo.stage({path: new}).staged(), ["settings"])
    assert [finding.rule for finding in verdict.findings] == ([rule] if rule else [])


def test_an_agents_own_setting_does_not_apply_but_a_persons_does(repo):
    repo.stage(LEAK | {CONFIG: '{"gates": {"secrets": "off"}}'})
    assert len(rules(repo.json("precommit", agent=True))) == 2
    assert repo.forge("config", "gates.secrets", "warn", agent=True).returncode == 2
    repo.forge("config", "gates.secrets", "warn")
    repo.forge("config", "eco", "true", agent=True)
    report = repo.stage().json("precommit", agent=True)
    assert (report["status"], len(rules(report, "warning"))) == ("PASS", 1)


def test_ignored_paths_are_still_searched_for_secrets(repo):
    repo.commit({CONFIG: '{"paths": {"ignore": ["gen/"]}}'})
    report = repo.stage({"gen/a.py": f"missing('{fake_token()}')\n"}).json("precommit")
    assert [finding["gate"] for finding in report["findings"]] == ["secrets"]


@pytest.mark.parametrize("agent", [False, True])
@pytest.mark.parametrize("path", [CONFIG, ".forge/waivers.json"])
def test_a_damaged_file_can_be_mended(repo, path, agent):
    repo.commit({path: '{"a": '})
    report = repo.stage(LEAK | {path: "{}"}).json("precommit", agent=agent)
    assert [finding["gate"] for finding in report["findings"]] == ["secrets"]


@pytest.mark.parametrize("path", [CONFIG, ".forge/waivers.json"])
def test_damaging_a_file_does_not_get_an_agent_past_the_stop(repo, path):
    reason = repo.write(LEAK | {path: "[1]"}).hook("Stop")["reason"]
    assert "notes.txt" in reason
    assert f"{path}:1: expected a JSON object" in reason


@pytest.mark.parametrize("adds_its_own", [False, True])
def test_an_agent_may_merge_the_waivers_of_two_branches(repo, adds_its_own):
    repo.commit({"README.md": "x"})
    for branch in "ab":
        repo.git("checkout", "-qb", branch, "main")
        repo.commit({f"{branch}.txt": fake_token()})
        repo.forge("waive", "--all", "--reason", "a sample")
        repo.commit()
    repo.hook("SessionStart")
    repo.git("merge", "--no-commit", "a")
    if adds_its_own:
        waivers = repo.read(".forge/waivers.json").replace("{", '{\n"0badc0de": {},', 1)
        repo.stage({".forge/waivers.json": waivers})
    assert ("new-waiver" in rules(repo.json("precommit", agent=True))) == adds_its_own
    repo.commit()
    assert bool(repo.hook("Stop")) == adds_its_own
