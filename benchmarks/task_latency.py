"""Time `forge task status` and `next` on a board of sealed tasks, in interpreter starts.

usage: task_latency.py [SEALED]    (default: 1000, each with a retro that awaits promotion)
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 15


def fill(root, sealed):
    for number in range(sealed):
        name = f"260101-{number:06}-t{number}"
        files = {
            f"done/{name}/plan.md": f"<!-- forge-slug: t{number} -->\n# Task {number}\n",
            f"done/{name}/STATUS.md": f"# STATUS\nslug: t{number}\nstatus: done\nverified: yes\n",
            f"retro/{name}.md": "<!-- auto-retro: fg-loop -->\n# Retro\n",
        }
        for path, text in files.items():
            (root / ".forge" / path).parent.mkdir(parents=True, exist_ok=True)
            (root / ".forge" / path).write_text(text)


def main(sealed=1000):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)

        def run(*argv):
            began = time.perf_counter()
            done = subprocess.run(argv, cwd=root, stdout=subprocess.DEVNULL)
            assert done.returncode in (0, 4), argv  # 4 says that there is nothing to run
            return time.perf_counter() - began

        def task(*args):
            return run(shutil.which("forge"), "task", *args)

        def measure(label, command, before=lambda: None):
            pairs = []
            for _ in range(RUNS):
                before()
                pairs.append((run(sys.executable, "-I", "-S", "-c", "pass"), task(command)))
            start, ours = map(statistics.median, zip(*pairs, strict=True))
            print(f"{label:34} {ours * 1000:5.0f} ms {ours / start:5.1f} starts")

        def requeue():
            task("drop")
            task("ask", "More work")

        def verify_another():
            task("ask", "More work", "--check", "true")
            task("run")
            task("verify")

        fill(root, int(sealed))
        run("git", "init", "-qb", "main")
        task("ask", "Some work")
        run("git", "add", "-A")
        run("git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "-qm", "a")
        measure("status", "status")
        task("run")
        measure("next, with a task running", "next")
        measure("next, starting a task", "next", requeue)
        task("drop")
        measure("next, with nothing to do", "next")
        measure("next, sealing a task", "next", verify_another)
        verify_another()
        measure("status, checking evidence", "status")


if __name__ == "__main__":
    main(*sys.argv[1:])
