"""The task loop: plan, run, verify, seal.

A task's place on the board in `store` is its state. The steps that move it are `backlog`, `slot`,
`verification` and `seal`, and `gate` alone decides whether it may be sealed. `flow` chains those
steps for a person, and `unattended` for a `drive` through the backlog or toward a `goal`.
"""

# The path is the same on every branch, so one `stat` tells the Stop hook that no drive is on.
DRIVE_MARKER = ".forge/drive.md"
