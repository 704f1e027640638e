"""Fill a store with made-up results for a large suite, and time the questions that a hook asks.

    python benchmarks/large_store.py [--tests N] [--runs N]

There are 25 tests in a file, and 20 functions in a source file. Each test calls 100 functions: 40
that every test calls, 40 of its own part of the code, and 20 drawn at random.
"""

from __future__ import annotations

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from forge_hooks.core.config import Config
from forge_hooks.core.git import Repository
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.evidence import model
from forge_hooks.project.evidence.database import NAME
from forge_hooks.project.evidence.expected import suites_of
from forge_hooks.project.evidence.model import PASSED, Result, Run
from forge_hooks.project.evidence.saving import save_run
from forge_hooks.project.evidence.standing import standings

CONFIG = Config({"test": "pytest"})
COMMIT = "git init -q && git add -A && git -c user.name=a -c user.email=a@b.invalid commit -qm a"
SOURCE = "".join(f"def f{number}():\n    return {number}\n" for number in range(20))


def results_for(tests: int, sources: list[str], draw: random.Random) -> list[Result]:
    functions = [model.function(path, f"f{number}") for path in sources for number in range(20)]
    results = []
    for index in range(tests // 25):
        file = f"test_{index}.py"
        start = index * 10 % (len(functions) - 100)
        results.append(Result(file, PASSED, file, inputs=[model.code(file)]))
        for number in range(25):
            near = draw.sample(functions[start : start + 100], 40)
            inputs = {*functions[:40], *near, *draw.sample(functions, 20)}
            results.append(Result(f"{file}::test_case_{number}", PASSED, file, inputs=inputs))
    return results


def ask(root: Path, state: str, edited: str) -> None:
    snapshot = WorkTree(Repository(str(root)))
    assert snapshot.entries  # a hook has this listing anyway
    began = time.process_time()
    (standing,) = standings(snapshot, CONFIG).values()
    left = [] if standing.is_verified else standing.left_files
    print(f"{state}: {len(left)} files left, {(time.process_time() - began) * 1000:.0f} ms")
    stop(root, root / edited)


def python(root: Path, *argv: str, feed: str = "") -> tuple[float, str]:
    """The processor time of a run of Python, children included, and its output."""
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, *argv]
    done = subprocess.run(command, cwd=root, input=feed, capture_output=True, text=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began, done.stdout


def hook(root: Path, name: str, **fields: object) -> tuple[float, str]:
    event = {"cwd": str(root), "hook_event_name": name, **fields}
    return python(root, "-m", "forge_hooks", "hook", feed=json.dumps(event))


def stop(root: Path, path: Path) -> None:
    """Print the least of five times, for an agent that has edited this file."""
    runs = []
    edited = path.read_text()
    for number in range(5):
        session = f"{path.stem}-{number}"  # a finding blocks once in each
        path.write_text(SOURCE)
        hook(root, "SessionStart", session_id=session, source="startup")
        hook(root, "UserPromptSubmit", session_id=session, prompt="Tidy the code.")
        path.write_text(edited)
        runs.append(hook(root, "Stop", session_id=session, stop_hook_active=False))
    seconds, answer = min(runs)
    start, _ = min(python(root, "-I", "-S", "-c", "pass") for _ in range(5))
    verdict = "blocks" if '"block"' in answer else "allows"
    print(f"  Stop {verdict}: {seconds * 1000:.0f} ms, {seconds / start:.1f} starts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--tests", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=1)
    args = parser.parse_args()
    sources = [f"m{index}.py" for index in range(args.tests // 50)]
    results = results_for(args.tests, sources, random.Random(1))
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name in {*sources, *(result.file for result in results)}:
            (root / name).write_text(SOURCE)
        (root / ".forge").mkdir()
        (root / ".forge/config.json").write_text(json.dumps(CONFIG.values))
        subprocess.run(COMMIT, shell=True, cwd=root, check=True)
        (root / sources[1]).write_text(SOURCE.replace("return 1", "return 0 + 1"))
        snapshot = WorkTree(Repository(folder))
        (suite,) = suites_of(snapshot, CONFIG)
        run = Run(suite.key, results, inputs=list(map(model.top_level, sources)))
        for _ in range(args.runs):
            began = time.process_time()
            save_run(snapshot, CONFIG, run)
            size = (root / ".forge/local" / NAME).stat().st_size
            print(f"saved in {time.process_time() - began:.1f} s: {size / 1e6:.1f} MB")
        ask(root, "an edit that has passed", sources[1])
        for state, path in (("one function", sources[-1]), ("one that all call", sources[0])):
            (root / path).write_text(SOURCE.replace("return 0", "return -1"))
            ask(root, state, path)


if __name__ == "__main__":
    main()
