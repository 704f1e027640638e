"""The project's own type checker and linter. Only what the change adds is reported."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import ERROR, Finding, Verdict
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.subject import LensInput
from forge_hooks.verify.deep.tools import TOOLS, Complaint, Tool
from forge_hooks.verify.workspace import Workspace


@dataclass
class Job:
    """One tool, on the changed files of one project."""

    tool: Tool
    folder: str
    paths: list[str]
    complaints: list[Complaint] = field(default_factory=list)


def run(lens: str, subject: LensInput) -> LensResult:
    tools = [tool for tool in TOOLS if tool.lens == lens]
    files = subject.files if lens == "lint" else subject.code
    paths = [file.path for file in files if file.is_regular]
    if not any(path.endswith(tool.suffixes) for tool in tools for path in paths):
        return LensResult.not_applicable("no file of its kind changed")
    with subject.copy() as copy:
        jobs, absent = _plan(copy, tools, paths)
        findings = _run(subject, copy, jobs)
    if jobs:
        names = ", ".join(dict.fromkeys(job.tool.name for job in jobs))
        return LensResult(f"{names}: {plural(len(findings), 'new finding')}", Verdict(findings))
    why = f"{absent[0]} is not installed" if absent else "the project has none configured"
    if subject.is_required(lens):
        raise Incomplete(why)
    return LensResult.not_applicable(why)


def _plan(copy: Workspace, tools: list[Tool], paths: list[str]) -> tuple[list[Job], list[str]]:
    """Each file goes to the first tool that can check it. Also names the tools that are absent."""
    jobs = []
    absent = []
    waiting = set(paths)
    for tool in tools:
        projects: dict[str, list[str]] = {}
        for path in sorted(path for path in waiting if path.endswith(tool.suffixes)):
            folder = tool.project_of(copy, path)
            if folder is not None:
                projects.setdefault(folder, []).append(path)
        for folder, chosen in projects.items():
            if tool.is_installed(copy, folder):
                jobs.append(Job(tool, folder, chosen))
                waiting.difference_update(chosen)
            else:
                absent.append(tool.name)
    return jobs, absent


def _run(subject: LensInput, copy: Workspace, jobs: list[Job]) -> list[Finding]:
    """A tool that complains runs again without the change, to see what is new."""
    for job in jobs:
        job.complaints = job.tool.run(copy, job.folder, job.paths)
    complaining = [job for job in jobs if job.complaints]
    if not complaining:
        return []
    subject.undo(copy, subject.files)
    return [f for job in complaining for f in _new(subject, job, _earlier(subject, copy, job))]


def _earlier(subject: LensInput, copy: Workspace, job: Job) -> list[Complaint]:
    """The complaints from before the change, under today's names."""
    if not os.path.isdir(copy.path(job.folder)):
        return []
    renamed = {file.old_path: file.path for file in subject.files}
    old = [subject.change.by_path[path].old_path for path in job.paths]
    found = job.tool.run(copy, job.folder, [p for p in old if os.path.exists(copy.path(p))])
    return [Complaint(renamed.get(path, path), line, text) for path, line, text in found]


def _new(subject: LensInput, job: Job, earlier: list[Complaint]) -> Iterator[Finding]:
    """Where the same complaint is made more often than before, the new lines take the blame."""
    changed = {file.path: file for file in subject.files}

    def identity(complaint: Complaint) -> tuple[str, str]:
        return complaint.path, re.sub(r"\d+", "", complaint.text)  # a message may cite a line

    def is_on_new_line(complaint: Complaint) -> bool:
        return complaint.path in changed and changed[complaint.path].adds(complaint.line)

    known = Counter(map(identity, earlier))
    for complaint in sorted(job.complaints, key=is_on_new_line):
        known[identity(complaint)] -= 1
        if known[identity(complaint)] < 0:
            path, line, text = complaint
            yield Finding(job.tool.lens, job.tool.name, ERROR, text, path=path, line=line)
