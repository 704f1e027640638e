"""Running a check: a command in backticks, optionally followed by what is expected of it."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.secrets import mask
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import FAIL, INCOMPLETE, PASS
from forge_hooks.tasks.store.board import Board
from forge_hooks.verify.shell import run_shell
from forge_hooks.verify.workspace import Workspace

UNREADABLE = "UNREADABLE"
LINES_SHOWN = 20
COMMAND = r"(`+)(?!`)(.+?)(?<!`)\1(?!`)(.*)"  # "`make lint` exit 0"
COMPARISONS = {
    ">=": operator.ge,
    "≥": operator.ge,
    "<=": operator.le,
    "≤": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
    "=": operator.eq,
    "": operator.eq,
}
TIMING = r"(?<![\w.])[\d.]++ ?m?s\b"  # `0.31s`, `12 ms`
NUMBER = r"-?\d{1,18}(?:\.\d+)?"
SUCCESS = r"(?:all |must |should |is )?(?:pass(?:es)?|succeeds?|green|ok)|"
Judge = Callable[[int, str], bool]  # takes the exit status and the output


@dataclass
class Result:
    status: str
    evidence: str  # one line, which is the same whenever the check ends in the same way
    output: str = ""

    @property
    def ending(self) -> str:
        """The last lines of the output. Empty for a pass."""
        return "" if self.status == PASS else "\n".join(self.output.splitlines()[-LINES_SHOWN:])


def run(board: Board, check: str) -> Result:
    """Run a check at the repository's top, in the project's environment, within `testTimeout`."""
    parts = re.match(COMMAND, check)
    judge = _judge(parts[3]) if parts else None
    if not parts or not judge:
        advice = "write it as `command`, alone or followed by `exit N` or `→ N`"
        return Result(UNREADABLE, f"no program can judge {mask(check)}; {advice}")
    config = board.trusted_config
    script = parts[2].strip()
    space = Workspace(WorkTree(board.repo), config, [], board.root)
    shown = f"`{clip(mask(script), 120)}`"
    try:
        finished = run_shell(space, script, config["testTimeout"])
    except Incomplete as error:
        return Result(INCOMPLETE, f"{shown}: {error}")
    code = finished.status
    output = finished.output
    # Timings are cut, because the goal loop compares this line between runs.
    last = " ".join(re.sub(TIMING, "", output.rpartition("\n")[2]).split())
    evidence = f"{shown} → exit {code}" + (f", printing: {clip(last, 160)}" if last else "")
    if not finished.could_run:
        return Result(INCOMPLETE, evidence, output)
    return Result(PASS if judge(code, output) else FAIL, evidence, output)


def _judge(expected: str) -> Judge | None:
    """The test for an expectation such as `passes`, `exit 2` or `→ >= 3`.

    None for any other wording, since a guess could pass a check that has failed.
    """
    # Cut a comment, as in `exit 0 (see CI)` or `passes — slow`.
    words = re.split(r"\(|\s—\s|evidence:", expected.lower())[0].strip(" .:,")
    words = re.sub(r"^(?:→|->|=>)\s*", "", words)
    if re.fullmatch(SUCCESS, words):
        return lambda code, _: code == 0
    status = re.fullmatch(r"exits?(?: with| status| code)* (\d{1,18})", words)
    if status:
        return lambda code, _: code == int(status[1])
    number = re.fullmatch(rf"({'|'.join(COMPARISONS)})\s*({NUMBER})", words)
    if number:
        holds = COMPARISONS[number[1]]
        wanted = float(number[2])
        return lambda _, output: bool(re.fullmatch(NUMBER, output)) and holds(float(output), wanted)
    return None
