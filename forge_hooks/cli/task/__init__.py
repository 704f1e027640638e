"""`forge task`: plan, run, verify and seal tasks.

Each command stands with its options in one of the modules here, and imports only what it needs.
"""

from forge_hooks.cli.options import Group
from forge_hooks.cli.task import afterwards, drives, planning, work

COMMAND = Group(
    {
        "ask": planning.ask,
        "run": work.run,
        "verify": work.verify,
        "done": work.done,
        "next": drives.next_step,
        "loop": drives.loop,
        "halt": drives.halt,
        "status": planning.status,
        "drop": planning.drop,
        "reopen": afterwards.reopen,
        "learn": afterwards.learn,
        "quick": planning.quick,
        "review": afterwards.review,
        "merge": afterwards.merge,
    },
    default="status",
)
