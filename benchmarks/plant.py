"""Plant faults in a real repository, one to a file, and count those that the gates refuse.

python benchmarks/plant.py REPO {go,rs,java,ts,js,vue,svelte,ipynb} [--each 20] [--seed 1]

A site is chosen from the text alone, whether or not the gate could be certain about it.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path

from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository
from forge_hooks.core.grammars import parse
from forge_hooks.gates import floor
from forge_hooks.languages import grammar_of
from forge_hooks.project.files import files_of

# Each pattern's group is a name that gets a suffix, which no real name has.
SCRIPT = {
    "call": r"= ([a-z]\w{5,})\(",
    "method of this": r"\bthis\.(\w+)\(",
    "imported name": r"^import \{ (\w+).* from ['\"]\.",
    "own module": r" from ['\"]\.[\w./-]*/(\w+)(?:\.js)?['\"]",
    "dependency": r" from ['\"]([\w-]+)['\"]",
}
COMPONENT = {
    "call": r"^\s*(?:const|let) \w+ = ([a-z]\w{5,})\(",
    "imported name": r"^\s*import \{ (\w+).* from ['\"]\.",
    "own module": r" from ['\"]\.[\w./-]*/(\w+)(?:\.\w+)?['\"]",
    "dependency": SCRIPT["dependency"],
}
RENAMES = {
    "go": {
        "call": r":= ([a-z]\w{6,})\(",
        "member of own package": r'(?s)"{module}[\w/]*/(?P<p>\w+)"\n.*?\b(?P=p)\.([A-Z]\w+)\(',
        "method of receiver": r"^func \((?P<r>\w+) .*\{\n(?:\t.*\n)*?\t.*\b(?P=r)\.(\w+)\(",
        "own module": r'^\t"{module}[\w/]*/(\w+)"',
        "dependency": r'^\t"(?!{module})\w+\.\w+/(\w+)/',
    },
    "rs": {
        "call": r"let \w+ = ([a-z]\w{5,})\(",
        "method of self": r"(?:= |^ +)self\.(\w+)\(",
        "imported name": r"^use crate::(?:\w+::)*(\w+);",
        "own module": r"^(?:pub )?mod (\w+);",
        "dependency": r"^use (?!crate|std|core|super|self)([a-z]\w+)::",
    },
    "java": {
        "call": r"= ([a-z]\w{5,})\(",
        "static member": r"(?s)import {module}[\w.]*\.(?P<t>[A-Z]\w+);.*?\b(?P=t)\.(\w+)\(",
        "method of variable": r"(?s)import {module}[\w.]*\.(?P<t>[A-Z]\w+);"
        r".*?\b(?P=t) (?P<v>\w+) = .*?\b(?P=v)\.(\w+)\(",
        "imported name": r"^import {module}[a-z.]*\.([A-Z]\w+);",
    },
    "ts": SCRIPT,
    "js": SCRIPT,
    "vue": COMPONENT,
    "svelte": COMPONENT,
    "ipynb": {"call": r'^ +"(?: {4})*\w+ = ([a-z]\w{4,})\('},
}
DELETIONS = {"closing brace": r"^\s*(\})$", "closing parenthesis": r"\w(\));?$"}


def git(folder, *args):
    done = subprocess.run(["git", "-C", folder, *args], check=True, capture_output=True, text=True)
    return done.stdout


def own_prefix(clone, texts):
    """How the project's own import paths start."""
    if (manifest := clone / "go.mod").exists():
        return re.search(r"module (\S+)", manifest.read_text())[1]
    packages = re.findall(r"(?m)^package (\w+\.\w+(?:\.\w+)?)", "".join(texts.values()))
    return max(sorted(set(packages)), key=packages.count, default="")


def sites(path, text, pattern):
    """The matches that lie in code, and not in a comment or in a string other than a path."""
    spans = [match.span(match.re.groups) for match in re.finditer(pattern, text, re.M)]
    if not (grammar := grammar_of(path)):
        yield from spans
        return
    root = parse(grammar, text.encode())
    for start, end in spans:
        offset = len(text[:start].encode())
        kind = root.descendant_for_byte_range(offset, offset + 1).type
        if not re.search("comment|text" if '"' in pattern else "comment|text|string", kind):
            yield start, end


def plant(clone, texts, pattern, count, rng, *, rename):
    planted = []
    for path in rng.sample(sorted(texts), len(texts)):
        text = texts[path]
        if len(planted) < count and (found := list(sites(path, text, pattern))):
            start, end = rng.choice(found)
            new = text[start:end] + "zq" if rename else ""
            (clone / path).write_text(text[:start] + new + text[end:])
            planted.append(path)
    return planted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("ending", choices=RENAMES)
    parser.add_argument("--each", type=int, default=20, help="faults of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--missed", action="store_true", help="show what was let through")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(os.path.realpath(folder))
        git(args.repo, "clone", "-q", "--shared", ".", clone)
        paths = git(clone, "ls-files", f"*.{args.ending}").splitlines()
        files = files_of(Change.tree(Repository(str(clone))))
        paths = [path for path in paths if not files.is_sample(path)]
        texts = {path: (clone / path).read_text(errors="replace") for path in paths}
        prefix = re.escape(own_prefix(clone, texts))
        deletions = DELETIONS if grammar_of(f"a.{args.ending}") else {}
        for kind, pattern in (RENAMES[args.ending] | deletions).items():
            pattern, rename = pattern.replace("{module}", prefix), kind not in DELETIONS
            planted = plant(clone, texts, pattern, args.each, rng, rename=rename)
            git(clone, "add", "-u")
            repo = Repository(str(clone))
            verdict = floor.judge(Change.staged(repo), ["symbols" if rename else "syntax"])
            repo.close()
            refused = {finding.path for finding in verdict.errors}.intersection(planted)
            warned = {finding.path for finding in verdict.findings}.intersection(planted) - refused
            print(f"{kind}: {len(refused)} of {len(planted)} refused, {len(warned)} warned of")
            print(*verdict.incomplete, end="", flush=True)
            for path in sorted(set(planted) - refused) if args.missed else ():
                print("   ", path, git(clone, "diff", "--cached", "-U0", path).splitlines()[-1])
            git(clone, "reset", "-q", "--hard")


if __name__ == "__main__":
    main()
