"""`forge doctor`: fire each wire, and say what is missing."""

from __future__ import annotations

from dataclasses import asdict

from forge_hooks.cli.options import Args, Subcommand, print_json
from forge_hooks.core.git import Repository
from forge_hooks.core.verdict import EXIT_STATUS, FAIL, PASS
from forge_hooks.hosts.doctor import examine
from forge_hooks.report.redact import redact
from forge_hooks.report.terminal import table


def run(args: Args) -> int:
    wires = examine(Repository.find())
    status = FAIL if any(wire.status == FAIL for wire in wires) else PASS
    if args.json:
        print_json({"status": status, "wires": [redact(asdict(wire)) for wire in wires]})
    else:
        rows = [(wire.name, wire.status, redact(wire.detail)) for wire in wires]
        print(table(("wire", "status", "detail"), rows))
    return EXIT_STATUS[status]


COMMAND = Subcommand(run)
