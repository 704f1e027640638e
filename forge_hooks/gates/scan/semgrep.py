"""The one place that runs semgrep: on local rules, with nothing sent or fetched."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.git import foreign_environment
from forge_hooks.core.process import Child
from forge_hooks.core.verdict import Severity

BUNDLED_RULES = os.path.join(os.path.dirname(__file__), "semgrep.yaml")
TIMEOUT = 300.0
OPTIONS = (
    "--json", "--quiet", "--metrics=off", "--disable-version-check", "--no-git-ignore",
    "--no-rewrite-rule-ids", "--max-target-bytes=0",
)  # fmt: skip


@dataclass(frozen=True)
class SemgrepResult:
    rule: str
    path: str  # as it was given
    line: int
    end_line: int
    message: str
    severity: Severity  # semgrep's own: ERROR, WARNING or INFO
    metadata: dict[str, object] = field(default_factory=dict)


def run(
    rules: Sequence[str],
    paths: Sequence[str],
    cwd: str,
    *,
    trust_comments: bool = True,
    timeout: float = TIMEOUT,
) -> list[SemgrepResult]:
    """Match files against rule files or folders, both relative to `cwd`.

    Without `trust_comments`, a `nosemgrep` comment excuses nothing. Raises `Incomplete` when
    semgrep is absent or fails, or when a rule is no local file: a registry name would be fetched.
    """
    program = shutil.which("semgrep")
    if not program:
        raise Incomplete("semgrep is not installed; `pipx install semgrep` adds it")
    configs = [os.path.abspath(os.path.join(cwd, rule)) for rule in rules]
    missing = [config for config in configs if not os.path.exists(config)]
    if missing:
        raise Incomplete(f"semgrep's rules were not found: {missing[0]}")
    if not paths:
        return []
    argv = [program, "scan", *OPTIONS, *(f"--config={config}" for config in configs)]
    argv += [] if trust_comments else ["--disable-nosem"]
    with tempfile.TemporaryDirectory(prefix="forge-semgrep-") as scratch:
        env = {k: v for k, v in foreign_environment().items() if not k.startswith("SEMGREP_")}
        env["SEMGREP_SETTINGS_FILE"] = os.path.join(scratch, "settings.yml")
        env["SEMGREP_LOG_FILE"] = os.path.join(scratch, "log")
        output = Child([*argv, "--", *paths], cwd, env=env, ok=range(15)).output(timeout)
    return _matches(output)


def _matches(output: bytes) -> list[SemgrepResult]:
    try:
        report = json.loads(output)
    except ValueError:
        raise Incomplete("semgrep gave no report") from None
    for error in report["errors"]:
        if error["level"] == "error" or error["type"] in ("Timeout", "Out of memory"):
            cause = error.get("message") or error.get("long_msg") or str(error["type"])
            raise Incomplete(f"semgrep failed: {cause.strip().splitlines()[0]}")
    return [
        SemgrepResult(
            found["check_id"], found["path"], found["start"]["line"], found["end"]["line"],
            found["extra"]["message"].strip(), found["extra"]["severity"],
            found["extra"]["metadata"],
        )
        for found in report["results"]
    ]  # fmt: skip
