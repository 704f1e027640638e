"""Running gates on a change, with the settings and waivers that apply to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module

from forge_hooks.core import waivers
from forge_hooks.core.change import TREE, Change
from forge_hooks.core.changed_file import lines_at
from forge_hooks.core.errors import BadInput, cause_of
from forge_hooks.core.paths import CODE, CONFIG, DATA, DOCS, INTERNAL, TEST
from forge_hooks.core.settings import OPT_IN
from forge_hooks.core.verdict import NOTE, WARNING, Finding, Verdict
from forge_hooks.gates.cleared import Clearances
from forge_hooks.project.files import kind_of

ANY = (CODE, TEST, DOCS, CONFIG, DATA, INTERNAL)
# Each gate, with the kinds of file that can concern it. Only then is its module loaded.
GATES = {
    "symbols": ANY,
    "secrets": ANY,
    "conflicts": ANY,
    "syntax": ANY,
    "scan": ANY,
    "spec": ANY,
    "weakening": (CODE, TEST, CONFIG),
    "shortcuts": (CODE, TEST, CONFIG),
    "completion": ANY,
    "settings": ANY,
    "uicheck": (CODE, DATA),
}
# These find the same faults in a whole tree as in a change, so an unused waiver there is stale.
# Not so `secrets`, which stay in the history, or `uicheck`, some of whose findings take a browser.
CONTENT_GATES = ("symbols", "conflicts", "syntax", "scan")


def judge(change: Change, gates: Iterable[str] | None = None) -> Verdict:
    """The verdict of these gates, or of the whole floor."""
    if gates is None:
        gates = [g for g in GATES if g not in OPT_IN or g in change.config["gates"]]
    chosen = [gate for gate in gates if change.config.gate_mode(gate) != "off"]
    # A range can hide a secret in commits that cancel out, and a merge a clash between its sides.
    everything = not change.files or bool(change.sides)
    clearances = Clearances(change)
    # Lazily, so that the first gate's child process does not wait for the others to be chosen.
    due = (g for g in chosen if not clearances.covers(g) and (everything or concerns(g, change)))
    started = {gate: _start(gate, change) for gate in due}
    if "secrets" not in chosen:  # the other gates, and tests that run beside them, may quote one
        started["secrets"] = lambda: _learn_secrets(change)
    # In reverse, so that the first gate's child process has the longest time to work.
    verdicts = {gate: started[gate]() for gate in reversed(started)}
    clearances.add(gate for gate, verdict in verdicts.items() if _is_silent(verdict))
    return settle(change, Verdict.merge(verdicts.values()), chosen)


def concerns(gate: str, change: Change) -> bool:
    """Whether the change holds a kind of file that the gate looks at."""
    kinds = GATES[gate]
    return any(kinds is ANY or kind_of(file) in kinds for file in change.files)


def settle(change: Change, verdict: Verdict, gates: Iterable[str] = ()) -> Verdict:
    """Quote each finding's line, then apply `warn` modes and waivers. `gates` all ran."""
    _quote_sources(change, verdict.findings)
    for finding in verdict.errors:
        if change.config.gate_mode(finding.gate) == "warn":
            finding.severity = WARNING
    if not verdict.findings and change.scope != TREE:
        return verdict
    excused = change.read_trusted(waivers.PATH, waivers.parse)
    if excused:
        found = {finding.id for finding in verdict.findings}
        verdict.findings = [finding for finding in verdict.findings if finding.id not in excused]
        verdict.details["waived"] = [{"id": i, **excused[i]} for i in excused if i in found]
        if change.scope == TREE and not verdict.incomplete:
            checked = set(gates).intersection(CONTENT_GATES)
            verdict.findings += [
                _stale(key, waiver["path"])
                for key, waiver in excused.items()
                if key not in found and waiver.get("gate") in checked
                if _was_read(change, waiver.get("path"))
            ]
    return verdict


def _start(gate: str, change: Change) -> Callable[[], Verdict]:
    """Start one gate, and return what finishes it. A fault in it spares the others."""
    try:
        module = import_module(f"forge_hooks.gates.{gate}")
        check: Callable[[], Verdict] = (
            module.start(change) if hasattr(module, "start") else lambda: module.check(change)
        )
    except Exception as error:
        failure = _failure(gate, error)
        return lambda: failure

    def finish() -> Verdict:
        try:
            return check()
        except Exception as error:
            return _failure(gate, error)

    return finish


def _is_silent(verdict: Verdict) -> bool:
    return not (verdict.findings or verdict.incomplete or verdict.details)


def _learn_secrets(change: Change) -> Verdict:
    from forge_hooks.core.secrets.added import learn

    try:
        learn(change)
    except Exception as error:
        return _failure("secrets", error)
    return Verdict()


def _failure(gate: str, error: Exception) -> Verdict:
    if isinstance(error, BadInput):  # the user's to mend, whichever gate met it
        raise error
    return Verdict(incomplete=[f"{gate}: {cause_of(error)}"])


def _quote_sources(change: Change, findings: list[Finding]) -> None:
    wanted: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.source is None and finding.path and finding.line:
            wanted.setdefault(finding.path, []).append(finding)
    for path, group in wanted.items():
        lines = lines_at(change.after, path, {finding.line or 0 for finding in group})
        for finding in group:
            finding.source = lines.get(finding.line or 0, "")


def _was_read(change: Change, path: object) -> bool:
    return isinstance(path, str) and (path in change.by_path or change.after.chunks(path) is None)


def _stale(key: str, path: str) -> Finding:
    from forge_hooks.core.invocation import forge_command

    message = f"the waiver {key} for {path} excuses nothing"
    fix = f"run `{forge_command('waive', '--remove', key)}`"
    return Finding("waivers", "stale-waiver", NOTE, message, path=waivers.PATH, fix=fix)
