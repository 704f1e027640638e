"""When a session starts: record its baseline, warm the code graph and give the last handoff.

The user is told if git's hook, which a hook manager's install can erase, is gone.
"""

from __future__ import annotations

import os
from contextlib import suppress

from forge_hooks import atlas
from forge_hooks.core.baseline import record_baseline
from forge_hooks.core.git import Repository
from forge_hooks.hosts.agent.conversation import Conversation
from forge_hooks.hosts.agent.event import Answer, Event
from forge_hooks.hosts.wiring import commit_floor
from forge_hooks.memory import handoff
from forge_hooks.report.checklist import as_data

HANDOFF_LIMIT = 3000


def handle(event: Event) -> Answer | None:
    conversation = Conversation(event)
    if event.forked_after is not None:
        from forge_hooks.hosts.agent import fork

        fork.inherit(conversation, event.forked_after)
    if event.environment_file:
        _record_test_runs(event.environment_file)
    if not event.root:
        return None
    repo = Repository(event.root)
    session = conversation.enter(event.root, untouched=True)
    record_baseline(repo, session)
    for each in conversation.sessions():
        each.begin_pause()
    atlas.refresh_in_background(repo)
    note = handoff.read(event.root)
    advice = as_data("The last handoff in this repository", note, HANDOFF_LIMIT) if note else ""
    notice = commit_floor.missing_notice(event.root)
    return Answer(advice=advice, tell_user=f"forge: {notice}" if notice else "")


def _record_test_runs(environment_file: str) -> None:
    """Have test runners leave recordings, in each command that the host starts."""
    import json
    from shlex import quote

    from forge_hooks.runners.node import RECORDER
    from forge_hooks.runners.python import recording

    added = recording.variables("", recording.IN_THE_TREE, {})
    values = {name: quote(value) for name, value in added.items() if value}
    values["PYTHONPATH"] += '"${PYTHONPATH:+:$PYTHONPATH}"'  # the user's own follows ours
    lines = [f"export {name}={value}" for name, value in values.items()]
    # Node would refuse to start without the file, as after we were uninstalled.
    preload = quote(f"--require {json.dumps(RECORDER, ensure_ascii=False)}")
    node = f'export NODE_OPTIONS={preload}"${{NODE_OPTIONS:+ $NODE_OPTIONS}}"'
    lines.append(f"if [ -r {quote(RECORDER)} ]; then {node}; fi")
    with suppress(OSError), open(environment_file, "ab") as file:
        file.write(os.fsencode("".join(f"\n{line}" for line in lines) + "\n"))
