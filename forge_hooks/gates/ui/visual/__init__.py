"""The checks that need a browser. They run the page's scripts, so no hook runs them."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote, urlsplit

from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import suffix
from forge_hooks.core.root import relative_to
from forge_hooks.core.text import clip
from forge_hooks.core.verdict import WARNING, Finding, Verdict
from forge_hooks.gates.ui import rules
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import DARK, LIGHT, Declaration, Place, StyleRule, StyleSource
from forge_hooks.gates.ui.rules.subject import Standard
from forge_hooks.gates.ui.visual import browser, page
from forge_hooks.gates.ui.visual.faults import PageFault


@dataclass
class PageAddress:
    url: str
    name: str  # as findings give it
    remote: bool = False

    @classmethod
    def of(cls, given: str, root: str, *, remote: bool = False) -> PageAddress:
        if re.match(r"(localhost|127\.0\.0\.1):\d", given):
            given = f"http://{given}"
        if not re.match(r"(?i)[a-z][\w+.-]*://", given):
            return cls._of_file(given, root, remote)
        try:
            parts = urlsplit(given)
            is_local = browser.is_local(given)
        except ValueError as error:
            raise BadInput(f"{given} is not an address: {error}") from None
        if parts.scheme == "file" and is_local:
            return cls._of_file(unquote(parts.path), root, remote)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise BadInput(f"{given} is neither a file nor an http address")
        name = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
        if not (is_local or remote):
            raise BadInput(f"{name} is not on this machine; add --remote to open it")
        return cls(given, name, remote)

    @classmethod
    def _of_file(cls, path: str, root: str, remote: bool) -> PageAddress:
        if not os.path.exists(path):
            raise BadInput(f"{path} does not exist")
        if suffix(path) not in (".html", ".htm", ".xhtml"):
            raise BadInput(f"{path} is not an HTML page; for an app, give its server's address")
        return cls(Path(path).absolute().as_uri(), relative_to(root, path) or path, remote)


def check(
    target: PageAddress, standard: Standard, *, program: str | None = None, dark: bool = False
) -> tuple[Verdict, dict[str, bytes]]:
    """The verdict, and a screenshot of each view by its file name."""
    with browser.launch(program, remote=target.remote) as chromium:
        visits = {
            view: page.visit(chromium, target.url, view, remote=target.remote, dark=dark)
            for view in page.VIEWS
        }
    place = Place(target.name, 0)
    verdict = rules.weigh(_computed(visits["desktop"], place, dark), standard)
    verdict.findings += _findings(visits, place)
    for url, kind in (visits["desktop"].refused | visits["phone"].refused).items():
        address = clip(url.partition("?")[0], 120)
        if kind in ("stylesheet", "script"):  # without these, it is another page that was judged
            verdict.incomplete.append(
                f"the page needs the {kind} {address}; add --remote to get it"
            )
        else:
            message = f"{address} was not fetched"
            fix = "serve it yourself, or add --remote"
            verdict.findings.append(
                place.finding("remote-resource", WARNING, message, fix, address)
            )
    stem = re.sub(r"\W+", "-", target.name.partition("://")[2] or target.name).strip("-")[-80:]
    scheme = "-dark" if dark else ""
    return verdict, {f"{stem}-{view}{scheme}.png": seen.screenshot for view, seen in visits.items()}


def _findings(visits: dict[str, page.Visit], place: Place) -> list[Finding]:
    """A fault that both views have is one finding."""
    found: dict[tuple[str, str], tuple[PageFault, set[str]]] = {}
    for view, seen in visits.items():
        for fault in seen.faults:
            # What a page logs may hold a secret, and an anchor is stored.
            digest = sha256(ascii(fault.cause).encode()).hexdigest()
            key = fault.rule, fault.element["selector"] if fault.element else digest
            found.setdefault(key, (fault, set()))[1].add(view)
    findings = []
    for (rule, anchor), (fault, views) in found.items():
        message = f"{fault.cause} (at {views.pop()} width)" if len(views) == 1 else fault.cause
        element = fault.element
        if element:
            words = f' "{element["text"]}"' if element["text"] else f" at {element['selector']}"
            message = f"<{element['tag']}>{words}: {message}"
        finding = place.finding(rule, fault.severity, message, fault.fix, anchor)
        finding.symbol = element["selector"] if element else None
        findings.append(((fault.cause, fault.severity), finding))
    return rules.folded(findings)


def _computed(seen: page.Visit, place: Place, dark: bool) -> Design:
    """The styles that the browser arrived at, as if a stylesheet had spelled them out."""
    computed = [
        StyleRule(
            (tag,), DARK if dark else LIGHT, (), [Declaration(*pair, place) for pair in pairs]
        )
        for tag, pairs in seen.styles
    ]
    return Design([StyleSource(place.path, computed)])
