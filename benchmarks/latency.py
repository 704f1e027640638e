"""Time whole processes through each interface, on a scratch clone of a repository.

python benchmarks/latency.py REPO FILE SYMBOL [--rounds 5] [--peer PROGRAM]

FILE is a Python or TypeScript file that defines SYMBOL. Each round makes another edit to it, so no
answer can come from the round before. A start is the time of `python -I -S -c pass`.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

# An edit with an invented name, and an honest one that needs a member resolved: in Python, by ty.
EDITS = {
    ".py": (
        "\n\ndef added{n}(value):\n    return invented_name(value)\n",
        "\n\ndef added{n}(text):\n    import textwrap\n\n    return textwrap.fill(text).strip()\n",
    ),
    ".ts": (
        "\nexport function added{n}(value: string) {{\n  return inventedName(value)\n}}\n",
        "\nexport function added{n}(value: string) {{\n  return value.trim()\n}}\n",
    ),
}


class Clone:
    """One program's copy of the repository, and the times taken in it."""

    def __init__(self, program, source, folder):
        self.program, self.root, self.times = program, folder / "repo", defaultdict(list)
        self.ours = program == "forge"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
        (folder / ".gitconfig").write_text(
            "[user]\nname=Dev\nemail=dev@example.invalid\n[gc]\nauto=0"
        )
        subprocess.run(["git", "clone", "-q", source, self.root], check=True)
        (self.root / ".git/info/exclude").write_text(".forge/\n")
        (self.root / ".pre-commit-config.yaml").write_text("repos: []\n")
        self.command("`init`, which judges every file", "init", "--agent", "none", shared=False)
        self.run("git", "add", "-A")
        self.run("git", "commit", "-qnm", "wired")
        self.base = self.run("git", "rev-parse", "HEAD").strip()
        time.sleep(1.1)  # git rereads every file that is as new as its index
        self.run("git", "update-index", "--really-refresh")

    def run(self, *argv, stdin="", row=None, expect=""):
        began = time.perf_counter()
        done = subprocess.run(
            argv, input=stdin, cwd=self.root, env=self.env, capture_output=True, text=True
        )
        if row:
            self.times[row].append(time.perf_counter() - began)
            output = done.stdout + done.stderr
            if self.ours and (expect not in output or done.returncode > 1):
                sys.exit(f"{row}: wrong answer: {output[-300:]}")
        return done.stdout

    def command(self, row, *args, expect="", shared=True):
        """`shared` says that the peer has a command for the same job."""
        if self.ours or shared:
            self.run(self.program, *args, row=row, expect=expect)

    def edit(self, path, text):
        self.run("git", "reset", "-q", "--hard", self.base)
        with (self.root / path).open("a") as file:
            file.write(text)
        self.run("git", "add", path)

    def turn(self, number, path, symbol):
        def hook(row, event, expect="", **fields):
            payload = {"session_id": f"s{number}", "cwd": str(self.root), "hook_event_name": event}
            stdin = json.dumps(payload | fields)
            self.run(self.program, "hook", stdin=stdin, row=f"agent: {row}", expect=expect)

        task = f"Change {symbol} in {path} to keep leading spaces; update tests"
        edited = {"tool_name": "Edit", "tool_input": {"file_path": path}}
        invented, honest = (edit.format(n=number) for edit in EDITS[Path(path).suffix])
        self.run("git", "reset", "-q", "--hard", self.base)
        if number < 3:
            shutil.rmtree(self.root / ".forge", ignore_errors=True)
            self.command("`atlas build`, cold", "atlas", "build")
        self.command("`atlas build`, warm", "atlas", "build")
        if self.ours:
            hook("SessionStart", "SessionStart", source="startup")
            time.sleep(4)  # let the detached build end
            misspelt = task.replace(symbol, symbol[:-2] + symbol[-1] + symbol[-2], 1)
            hook("prompt", "UserPromptSubmit", symbol, prompt=misspelt)
            hook("follow-up prompt", "UserPromptSubmit", prompt="yes, go ahead")
            for row, line, answer in (("", "ls", ""), (", denied", "git commit -nm x", "deny")):
                tool = {"tool_name": "Bash", "tool_input": {"command": line}}
                hook(f"guard{row}", "PreToolUse", answer, **tool)
        self.edit("NOTES.md", f"Note {number}.\n")
        self.command("`precommit`, docs only", "precommit")
        self.edit(path, invented)
        self.command("`precommit`, invented name", "precommit", expect="invented")
        self.command("`secrets`", "secrets", shared=False)
        if self.ours:
            hook("after an edit, invented name", "PostToolUse", **edited)
            hook("Stop, invented name", "Stop", "block")
        self.command("`atlas has`", "atlas", "has", f"added{number}")
        self.command("`impact`", "impact", symbol, "--json", expect="tests")
        self.command("`substrate`", "substrate", task, "--json", expect="PROCEED")
        self.edit(path, honest)
        self.command("`precommit`, honest code", "precommit")
        if self.ours:
            hook("Stop, honest code with no test run", "Stop", "test evidence")
            self.edit(path, honest.replace("added", "judged"))
            hook("after an edit, honest code", "PostToolUse", **edited)
            self.command("`precommit`, honest code that the edit hook has judged", "precommit")
            self.edit(path, honest)
            self.other_interfaces(path, symbol, task)

    def other_interfaces(self, path, symbol, task):
        for args in (
            ("symbols",), ("completion",), ("scan",), ("predict",), ("preflight", task),
            ("route", task), ("reuse", task), ("context", task), ("scope", path), ("lean", task),
            ("anchor", "show"), ("ledger", "stats"), ("task", "status"), ("config",),
            ("handoff", "timed"), ("atlas", "callers", symbol), ("atlas", "query", symbol),
            ("report",), ("waive", "--list"), ("taste",), ("uicheck", "design"),
            ("harden", "--dry-run"), ("doctor",),
        ):  # fmt: skip
            name = " ".join(word for word in args if word not in (task, path, symbol, "timed"))
            self.command(f"`{name}`", *args)
        # vite has a hook manager of its own, which `init` then wires in place of pre-commit.
        is_wired = "forge" in (self.root / ".pre-commit-config.yaml").read_text()
        for host in filter(shutil.which, ("pre-commit", "prek") if is_wired else ()):
            self.run(host, "run", row=f"`{host} run`", expect="Passed")
        asyncio.run(
            self.over_mcp({"atlas_has": {"symbol": symbol}, "substrate_check": {"task": task}})
        )
        if is_wired:
            self.run("git", "commit", "-m", "timed", row="`git commit`", expect="1 file changed")

    async def over_mcp(self, calls):
        from mcp import ClientSession, StdioServerParameters, stdio_client

        server = StdioServerParameters(command="forge", args=["mcp"], cwd=self.root, env=self.env)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            for tool, arguments in calls.items():
                began = time.perf_counter()
                assert not (await session.call_tool(tool, arguments)).is_error
                self.times[f"MCP: `{tool}`"].append(time.perf_counter() - began)


def one_start():
    began = time.perf_counter()
    subprocess.run([sys.executable, "-I", "-S", "-c", "pass"], check=True)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("file")
    parser.add_argument("symbol")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer", help="another program with the same commands, timed in turn")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ours, *peers = clones = [
            Clone(program, args.repo, Path(tempfile.mkdtemp(dir=scratch)))
            for program in filter(None, ("forge", args.peer))
        ]
        starts = []
        for number in range(args.rounds):
            for clone in clones:
                clone.turn(number, args.file, args.symbol)
            starts += [one_start() for _ in range(9)]
    print(f"one start = {median(starts) * 1000:.1f} ms; medians in ms")
    for row, times in ours.times.items():
        theirs = [f"{median(p.times[row]) * 1000:.0f}" for p in peers if p.times[row]]
        print(f"| {row} | {median(times) * 1000:.0f} | {''.join(theirs)} |")


if __name__ == "__main__":
    main()
