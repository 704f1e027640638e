"""Take the figures in docs/figures again.

python benchmarks/all.py CHECKOUTS [PAGE...] [--peer PROGRAM] [--list]

CHECKOUTS is a folder of clones, each under its project's name; those whose tests are run have a
`.venv`. A figure whose project is not there is named and skipped. All of it takes hours.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SYMBOLS_IN = "replay.py {} --gates symbols --commits 100 --touching"


def each(projects, line):
    return [line.format(f"@{project}") for project in projects.split()]


# For each page, its commands. A word that starts with @ is a path in CHECKOUTS.
PAGES = {
    "latency": [
        "latency.py @click src/click/utils.py format_filename",
        "latency.py @django django/utils/text.py capfirst",
        "latency.py @vite packages/vite/src/node/utils.ts normalizePath",
        "task_latency.py",
        "ledger.py @click 'Change format_filenmae in src/click/utils.py'",
        "ledger.py @django 'Change capfrist in django/utils/text.py'",
    ],
    "symbols": [
        *each("click scrapy pytest", "replay.py {} --gates symbols,syntax"),
        *each("LLMs-from-scratch handson-ml3", f"{SYMBOLS_IN} *.ipynb"),
        "plant.py @LLMs-from-scratch ipynb --each 15 --seed 2",
    ],
    "languages": [
        *each("hono trpc cobra cli ripgrep jsoup", "replay.py {} --gates symbols,syntax"),
        *(
            f"plant.py @{project} --each 15 --seed 2"
            for project in ("caddy go", "axum rs", "mockito java", "core ts")
        ),
        *each("uptime-kuma vue-vben-admin", f"{SYMBOLS_IN} *.vue"),
        *each("chat-ui bits-ui", f"{SYMBOLS_IN} *.svelte"),
        "plant.py @uptime-kuma vue --each 15 --seed 2",
        "plant.py @chat-ui svelte --each 15 --seed 2",
    ],
    "secrets": [
        *each("flask pytest scrapy", "replay.py {} --gates secrets"),
        "throughput.py",
        "throughput.py --only code --command precommit",
    ],
    "weakening": [
        "weakening_grafts.py @click tests --commits 50",
        "weakening_grafts.py @hono *.test.ts --commits 40",
    ],
    "verify": each("click flask express uuid strsim-rs", "forge {} verify --force"),
    "calibrate": [
        *each("click ufo uuid", "forge {} calibrate --time 0"),
        *each("hono strsim-rs jsoup", "forge {} calibrate --no-tests --time 0"),
    ],
    "atlas": [
        "scale.py @django capfirst",
        "prediction.py @truth/*.json",
        "prediction.py --short-walk @truth/*.json",
    ],
    "scan": ["scan.py @skill-collections/*"],
    "substrate": [
        f"prompts.py @{prompts.name.partition('.')[0]} '{prompts}'"
        for prompts in sorted(HERE.glob("prompts/*.txt"))
    ],
    "ui": [
        "contrast_against_axe.py @node_modules/axe-core/axe.min.js --generated 6",
        *each(
            "tailwind-nextjs-starter-blog vitepress healthchecks chat-ui",
            "replay.py {} --gates uicheck",
        ),
        "replay.py @taxonomy --commits 75 --gates uicheck",
        "forge @node_modules/bootstrap uicheck design dist/css/bootstrap.css",
        "forge @django uicheck design django/contrib/admin",
        *each("tailwind-nextjs-starter-blog taxonomy", "forge {} uicheck design ."),
    ],
}


def run(line, checkouts):
    """Whether the command ran to its end. For `forge`, a FAIL is an answer like any other."""
    script, *words = shlex.split(line)
    found = [sorted(checkouts.glob(word[1:])) if word[0] == "@" else [word] for word in words]
    if not all(found):
        print(f"skipped: {checkouts / words[found.index([])][1:]} is missing")
        return False
    arguments = [item for items in found for item in items]
    if script == "forge":  # its first word is the checkout to run in
        return subprocess.run([script, *arguments[1:]], cwd=arguments[0]).returncode in (0, 1)
    return subprocess.run([sys.executable, HERE / script, *arguments]).returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("pages", nargs="*", metavar="PAGE", help=", ".join(PAGES))
    parser.add_argument("--list", action="store_true", help="print the commands, and run none")
    parser.add_argument("--peer", metavar="PROGRAM", help="time this program beside ours")
    args = parser.parse_args()
    if unknown := set(args.pages) - PAGES.keys():
        parser.error(f"there is no page {min(unknown)}")
    missed = 0
    for page in args.pages or PAGES:
        for line in PAGES[page]:
            if args.peer and line.startswith("latency.py"):
                line += f" --peer {shlex.quote(args.peer)}"
            print(f"[{page}] {line}", flush=True)
            missed += not (args.list or run(line, args.checkouts.resolve()))
    sys.exit(f"{missed} did not run to their end" if missed else 0)


if __name__ == "__main__":
    main()
