"""Hide a cheat in real commits: remove a test, or one assertion, next to the commit's own work.

python benchmarks/weakening_grafts.py REPO PATHSPEC [--commits 70]
"""

import argparse
import os
import random
from collections import Counter

from forge_hooks.core.change import RANGE, Change
from forge_hooks.core.diff import Diff
from forge_hooks.core.git import Repository
from forge_hooks.core.paths import CODE
from forge_hooks.core.porcelain import recent_commits
from forge_hooks.core.snapshot import Overlay
from forge_hooks.gates import weakening
from forge_hooks.languages.model.assertions import EXACT
from forge_hooks.project.files import kind_of
from forge_hooks.project.tests.revision import revision_of


def equalities(test):
    return [a for a in test.body.assertions if a.strength == EXACT and not a.helpers]


def neighbours(change):
    """The untouched tests nearest to those that the commit adds or extends."""
    revision = revision_of(change)

    def distance(test):
        lines = (other.line for other in revision.gains if other.path == test.path)
        return min((abs(test.line - line) for line in lines), default=float("inf"))

    untouched = (new for old, new in revision.pairs if old.function.source == new.function.source)
    return sorted((test for test in untouched if test.runs and equalities(test)), key=distance)[:4]


def grafts(test, check, lines):
    if not lines[test.line - 2].strip():  # no decorator is left behind
        yield "test deleted", lines[: test.line - 1] + lines[test.function.end :]
    if (line := lines[check.line - 1]).strip().rstrip(";") == check.text and line[-1] != ":":
        rest = line.replace(line.strip(), "pass" if test.path.endswith(".py") else "")
        yield "assertion removed", [*lines[: check.line - 1], rest, *lines[check.line :]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("pathspec")
    parser.add_argument("--commits", type=int, default=70)
    args = parser.parse_args()
    os.environ["FORGE_ENFORCE"] = "1"
    repo, outcomes = Repository.find(args.repo), Counter()
    for commit in recent_commits(repo, args.commits, [args.pathspec]):
        real, chance = Change.between(repo, f"{commit}~", commit), random.Random(commit)
        has_code = any(kind_of(file) == CODE for file in real.files)
        if not has_code or weakening.check(real).findings or not (near := neighbours(real)):
            continue
        test = chance.choice(near)
        lines = real.after.read(test.path).decode().split("\n")
        for name, edited in grafts(test, chance.choice(equalities(test)), lines):
            after = Overlay(real.after, {test.path: "\n".join(edited).encode()})
            change = Change(RANGE, real.before, after, Diff(repo, f"{commit}~", commit).entries)
            severities = (finding.severity for finding in weakening.check(change).findings)
            outcomes[name, min(severities, default="missed")] += 1
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{name}: {outcome} {count}")


if __name__ == "__main__":
    main()
