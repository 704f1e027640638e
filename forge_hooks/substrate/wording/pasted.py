"""Telling what a person wrote from the output and code that they pasted."""

from __future__ import annotations

from forge_hooks.core import markdown

PYTHON_OUTPUT = ("Traceback (most recent", 'File "', ">>> ", "E   ", "=====", "_____")
TEST_OUTPUT = ("FAILED ", "FAIL ", "FAIL:", "--- FAIL")
DIAGNOSTICS = ("ERROR ", "ERROR:", "error:", "error[", "Error:", "fatal:", "warning:", "WARNING")
CRASHES = ("panic:", "goroutine ", "thread '", "Exception in thread", "Caused by:", "Uncaught ")
TOOL_OUTPUT = ("npm ERR!", "npm error", "diff --git", "@@ ", "$ ")
OUTPUT_STARTS = PYTHON_OUTPUT + TEST_OUTPUT + DIAGNOSTICS + CRASHES + TOOL_OUTPUT
ERROR_ENDINGS = ("Error:", "Exception:", "Warning:")
COMPILER_MARKS = ("): error", " - error TS", ": error:", ": warning:")
LOG_LEVELS = ("ERROR", "WARN", "INFO", "DEBUG")
CODE_STARTS = ("def ", "async def ", "import ", "@pytest", "#include", "const ", "var ")
CODE_ENDS = ("{", "}", ");", "):")


def split_pasted(text: str) -> tuple[str, str]:
    """The prose and the pasted text. Pasted output is taken to end at the next blank line."""
    prose = list[str]()
    pasted = list[str]()
    has_lines = "\n" in text
    in_output = False
    for _, line, fenced in markdown.lines(text):
        bare = line.strip()
        in_output = bool(bare) and not fenced and (in_output or _is_output(bare))
        if fenced or in_output or (has_lines and _is_source(line)):
            pasted.append(line)
        else:
            prose.append(line)
    return "\n".join(prose).strip(), "\n".join(pasted)


def _is_source(line: str) -> bool:
    bare = line.strip()
    if bare.startswith(("- ", "* ")):
        return False
    is_indented = line.startswith(("    ", "\t"))
    is_assignment = bare.split(maxsplit=2)[1:2] == ["="]
    return is_indented or is_assignment or bare.startswith(CODE_STARTS) or bare.endswith(CODE_ENDS)


def _is_output(line: str) -> bool:
    first = line.partition(" ")[0]
    is_frame = first == "at" and line.rstrip(")")[-1].isdigit() and ":" in line  # at f (a.js:1:2)
    # `src/a.py:12: ...`
    is_located = first.endswith(":") and first[:-1].rpartition(":")[2].isdigit() and "." in first
    return (
        is_frame
        or is_located
        or line.startswith(OUTPUT_STARTS)
        or first.endswith(ERROR_ENDINGS)
        or any(mark in line for mark in COMPILER_MARKS)
        or (line[0] in "[0123456789" and any(level in line for level in LOG_LEVELS))
    )
