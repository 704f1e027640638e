"""`cargo test`, whose only report is what it prints."""

from __future__ import annotations

from forge_hooks.runners.launch import Launch, Request


def launch(request: Request) -> Launch:
    return Launch(["cargo", "test", "--workspace"], ["--no-fail-fast"])
