import json

import pytest

from forge_hooks.cli import SUMMARIES, load
from forge_hooks.core.verdict import Finding, Verdict
from forge_hooks.report import FORMATS, emit
from tests.scratch import fake_token

HOSTILE = "a,b\n::error::x\x1b[2J.py"


def shown(capsys, style):
    text = f"100% \x1b[31m\n::set-env::{fake_token()}"
    finding = Finding("symbols", "rule", "error", text, path=HOSTILE, line=3, source=text, fix=text)
    assert emit(Verdict([finding], incomplete=[text]), style) == 1
    return capsys.readouterr().out


@pytest.mark.parametrize("style", FORMATS)
def test_repository_text_stays_text_and_secrets_stay_out(capsys, style):
    output = shown(capsys, style)
    assert fake_token()[-12:] not in output
    assert "\x1b" not in output
    assert not any(line.startswith(("::set-env", "::error::x")) for line in output.splitlines())


@pytest.mark.parametrize("style", FORMATS)
def test_a_secret_in_a_files_name_stays_out(capsys, style):
    finding = Finding("syntax", "rule", "error", "a fault", path=f"keys/{fake_token()}.py", line=1)
    emit(Verdict([finding]), style)
    output = capsys.readouterr().out
    assert "keys/" in output
    assert fake_token()[-12:] not in output


def test_json_has_the_contracts_keys(capsys):
    (finding,) = json.loads(shown(capsys, "json"))["findings"]
    assert " ".join(finding) == "id gate rule severity path line symbol message fix"
    assert finding["path"] == HOSTILE


def test_sarif_places_the_result(capsys):
    (run,) = json.loads(shown(capsys, "sarif"))["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"].startswith("a%2Cb%0A")
    assert place["region"] == {"startLine": 3}
    assert not run["invocations"][0]["executionSuccessful"]


def test_sarif_describes_its_rules_and_tells_like_findings_apart(capsys):
    twins = [Finding("secrets", "jwt", "error", "a token", path="a", line=n) for n in (1, 2)]
    emit(Verdict(twins), "sarif")
    (run,) = json.loads(capsys.readouterr().out)["runs"]
    (rule,) = run["tool"]["driver"]["rules"]
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert float(rule["properties"]["security-severity"]) >= 7
    assert len({r["partialFingerprints"]["primaryLocationLineHash"] for r in run["results"]}) == 2


def test_the_runner_obeys_no_line_of_the_report(capsys, monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    *_, stop, place, _, _, _, _, resume = shown(capsys, "github").splitlines()
    assert resume == f"::{stop.removeprefix('::stop-commands::')}::"
    assert ".py:3: error" in place


def test_an_annotation_escapes_its_properties(capsys):
    assert shown(capsys, "github").startswith("::error file=a%2Cb\\n%3A%3Aerror%3A%3Ax")


def test_text_shows_the_place_the_line_the_cause_and_the_repair(repo):
    repo.stage({"a.py": "def lookup_rates():\n    return lookup_rate()\n"})
    place, line, fix, *_ = repo.forge("symbols").stdout.splitlines()
    assert place.startswith("a.py:2: error: ")
    assert line == "  2 | return lookup_rate()"
    assert "lookup_rates" in fix


@pytest.mark.parametrize(
    "args",
    [["precomit"], ["precommit", "--bse", "x"], ["secrets", "missing.txt"], ["symbols", "/"]],
)
def test_bad_usage_is_one_line(repo, args):
    done = repo.forge(*args)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("name", SUMMARIES)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit):
        load(name).parse(f"forge {name}", SUMMARIES[name], ["--help"])
    assert capsys.readouterr().out.startswith(f"usage: forge {name}")
