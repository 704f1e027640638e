"""The user's own lens: a shell command, judged by its exit status."""

from __future__ import annotations

import os

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import ERROR, Finding, Verdict
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.subject import LensInput
from forge_hooks.verify.shell import run_shell


def run(name: str, command: str, subject: LensInput) -> LensResult:
    with subject.copy() as copy:
        with open(listing := copy.beside("changed"), "wb") as file:
            file.writelines(os.fsencode(f.path) + b"\n" for f in subject.files if f.is_regular)
        done = run_shell(copy, command, subject.config["deepBudget"], {"FORGE_CHANGED": listing})
    said = done.output.replace(f"{copy.root}/", "").splitlines() or [f"exit status {done.status}"]
    evidence = clip(said[-1], 100)
    if not done.could_run:
        raise Incomplete(f"`{command}` could not run: {evidence}")
    if done.status == 0:
        return LensResult(evidence)
    message = f"`{command}` failed: {clip(' | '.join(said[-5:]), 500)}"
    return LensResult(evidence, Verdict([Finding(name, "lens-failed", ERROR, message)]))
