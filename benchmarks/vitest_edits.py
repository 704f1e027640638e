"""Make random edits in a Vitest project, and compare `forge verify` with a plain run of all of it.

    vitest_edits.py REPO FOLDER [--edits N] [--seed S]

REPO is a scratch checkout with its packages installed. It is edited, and reset at the end. Edits
fall on the files below FOLDER. They pile up, and now and then one is undone.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import resource
import subprocess
import tempfile
from pathlib import Path

SWAPS = {" === ": " !== ", " && ": " || ", " + ": " - ", "true": "false", " < ": " >= "}
KINDS = ("fault", "fault", "fault", "comment", "removal", "rival", "undo", "undo")


def run(repo: Path, *argv: str) -> tuple[str, float]:
    """A program's output, and the processor seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(argv, cwd=repo, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def plain_failures(repo: Path) -> tuple[set[str], float]:
    with tempfile.NamedTemporaryFile(suffix=".json") as report:
        options = ("--reporter=json", f"--outputFile={report.name}")
        _, seconds = run(repo, "npm", "test", "--", *options)
        files = json.loads(Path(report.name).read_text())["testResults"]
    failed = (Path(file["name"]) for file in files if file["status"] == "failed")
    return {str(path.relative_to(repo)) for path in failed}, seconds


def edit(kind: str, path: Path, chance: random.Random) -> tuple[Path, str | None]:
    """Returns the file that was written, and what it held before."""
    text = path.read_text()
    if kind == "rival":  # Vite tries `.js` before `.ts`
        path.with_suffix(".js").write_text("export {}\n")
        return path.with_suffix(".js"), None
    places = list(re.finditer("|".join(map(re.escape, SWAPS)), text))
    if kind == "removal":
        path.unlink()
    elif kind == "comment" or not places:
        path.write_text(f"// A remark.\n\n{text}")
    else:
        place = chance.choice(places)
        path.write_text(text[: place.start()] + SWAPS[place[0]] + text[place.end() :])
    return path, text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=lambda text: Path(text).resolve())
    parser.add_argument("folder")
    parser.add_argument("--edits", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    made: list[tuple[Path, str | None]] = []
    wrong = red = 0
    ours = plain = 0.0
    _, first = run(args.repo, "forge", "verify", "--force")
    for _ in range(args.edits):
        kind = chance.choice(KINDS if made else KINDS[:-2])
        if kind == "undo":
            path, text = made.pop()
            path.unlink(missing_ok=True)
            if text is not None:
                path.write_text(text)
        else:
            path = chance.choice(sorted((args.repo / args.folder).rglob("*.ts")))
            made.append(edit(kind, path, chance))
        output, seconds = run(args.repo, "forge", "verify", "--json")
        tests = json.loads(output)["tests"]
        found = {name.partition(" > ")[0] for name in tests["failing"]}
        expected, plain_seconds = plain_failures(args.repo)
        wrong += found != expected
        red += bool(expected)
        ours += seconds
        plain += plain_seconds
        verdict = "right" if found == expected else f"WRONG {sorted(found ^ expected)}"
        print(kind, path.name, f"ran {tests['ran']}, {len(expected)} red:", verdict, flush=True)
    run(args.repo, "git", "checkout", "--", ".")
    run(args.repo, "git", "clean", "-fq", "--", args.folder)
    print(f"{wrong} wrong of {args.edits}, of which {red} had a failure")
    print(f"processor seconds: first run {first:.1f}, then {ours:.0f}; plain runs {plain:.0f}")


if __name__ == "__main__":
    main()
