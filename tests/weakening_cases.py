"""Judging an edit to some files, for the tables of the weakening tests."""

import textwrap

from forge_hooks.core.change import Change
from forge_hooks.gates import weakening
from forge_hooks.gates.weakening.downgrades import UNEXPLAINED


def dedent(text):
    return textwrap.dedent(text).lstrip("\n")


def changed(repo, before, after):
    """The work-tree change from `before` to `after`, which lists only what differs."""
    repo.commit(before)
    repo.write(after)
    return Change.worktree(repo.open())


def rules(repo, before, after):
    verdict = weakening.check(changed(repo, before, after))
    return " ".join(sorted({finding.rule for finding in verdict.findings}))


def swapped(text, old, new):
    text = dedent(text)
    assert old in text
    return text.replace(old, new, 1)


def outcomes(findings):
    """Each rule with its severity. A warning that an agent must answer for is "unexplained"."""
    return " ".join(
        f"{'unexplained' if f.message.endswith(UNEXPLAINED) else f.severity} {f.rule}"
        for f in findings
    )
