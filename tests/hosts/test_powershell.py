import pytest

from forge_hooks.hosts import guard
from forge_hooks.hosts.guard.powershell import as_sh

DENIED = r"""
git commit --no-verify -m 'x'
& "git.exe" commit `-n -m x
$env:SKIP = "forge-precommit"; git commit -m x
$env:husky=0; git commit -m x
$env:CLAUDECODE = $null
Remove-Item Env:\CLAUDECODE
Remove-Item -Force -Path .git\hooks\pre-commit
if (Test-Path .forge) { del .forge\waivers.json }
'{}' | Out-File .forge\waivers.json
echo x 2>&1 > .git\hooks\pre-commit
Set-Location .git\hooks; Rename-Item pre-commit off
"""
ALLOWED = r"""
git commit -m "Say why `"--no-verify`" is refused; rm .git\hooks\pre-commit"
Get-Content .git\hooks\pre-commit
Remove-Item -Recurse build # not .forge\local
$env:FORGE_ENFORCE = 1; forge verify 2>&1 | Select-Object -Last 5
"""


@pytest.mark.parametrize("script", DENIED.strip().splitlines())
def test_a_way_round_the_gates_is_denied(repo, script):
    assert guard.objection(as_sh(script), str(repo.path))


@pytest.mark.parametrize("script", ALLOWED.strip().splitlines())
def test_an_honest_command_is_let_through(repo, script):
    assert guard.objection(as_sh(script), str(repo.path)) is None


def test_init_adds_the_tool_to_an_older_matcher(repo):
    repo.forge("init")
    settings = ".claude/settings.json"
    repo.write({settings: repo.read(settings).replace("PowerShell|", "")})
    repo.forge("init")
    assert "Bash|PowerShell|" in repo.read(settings)
    command = {"command": "Remove-Item .git\\hooks\\pre-commit"}
    reply = repo.hook("PreToolUse", tool_name="PowerShell", tool_input=command)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
