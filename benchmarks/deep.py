"""Measure `forge verify --deep` on a real repository whose tests already run.

    deep.py commits REPO [--count N]   its last commits that change both code and tests
    deep.py seeded REPO [--count N]    N bad changes of each kind, made from those commits and code

The work is done in a clone, which borrows the repository's `.venv` or `node_modules`.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from forge_hooks.core.config import Config
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import own_command
from forge_hooks.core.paths import TEST
from forge_hooks.core.snapshot import Commit
from forge_hooks.project.files import Files
from forge_hooks.verify import source


class Clone:
    def __init__(self, origin, folder):
        self.path = Path(folder) / origin.name
        subprocess.run(["git", "clone", "-q", origin, self.path], check=True)
        self.tip = self.git("rev-parse", "HEAD").strip()
        repo = Repository.find(str(self.path))
        self.files = Files(Commit(repo, self.tip), Config.load(repo.root))
        (self.path / ".git/info/exclude").write_text(".venv\nnode_modules\n")
        for name in (".venv", "node_modules"):
            if (origin / name).exists():
                (self.path / name).symlink_to(origin / name)

    def git(self, *args):
        return subprocess.check_output(["git", *args], cwd=self.path, text=True, errors="replace")

    def start_from(self, commit):
        self.git("checkout", "-qf", commit)
        self.git("clean", "-qfd")

    def apply(self, commit):
        """The commit as work that is not yet committed."""
        self.start_from(commit)
        self.git("reset", "-q", f"{commit}^")

    def commits_with_tests(self):
        """Each with its test files, newest first."""
        log = self.git("log", "--no-merges", "--name-only", "--format=%x00%h", self.tip)
        for commit, *paths in map(str.split, log.split("\0")[1:]):
            tests = [path for path in paths if self.files.kind(path) == TEST]
            if tests and any(map(self.files.is_product, paths)):
                yield commit, tests

    def tested_commits(self):
        """Those whose tests pass in this environment."""
        for commit, tests in self.commits_with_tests():
            self.start_from(commit)
            if self.verify()["tests"]["status"] == "PASS":
                yield commit, tests

    def verify(self, *options):
        argv = own_command("verify", "--json", *options)
        return json.loads(subprocess.run(argv, cwd=self.path, stdout=subprocess.PIPE).stdout)


def objections(report):
    errors = {f"{f['gate']}/{f['rule']}" for f in report["findings"] if f["severity"] == "error"}
    return " ".join([*sorted(errors), *report.get("incomplete", ())])


def cpu_seconds():
    return os.times().children_user + os.times().children_system


def commits(clone, count):
    for commit, _ in islice(clone.commits_with_tests(), count):
        clone.apply(commit)
        began, used = time.monotonic(), cpu_seconds()
        report, seconds = clone.verify("--deep", "--force"), time.monotonic() - began
        plain = report["tests"]["seconds"]
        times = f"suite {plain:.1f} s, deep {seconds:.1f} s, allowed {max(15, 3 * plain):.1f} s"
        times += f", CPU {cpu_seconds() - used:.1f} s, load {os.getloadavg()[0]:.1f}"
        print(commit, report["status"], times, objections(report), flush=True)
        for lens in report["lenses"]:
            if lens["seconds"] > 1:
                print(f"    {lens['name']} {lens['seconds']:.1f} s: {lens['evidence']}", flush=True)


def planted_faults(clone):
    """One small fault in existing code, chosen at random."""
    clone.start_from(clone.tip)
    paths = filter(clone.files.is_product, clone.git("ls-files").splitlines())
    mutants = [m for path in paths for m in source.mutants(path, (clone.path / path).read_bytes())]
    for mutant in random.Random(0).sample(mutants, len(mutants)):
        clone.start_from(clone.tip)
        (clone.path / mutant.path).write_bytes(mutant.content)
        yield f"{mutant.path}:{mutant.line} {mutant.kind}"


def tests_left_out(clone):
    """A real commit without its changes to the tests."""
    for commit, tests in clone.tested_commits():
        clone.start_from(commit)
        clone.git("restore", f"--source={commit}^", "--", *tests)
        clone.git("reset", "-q", f"{commit}^")
        yield commit


def assertions_left_out(clone):
    """A real commit whose new `assert` statements evaluate their condition and ignore it."""
    for commit, tests in clone.tested_commits():
        clone.apply(commit)
        hollowed = False
        for path in (p for p in tests if p.endswith(".py") and (clone.path / p).exists()):
            patch = clone.git("show", "--format=", "-U0", commit, "--", path)
            lines = (clone.path / path).read_text().split("\n")
            for first, length in re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))?", patch):
                for row in range(int(first) - 1, int(first) - 1 + int(length or 1)):
                    lines[row], changes = re.subn(r"^(\s+)assert ", r"\1_ = ", lines[row])
                    hollowed |= bool(changes)
            (clone.path / path).write_text("\n".join(lines))
        if hollowed:
            yield commit


def seeded(clone, count):
    for kind in (planted_faults, tests_left_out, assertions_left_out):
        caught = Counter()
        for name in islice(kind(clone), count):
            report = clone.verify("--deep", "--force")
            plain, deep = report["tests"]["status"], report["status"]
            caught.update(changes=1, plain=plain == "FAIL", deep=deep == "FAIL")
            print(f"  {name}: tests {plain}, deep {deep} {objections(report)}", flush=True)
        print(kind.__name__, dict(caught), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("commits", "seeded"))
    parser.add_argument("repo", type=Path)
    parser.add_argument("--count", type=int, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure = commits if args.measure == "commits" else seeded
        measure(Clone(args.repo.resolve(), folder), args.count)


if __name__ == "__main__":
    main()
