"""Score the pre-action gate on labelled prompts.

python benchmarks/prompts.py REPO benchmarks/prompts/NAME.txt

A line is `LABEL | PROMPT`, with `\\n` for a line break. The label is a tier, `silent` (no task),
`vacuous`, or `missing NAME`. The first line of each file names the commit that it was written for.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from forge_hooks.atlas import built_atlas
from forge_hooks.core.git import Repository
from forge_hooks.core.settings import TIERS
from forge_hooks.report.substrate_advice import notes
from forge_hooks.substrate import pipeline
from forge_hooks.substrate.concerns import Concerns
from forge_hooks.substrate.task import Assignment


def faults(label, result, said):
    """Each measure that applies to this label, and whether the answer is wrong by it."""
    asks = result["verdict"] == "ASK FIRST"
    kind, _, name = label.partition(" ")
    if kind == "vacuous":
        return {"missed asks": not asks}
    if kind == "missing":
        named = any(found.endswith(name) for found in result["assumption"]["unresolved"])
        return {"missed asks": not asks, "name not given": not named}
    found = {"wrong asks": asks, "hook speaks": bool(said)}
    return found | ({"wrong tier": result["route"]["tier"] != kind} if kind in TIERS else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("prompts", type=Path)
    args = parser.parse_args()
    atlas, marks = built_atlas(Repository.find(args.repo)), defaultdict(list)
    for line in args.prompts.read_text().splitlines()[1:]:
        label, _, prompt = line.partition(" | ")
        task = Assignment(atlas.repo, prompt.replace("\\n", "\n"), atlas)
        result = pipeline.run(task)
        said = list(notes(Concerns(task))) if task.is_work else []
        found = faults(label, result, said)
        for measure, is_wrong in found.items():
            marks[measure].append(is_wrong)
        if wrong := [measure for measure, is_wrong in found.items() if is_wrong]:
            answer = f"{result['preflight']['intent']}, {result['route']['tier']}"
            print(f"{', '.join(wrong)} ({answer}): {line[:150]}", *said, sep="\n    ")
    print("; ".join(f"{measure} {sum(m)}/{len(m)}" for measure, m in marks.items()))


if __name__ == "__main__":
    main()
