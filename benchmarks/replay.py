"""Replay a repository's last commits through the gates, and list what would have been refused.

python benchmarks/replay.py REPO [--commits 200] [--gates symbols,secrets] [--touching GLOB]
"""

import argparse

from forge_hooks.calibrate.replay import replay
from forge_hooks.calibrate.sandbox import last_commit, sandbox_of
from forge_hooks.core.git import Repository
from forge_hooks.core.porcelain import recent_commits
from forge_hooks.report.text import describe


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--gates", help="default: the whole floor")
    parser.add_argument("--touching", default=".", help="only commits that touch this pathspec")
    parser.add_argument("--warnings", action="store_true", help="list warnings too")
    parser.add_argument("--agent", action="store_true", help="as if an agent had made them")
    args = parser.parse_args()
    repo = Repository.find(args.repo)
    commits, refused = recent_commits(repo, args.commits, [args.touching]), 0
    with sandbox_of(last_commit(repo)) as sandbox:
        for commit, subject in commits.items():
            past = replay(sandbox, commit, subject, args.gates and args.gates.split(","))
            errors = past.verdict.errors + (past.for_agents if args.agent else [])
            refused += bool(errors or past.verdict.incomplete)
            shown = past.verdict.findings if args.warnings else errors
            for line in [*map(describe, shown), *past.verdict.incomplete]:
                print(commit[:10], line, flush=True)
    print(f"refused {refused} of {len(commits)} commits")


if __name__ == "__main__":
    main()
