"""Credentials in what a change adds.

`search` runs the detectors of `core.secrets` over a change, its commits and their messages, and
`findings` decides what each secret means for the verdict.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.change import Change
    from forge_hooks.core.verdict import Verdict


def check(change: Change) -> Verdict:
    from forge_hooks.gates.secrets import search

    return search.check(change)
