"""One page at one size: load it, measure it and photograph it."""

from __future__ import annotations

import math
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import ERROR, WARNING
from forge_hooks.gates.ui.visual import faults
from forge_hooks.gates.ui.visual.browser import is_local
from forge_hooks.gates.ui.visual.faults import PageFault

if TYPE_CHECKING:
    from playwright.sync_api import Browser, ConsoleMessage, Page, Request, Route

VIEWS = {"desktop": (1280, 800), "phone": (390, 844)}
MARK_COLOURS = {ERROR: "#d6006c", WARNING: "#a85a00"}
LABEL_ROOM = 36  # pixels
TIMEOUT = 2000  # milliseconds to wait for the requests that follow the load


@dataclass
class Visit:
    faults: list[PageFault] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # each address, and what it was for
    styles: list[tuple[str, list[tuple[str, str]]]] = field(default_factory=list)
    screenshot: bytes = b""


def visit(browser: Browser, url: str, view: str, *, remote: bool, dark: bool) -> Visit:
    (width, height) = VIEWS[view]
    seen = Visit()
    with browser.new_context(
        viewport={"width": width, "height": height},
        has_touch=view == "phone",
        color_scheme="dark" if dark else "light",
        service_workers="block",
        accept_downloads=False,
    ) as context:
        page = context.new_page()
        _listen(page, seen, remote=remote)
        _load(page, url, seen)
        _measure(page, seen, view)
    return seen


def _listen(page: Page, seen: Visit, *, remote: bool) -> None:
    def report(text: str) -> None:
        fix = "open the page with the browser's console, and mend the cause"
        severity = WARNING if seen.refused else ERROR  # our own refusal may be the cause
        seen.faults.append(PageFault("console-error", severity, clip(text, 300), fix))

    def on_console(message: ConsoleMessage) -> None:
        source = message.location.get("url", "")
        is_ours = source in seen.refused or (not remote and "ERR_NAME_NOT_RESOLVED" in message.text)
        if message.type == "error" and not is_ours and not source.endswith("/favicon.ico"):
            is_about_source = message.text.startswith("Failed to load")
            report(f"{message.text} ({source})" if is_about_source else message.text)

    def on_request(request: Request) -> None:
        if not is_local(request.url):
            seen.refused[request.url] = request.resource_type

    def refuse(route: Route) -> None:
        route.abort("blockedbyclient")

    page.on("console", on_console)
    page.on("pageerror", lambda error: report(f"a script threw {error.name}: {error.message}"))
    if not remote:
        page.on("request", on_request)
        page.context.route(lambda url: not is_local(url), refuse)


def _load(page: Page, url: str, seen: Visit) -> None:
    from playwright.sync_api import Error, TimeoutError

    try:
        response = page.goto(url)
        with suppress(TimeoutError):  # a page that polls is never idle
            if not url.startswith("file:"):
                page.wait_for_load_state("networkidle", timeout=TIMEOUT)
    except Error as error:
        elsewhere = next((u for u, kind in seen.refused.items() if kind == "document"), None)
        if elsewhere:
            raise BadInput(f"{url} leads to {elsewhere}; add --remote to follow it") from None
        cause = error.message.splitlines()[0].removeprefix("Page.goto: ").partition(" at ")[0]
        raise Incomplete(f"{url} did not load: {cause}") from None
    if response and response.status >= 400:
        raise Incomplete(f"{url} answered with status {response.status}")


def _measure(page: Page, seen: Visit, view: str) -> None:
    probe = page.evaluate_handle(Path(__file__).with_name("probe.js").read_text())

    def ask(question: str, argument: object = None) -> Any:
        return probe.evaluate(f"(probe, argument) => probe.{question}(argument)", argument)

    def photograph() -> bytes:
        return page.screenshot(full_page=True, clip=extent)

    extent = ask("extent")
    with_text = photograph()
    ask("hideText")
    images = [b64encode(image).decode() for image in (with_text, photograph())]
    seen.faults += faults.low_contrast(ask("texts", images))
    seen.faults += faults.overflow(ask("overflowing"))
    seen.faults += faults.clipped(ask("clipped"))
    seen.styles = ask("styles")
    if view == "phone":
        seen.faults += faults.small_targets(ask("targets"))
    page.keyboard.press("Shift")  # focus shows only for someone who is using the keyboard
    seen.faults += faults.no_focus_ring(ask("withoutFocusRing"))
    marks = _marks(seen.faults)
    ask("outline", marks)
    seen.screenshot = photograph() if marks else with_text


def _marks(found: list[PageFault]) -> list[dict[str, Any]]:
    """One frame for each element, labelled with all that is wrong with it."""
    marks: dict[str, dict[str, Any]] = {}
    for fault in sorted(found, key=lambda fault: fault.severity):
        element = fault.element
        if element:
            frame = {"box": element["box"], "label": "", "colour": MARK_COLOURS[fault.severity]}
            mark = marks.setdefault(element["selector"], frame)
            mark["label"] = f"{mark['label']} {fault.rule}".strip()
    for before, mark in reversed(list(pairwise(marks.values()))):
        is_next = math.dist(before["box"][:2], mark["box"][:2]) < LABEL_ROOM
        if is_next and before["label"] == mark["label"]:  # it would only hide its neighbour
            mark["label"] = ""
    return list(marks.values())
