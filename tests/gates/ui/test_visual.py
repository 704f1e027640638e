import json
import re
import shlex
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.gates.ui import last_run
from forge_hooks.gates.ui.visual import PageAddress, browser, page
from tests.scratch import PROJECT, need

REACHES_OUT = """<!doctype html><title>Remote</title>
<link rel=preconnect href="https://preconnect.example.invalid">
<link rel=stylesheet href="https://style.example.invalid/a.css">
<img alt="" src="http://image.example.invalid/a.png"><img alt="" src="/away">
<script>new WebSocket("ws://socket.example.invalid")</script>"""
SUBTLE = """<!doctype html><title>Subtle</title><body style="font: 16px sans-serif">
<p id=faded style="opacity: .3">Faded by opacity</p>
<div style="height: 40px; overflow: auto"><p style="height: 90px">In view</p>
<p id=scrolled style="color: #bbb">Scrolled away</p></div>
<div style="position: relative"><div style="position: absolute; inset: 0; background: #000"></div>
<p style="position: relative; color: #ddd">On a sibling</p></div>
<p style="opacity: .9; color: #fff; background: #000a">Faded with its background</p>
<p style="color: #888; font-size: 24px">Large</p><button disabled>Inactive</button>
<p style="color: #ddd; position: absolute; width: 1px; height: 1px; overflow: hidden">Unseen</p>"""


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        body = {"/": REACHES_OUT, "/subtle": SUBTLE}.get(self.path)
        self.send_response(302 if self.path == "/away" else 200 if body else 404)
        self.send_header("Location", "http://redirect.example.invalid/")
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((body or "Not here").encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def site():
    pytest.importorskip("playwright")
    need("chromium")
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.usefixtures("site")
def test_each_fault_is_found_and_its_sound_twin_is_not(repo):
    repo.commit({"web/a.html": (PROJECT / "fixtures/ui/faulty.html").read_bytes()})
    report = repo.json("uicheck", "visual", "a.html", cwd="web")
    assert {(finding["rule"], finding["symbol"]) for finding in report["findings"]} == {
        ("low-contrast", "#faint"),
        ("low-contrast", "#on-gradient"),
        ("overflow", "#wide"),
        ("clipped-text", "#cut"),
        ("tap-target", "#less"),
        ("tap-target", "#more"),
        ("invisible-focus", "#bare"),
        ("console-error", None),
    }
    assert [Path(path).read_bytes()[1:4] for path in report["screenshots"]] == [b"PNG"] * 2
    assert {f.id for f in last_run.findings(repo.path)} == {f["id"] for f in report["findings"]}
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.usefixtures("site")
def test_the_design_gate_runs_on_computed_styles(repo):
    path = PROJECT / "fixtures/ui/playful.html"
    assert repo.json("uicheck", "visual", path, "--taste", "playful")["findings"] == []
    report = repo.json("uicheck", "visual", path, "--taste", "brutalist")
    assert "the radius 32px is not brutalist" in [f["message"] for f in report["findings"]]


def test_contrast_is_as_rendered_and_a_page_that_does_not_load_is_no_pass(site):
    with browser.launch() as chromium:

        def visit(path):
            return page.visit(chromium, site + path, "desktop", remote=False, dark=False)

        assert [f.element["selector"] for f in visit("/subtle").faults] == ["#faded", "#scrolled"]
        with pytest.raises(Incomplete, match="404"):
            visit("/gone")
        with pytest.raises(BadInput, match="--remote"):
            visit("/away")


@pytest.mark.usefixtures("site")
def test_a_page_whose_script_never_ends_is_incomplete(tmp_path, monkeypatch):
    monkeypatch.setattr(browser, "TIME_LIMIT", 3)
    (path := tmp_path / "a.html").write_text('<body onload="setTimeout(() => { for (;;); })">Hi')
    with pytest.raises(Incomplete, match="may never end"), browser.launch() as chromium:
        page.visit(chromium, path.as_uri(), "desktop", remote=False, dark=False)


def test_a_page_reaches_nothing_but_this_machine(repo, site, tmp_path):
    """Chromium's own network log is the witness."""
    log, wrapper = tmp_path / "net.json", tmp_path / "chromium"
    command = shlex.join([need("chromium"), f"--log-net-log={log}"])
    wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    wrapper.chmod(0o755)
    repo.write({".forge/config.json": json.dumps({"browser": str(wrapper)})})
    report = repo.json("uicheck", "visual", site)
    assert (report["status"], len(report["incomplete"])) == ("INCOMPLETE", 1)
    refused = " ".join(f["message"] for f in report["findings"] if f["rule"] == "remote-resource")
    assert sorted(re.findall(r"(\w+)\.example", refused)) == ["image", "redirect"]

    recorded = json.loads(log.read_text())
    kinds = {number: name for name, number in recorded["constants"]["logEventTypes"].items()}
    events = [(kinds[event["type"]], event.get("params", {})) for event in recorded["events"]]
    connected = {
        p["address"] for kind, p in events if kind == "TCP_CONNECT_ATTEMPT" and "address" in p
    }
    assert connected == {site.removeprefix("http://")}
    look_ups = {"HOST_RESOLVER_MANAGER_JOB", "DNS_TRANSACTION", "UDP_BYTES_SENT"}
    assert look_ups <= set(kinds.values())
    assert look_ups.isdisjoint(kind for kind, _ in events)


@pytest.mark.parametrize(
    "url",
    [
        "https://example.invalid/",
        "http://localhost.example.invalid/",
        "http://localhost@example.invalid/",
        "http://example.invalid\\@localhost/",
        "file://example.invalid/a.html",
        "ftp://localhost/",
    ],
)
def test_another_machine_is_refused_before_any_browser_starts(url):
    with pytest.raises(BadInput):
        PageAddress.of(url, ".")


def test_loopback_is_always_accepted_and_other_machines_with_remote():
    assert PageAddress.of("localhost:3000", ".").url == "http://localhost:3000"
    assert PageAddress.of("https://example.invalid/", ".", remote=True).remote


def test_no_browser_is_incomplete_with_the_install_command(repo, tmp_path):
    repo.write({"a.html": "<p>Hi"})
    (tmp_path / "git").symlink_to(need("git"))
    done = repo.forge("uicheck", "visual", "a.html", env={"PATH": str(tmp_path)})
    assert (done.returncode, " install " in done.stdout) == (3, True)
