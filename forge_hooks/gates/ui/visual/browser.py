"""Starting a real Chromium that, unless told otherwise, can reach nothing but this machine."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.invocation import install_command

if TYPE_CHECKING:
    from playwright.sync_api import Browser

PROGRAMS = (
    "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)  # fmt: skip
TIME_LIMIT = 90  # seconds
LOOPBACK = ("localhost", "127.0.0.1", "::1")
QUIET = (
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--force-color-profile=srgb",
)  # fmt: skip
# Intercepting requests would miss redirects, sockets and prefetches. This is below all of them.
LOCAL_ONLY = (
    "--host-resolver-rules=MAP * ~NOTFOUND, "
    + ", ".join(f"EXCLUDE {host}" for host in (*LOOPBACK, "*.localhost")),
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


def is_local(url: str) -> bool:
    parts = urlsplit(url.replace("\\", "/"))  # as a browser reads it
    host = parts.hostname or ""
    return not host or host in LOOPBACK or host.endswith(".localhost")


def find(program: str | None = None) -> str:
    """`program` is the `browser` setting."""
    found = next(filter(None, map(shutil.which, [program] if program else PROGRAMS)), None)
    if found:
        return found
    if program:
        raise Incomplete(f"the browser setting names {program}, which is not a program here")
    install = "brew install --cask chromium" if sys.platform == "darwin" else "apt install chromium"
    raise Incomplete(f"no Chromium is on PATH; run `{install}`, or name one in the browser setting")


@contextmanager
def launch(program: str | None = None, *, remote: bool = False) -> Iterator[Browser]:
    """Whatever goes wrong with the browser, at its start or later, is `Incomplete`."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        install = install_command("playwright")
        raise Incomplete(f"Playwright is not installed; run `{install}`") from None
    executable = find(program)
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # where the sandbox will not start
    try:
        with sync_playwright() as playwright:
            flags = [*QUIET, *(() if remote else LOCAL_ONLY)]
            browser = playwright.chromium.launch(
                executable_path=executable, args=flags, chromium_sandbox=not is_root
            )
            try:
                with _deadline(browser):
                    yield browser
            finally:
                browser.close()
    except Error as error:
        raise Incomplete(f"the browser failed: {error.message.splitlines()[0]}") from None


@contextmanager
def _deadline(browser: Browser) -> Iterator[None]:
    """Playwright waits for ever on a page whose script never ends. So a second page keeps time."""
    clock = browser.new_page()

    def close_pages(_: object) -> None:
        for context in browser.contexts:
            context.close()

    clock.on("console", close_pages)
    clock.evaluate("delay => { setTimeout(console.log, delay, 'late') }", TIME_LIMIT * 1000)
    try:
        yield
    except Exception:
        if not clock.is_closed():
            raise
        cause = "one of its scripts may never end"
        raise Incomplete(f"the page was not measured within {TIME_LIMIT} s; {cause}") from None
