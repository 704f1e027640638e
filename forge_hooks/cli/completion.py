"""`forge completion`: test evidence and weakened tests, without the other gates."""

from forge_hooks.cli.gate import gate_command

COMMAND = gate_command("weakening", "shortcuts", "completion")
