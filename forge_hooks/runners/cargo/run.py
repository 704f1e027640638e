"""Starting `cargo test`, whose only report is what it prints."""

from __future__ import annotations

from forge_hooks.runners.driver import Driver, Launch, Request


class Cargo(Driver):
    is_compiled = True
    unreachable = (
        r"failed to get `[^`]*` as a dependency",
        r"failed to download",
        r"you're using offline mode",
        r"requires rustc \d",
        r"rustup could not choose",
        r"toolchain '[^']*' is not installed",
    )

    def launch(self, request: Request) -> Launch:
        return Launch(["cargo", "test", "--workspace"], ["--no-fail-fast"])


DRIVER = Cargo()
