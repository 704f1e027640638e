"""The tokens that a goal has cost, from the transcripts that Claude Code keeps of the session."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from forge_hooks.tasks.goal.contract import Contract
from forge_hooks.tasks.store import markdown

KINDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


def update(contract: Contract) -> int | None:
    """Add the tokens spent since the last update, and return the total.

    None if the session has no transcript.
    """
    session = contract.board.session
    if not session:
        return markdown.count(contract["budget-spent"])
    projects = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "projects")
    files = [*projects.glob(f"*/{session}.jsonl"), *projects.glob(f"*/{session}/**/*.jsonl")]
    if not files:
        return None
    since = contract["budget-spent"].partition("since:")[2].strip()
    # A reply takes several lines, and each repeats its usage.
    replies = dict(reply for file in files for reply in _replies(file, since or _now()))
    return restart(contract, sum(replies.values()))


def restart(contract: Contract, more: int = 0) -> int:
    """Add `more` tokens, count from now on, and return the total."""
    spent = markdown.count(contract["budget-spent"]) + more
    contract.fields["budget-spent"] = f"{spent} · since: {_now()}"
    return spent


def _replies(file: Path, since: str) -> Iterator[tuple[str, int]]:
    """The id and token count of each model reply in a transcript after the time `since`."""
    with file.open("rb") as lines:
        for line in lines:
            with suppress(ValueError, KeyError, TypeError, AttributeError):  # not a model's reply
                if b'"usage"' not in line:
                    continue
                entry = json.loads(line)
                if entry["timestamp"] > since:
                    reply = entry["message"]
                    tokens = sum(reply["usage"].get(kind) or 0 for kind in KINDS)
                    yield reply.get("id") or entry["timestamp"], tokens


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
