"""Second opinions from other programs. They can add findings, and never take one away."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence

from forge_hooks.core.errors import BadInput
from forge_hooks.core.process import Child
from forge_hooks.core.text import clip, decode
from forge_hooks.gates.scan import files, semgrep
from forge_hooks.gates.scan.code import language_of
from forge_hooks.gates.scan.folder import ScanTarget
from forge_hooks.gates.scan.review import LONGEST_SOURCE, Review, ScannedText, Site
from forge_hooks.gates.scan.rules import CRITICAL, HIGH


def add_semgrep(reviews: Sequence[tuple[ScanTarget, Review]]) -> None:
    """Add semgrep's findings. Each script is named, so that no `.semgrepignore` can hide it."""
    scripts = {
        os.path.realpath(target.on_disk(path)): (path, review)
        for target, review in reviews
        for path in target.readable()
        if language_of(path, "")
    }
    for match in semgrep.run([semgrep.BUNDLED_RULES], list(scripts), ".", trust_comments=False):
        path, review = scripts[match.path]
        with open(match.path, "rb") as file:
            source = ScannedText(review, path, decode(file.read()))
        site = Site(source, match.line).but(symbol=match.rule)
        risk = CRITICAL if match.severity == "ERROR" else HIGH
        site.flag("semgrep", source.lines[match.line - 1].strip(), match.message, risk)


def add_external(command: str, target: ScanTarget, review: Review) -> None:
    """Run `command TARGET`. Status 1 means that it found something, and any other is a failure."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BadInput(f"--external is not a command line: {error}") from None
    if not words:
        raise BadInput("--external needs a command")
    child = Child([*words, os.path.abspath(target.on_disk(target.name))], ".", ok=(0, 1))
    said = " ".join(decode(child.output(semgrep.TIMEOUT)).split())
    if child.process.returncode:
        detail = clip(said, LONGEST_SOURCE) or f"{child.name} exited 1"
        files.flag_file(review, target.name, "external", detail)
