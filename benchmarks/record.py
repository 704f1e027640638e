"""Record the floor's JSON for some commits, one finding to a line, to diff two builds.

git -C REPO rev-list --no-merges -100 HEAD | python benchmarks/record.py REPO > before.txt

Each commit is staged on its parent in a scratch clone and held to an agent's standard. Only the
command line is used, so this runs against any release: the `forge` on PATH is the one measured.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile


def git(folder, *args):
    subprocess.run(["git", "-C", folder, *args], check=True)


def record(clone, commit):
    git(clone, "read-tree", "--reset", "-u", commit)
    git(clone, "update-ref", "--no-deref", "HEAD", f"{commit}^")
    done = subprocess.run(
        ["forge", "precommit", "--json"],
        cwd=clone,
        env=os.environ | {"FORGE_ENFORCE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    report = json.loads(done.stdout or "{}")
    findings = report.pop("findings", [])
    print(commit[:10], done.returncode, json.dumps(report, sort_keys=True), done.stderr.strip())
    for finding in findings:
        print(commit[:10], json.dumps(finding))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    repo = parser.parse_args().repo
    with tempfile.TemporaryDirectory() as clone:
        git(repo, "clone", "-q", "--shared", "--no-checkout", ".", clone)
        for commit in sys.stdin.read().split():
            record(clone, commit)


if __name__ == "__main__":
    main()
