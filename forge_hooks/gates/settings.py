"""Changes that loosen the gates themselves: settings, waivers, allowlists and wiring."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from forge_hooks.core import config, hook_files, trust, waivers
from forge_hooks.core.change import RANGE, TREE, Change
from forge_hooks.core.changed_file import ADDED, ChangedFile
from forge_hooks.core.errors import BadInput
from forge_hooks.core.settings import GATE_MODES, OPT_IN, SETTINGS
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict

ALLOWLISTS = (".gitleaksignore", ".gitleaks.toml", ".betterleaksignore", ".betterleaks.toml")
DESIGN_REFERENCE = ".forge/design.json"
OUR_HOOK = rb"(?m)^[^#\n]*\bforge-(?:hooks|precommit|secrets|symbols|completion|verify|scan|spec)\b"
FIX = "undo this edit, or leave it for a person to make"


def check(change: Change) -> Verdict:
    findings = []
    if config.PATH in change.by_path:
        findings += [
            Finding("settings", "bad-setting", WARNING, fault, path=config.PATH)
            for fault in change.config.faults()
        ]
    if change.scope == TREE:
        return Verdict(findings)
    # In a range the edit applies, and is listed for the reviewer.
    in_review = change.scope == RANGE
    severity = WARNING if in_review else change.conduct_severity
    for file in change.files:
        try:
            loosened = list(_loosened(file))
        except BadInput as damage:  # a finding, so that the other gates still have their say
            fix = "mend the file, or undo this edit"
            findings.append(Finding("settings", "damaged-file", ERROR, str(damage), fix=fix))
            continue
        if loosened and (in_review or not _is_a_persons(change, file)):
            fix = FIX if change.strict and not in_review else ""
            findings += [
                Finding("settings", rule, severity, message, path=file.path, fix=fix)
                for rule, message in loosened
            ]
    return Verdict(findings)


def _is_a_persons(change: Change, file: ChangedFile) -> bool:
    approved = trust.is_approved(change.repo.root, file.path, file.content)
    return approved or change.is_inherited(file.old_path, change.after.read(file.old_path))


def _loosened(file: ChangedFile) -> Iterator[tuple[str, str]]:
    if config.PATH in (file.path, file.old_path):
        yield from (("loosened-setting", message) for message in _looser_settings(file))
    elif file.path == waivers.PATH:
        known = waivers.parse(_sound(file.old_content, waivers.parse))
        for key, waiver in waivers.parse(file.content).items():
            if key not in known:
                what = f"{waiver.get('rule')} in {waiver.get('path') or 'the change'}"
                yield "new-waiver", f"a waiver is added for {what} ({key}): {waiver.get('reason')}"
    elif file.path in ALLOWLISTS and file.added:
        yield "allowlist-edited", "the allowlist of secrets gains lines"
    elif file.old_path == DESIGN_REFERENCE and file.status != ADDED:
        yield "loosened-setting", "the design reference is changed"
    elif file.old_path in hook_files.ALL and _unwires(file):
        yield "hook-removed", "a hook that runs the gates is removed or switched off"


def _sound(content: bytes | None, parse: Callable[[bytes | None], object]) -> bytes | None:
    """None for a damaged old version, which this change may be mending."""
    try:
        parse(content)
    except BadInput:
        return None
    return content


def _looser_settings(file: ChangedFile) -> Iterator[str]:
    import json

    old = config.Config.parse(_sound(file.old_content, config.Config.parse)).values
    new = config.Config.parse(file.content if file.path == config.PATH else None).values
    for key, setting in SETTINGS.items():
        before = old.get(key, setting.default)
        after = new.get(key, setting.default)
        if setting.guarded and before != after and not _is_stricter(key, before, after):
            yield f"{key} changes from {json.dumps(before)} to {json.dumps(after)}"


def _is_stricter(key: str, before: object, after: object) -> bool:
    if SETTINGS[key].check(before) or SETTINGS[key].check(after):
        return False
    if key == "gates" and isinstance(before, dict) and isinstance(after, dict):
        return all(_rank(after, gate) >= _rank(before, gate) for gate in before | after)
    if isinstance(before, int | float) and isinstance(after, int | float):
        return after < before if key == "blastRadius" else after > before
    return False


def _rank(modes: dict[str, str], gate: str) -> int:
    return GATE_MODES.index(modes.get(gate, "off" if gate in OPT_IN else "on"))


def _unwires(file: ChangedFile) -> bool:
    import re

    is_in_place = file.path == file.old_path  # no host reads it under another name
    old = file.old_content or b""
    new = (is_in_place and file.content) or b""
    before, after = (len(re.findall(OUR_HOOK, content)) for content in (old, new))
    was_off, is_off = (re.search(rb'"disableAllHooks"\s*:\s*true', c) for c in (old, new))
    return after < before or bool(is_off and not was_off)
