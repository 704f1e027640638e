"""Make random edits to a project, and compare `forge verify` with a plain run of the whole suite.

    python benchmarks/stale_results.py CHECKOUT FOLDER... [--edits N] [--seed N]

The checkout is edited and restored, so give it a copy. Edits fall on the tracked files below the
folders, and each is followed by `forge verify`, so that the results of many partial runs are mixed.
An edit that fails no test stays. One that does is undone, at once or after the next.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from random_edits import Edit, draw_edit

from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository
from forge_hooks.core.secrets import mask
from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.project.evidence.model import FAILED, PASSED
from forge_hooks.project.evidence.standing import standing
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace, forget_bytecode

KEPT_FAULTS = 0.25  # the share that are still there at the next edit
SLOWEST = 120  # seconds; an edit may bring an endless loop


def verify(root: Path, *options: str) -> dict:
    command = [sys.executable, "-m", "forge_hooks", "verify", "--json", *options]
    return json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)["tests"]


def plain_run(root: Path) -> tuple[set[str], set[str]] | None:
    """The tests that fail, and those of them whose pass stands. None if there is no verdict."""
    change = Change.worktree(Repository(str(root)))
    space = Workspace.of(change.after, change.config)
    failing = set()
    stale = set()
    for suite in space.suites:
        known = standing(change.after, change.config, suite)
        outcome = run_suite(space, suite, timeout=SLOWEST)
        if outcome.status not in (PASS, FAIL):
            return None
        names = {case.name for case in outcome.cases(FAILED)}
        if outcome.status == FAIL and not names:
            return None
        failing.update(map(mask, names))
        stale.update(name for name in names if known.fate(name) == PASSED)
    return failing, stale


def write(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    else:
        path.write_bytes(content)
    forget_bytecode(str(path))


def undo(edits: list[Edit]) -> None:
    while edits:
        edit = edits.pop()
        write(edit.path, edit.before)


def judge(root: Path, edit: Edit, totals: Counter[str]) -> bool:
    """Print what became of an edit, and add it to the totals. Returns whether all tests pass."""
    label = f"{edit.kind} {edit.path.relative_to(root)}"
    plain = plain_run(root)
    if plain is None:
        print(f"{label}: the plain run names no result", flush=True)
        return False
    failing, stale = plain
    tests = verify(root)
    named = set(tests["failing"])
    is_cut = len(named) < (tests["counts"] or {}).get(FAILED, 0)
    differing = named - failing if is_cut else named ^ failing
    totals["edits"] += 1
    totals["red"] += bool(failing)
    totals["partial"] += bool(tests["stood"])
    totals["failures"] += len(failing)
    totals["stale passes"] += len(stale)
    totals["wrong verdicts"] += tests["status"] != (FAIL if failing else PASS)
    totals["other failures"] += bool(differing)
    print(f"{label}: {len(failing)} fail; {tests['status']}, {tests['ran']} ran", flush=True)
    for word, names in (("STALE", stale), ("DIFFERS", differing)):
        if names:
            print(f"  {word} {len(names)}:", *sorted(names)[:5], flush=True)
    return not failing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=lambda text: Path(text).resolve())
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--edits", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    root = args.checkout
    repo = Repository(str(root))
    paths = [root / path for folder in args.folders for path in repo.tracked(folder)]
    draw = random.Random(args.seed)
    first = verify(root, "--force")
    if first["status"] != PASS:
        sys.exit("the suite does not pass as it is")
    totals = Counter(tests=first["ran"])
    harmless: list[Edit] = []
    faults: list[Edit] = []
    try:
        while totals["edits"] < args.edits:
            edit = draw_edit(paths, draw)
            write(edit.path, edit.after)
            faults.append(edit)
            if judge(root, edit, totals):
                harmless += faults
                faults.clear()
            elif len(faults) > 1 or draw.random() > KEPT_FAULTS:
                undo(faults)
    finally:
        undo(harmless + faults)
    print(", ".join(f"{count} {name}" for name, count in totals.items()))
    return int(bool(totals["stale passes"] or totals["wrong verdicts"]))


if __name__ == "__main__":
    sys.exit(main())
