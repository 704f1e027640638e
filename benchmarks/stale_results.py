"""Make random edits to a project, and compare what stands with a run of the whole suite.

    python benchmarks/stale_results.py CHECKOUT SOURCE_FOLDER [--edits N] [--seed N]

The checkout is edited and restored, so give it a copy. Its suite must pass. Each edit makes one
function return None, or changes one constant, or empties one data file. Then `forge verify --force`
runs every test in a second store. A test that fails there while its pass stood is a stale pass.
Between faults a harmless edit is verified and stays, so that results of many runs are mixed.
"""

from __future__ import annotations

import argparse
import ast
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository
from forge_hooks.project.evidence.database import NAME
from forge_hooks.project.evidence.standing import standings


def verify(root: Path, *options: str) -> dict:
    command = [sys.executable, "-m", "forge_hooks", "verify", "--json", *options]
    return json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)["tests"]


def with_statement(source: bytes, statement: str, draw: random.Random) -> bytes | None:
    """The source with a statement at the start of one function, or None if it has none."""
    functions = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef)]
    bodies = [node.body[bool(ast.get_docstring(node)) :] for node in functions]
    firsts = [body[0] for body in bodies if body and not hasattr(body[0], "decorator_list")]
    lines = source.splitlines(keepends=True)
    firsts = [first for first in firsts if lines[first.lineno - 1][: first.col_offset].isspace()]
    if not firsts:
        return None
    first = draw.choice(firsts)
    lines.insert(first.lineno - 1, f"{' ' * first.col_offset}{statement}\n".encode())
    return b"".join(lines)


def with_other_constant(source: bytes, draw: random.Random) -> bytes | None:
    tree = ast.parse(source)
    numbers = [n for n in ast.walk(tree) if isinstance(n, ast.Constant) and type(n.value) is int]
    if not numbers:
        return None
    draw.choice(numbers).value += 1
    return ast.unparse(tree).encode()


def edit(paths: list[Path], draw: random.Random, statement: str = "") -> tuple[Path, bytes]:
    """Plant a fault, or else the statement. Returns the file and what it held."""
    while True:
        path = draw.choice(paths)
        before = path.read_bytes()
        if path.suffix != ".py":
            after = None if statement else b""
        elif statement or draw.random() < 0.75:
            after = with_statement(before, statement or "return None", draw)
        else:
            after = with_other_constant(before, draw)
        if after not in (None, before):
            path.write_bytes(after)
            return path, before


def stale_passes(root: Path) -> tuple[int, int, list[str]]:
    """How many passes stood, how many tests fail, and the names of those that do both."""
    store = root / ".forge/local" / NAME
    with tempfile.TemporaryDirectory() as folder:
        saved = shutil.copy(store, folder)
        failing = verify(root, "--force")["failing"]
        shutil.copy(saved, store)
    change = Change.worktree(Repository(str(root)))
    suites = standings(change.after, change.config).values()
    stale = [name for name in failing if any(each.fate(name) == "passed" for each in suites)]
    return sum(each.counts["passed"] for each in suites), len(failing), stale


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("source")
    parser.add_argument("--edits", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    root = args.checkout.resolve()
    paths = [root / path for path in Repository(str(root)).tracked(args.source)]
    draw = random.Random(args.seed)
    first = verify(root, "--force")
    if first["status"] != "PASS":
        sys.exit("the suite does not pass as it is")
    print(f"{first['ran']} tests", flush=True)
    wrong = 0
    for number in range(args.edits):
        if number % 3 == 2:
            path, _ = edit(paths, draw, f"_harmless = {number}")
            tests = verify(root)
            wrong += tests["status"] != "PASS"
            print(f"harmless {path.relative_to(root)}: {tests['status']}, {tests['ran']} ran")
        path, before = edit(paths, draw)
        stood, failing, stale = stale_passes(root)
        path.write_bytes(before)
        wrong += len(stale)
        print(f"fault {path.relative_to(root)}: {stood} stood, {failing} fail", *stale, flush=True)
    print(f"{wrong} wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
