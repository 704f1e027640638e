"""Records what each test depends on, from inside the project's own interpreter.

It uses the standard library alone, runs on Python 3.8 and later, and must never alter a result.

    journal    which inputs belong to which test, import, fixture or cache
    calls      seeing a function's first call in each test, at next to no cost for later ones
    keepers    telling the functions that keep what they work out, with the help of `places`
    factories  finding the functions whose results a `defaultdict` keeps
    access     seeing imports, files, folders and child processes
    variables  seeing which environment variables are asked for
    indirect   what a test depends on without touching it
    session    the results, and the file that is written at the end; `masking` and `pacing` serve it
    for_pytest, for_unittest   following each runner
"""

from __future__ import annotations

import os


def start(startup_folder: str) -> None:
    root = os.environ.get("FORGE_RECORD_ROOT") or _work_tree(os.getcwd())
    folder = os.environ["FORGE_RECORD"]
    if not root:
        return
    if not os.path.isabs(folder):
        local = os.path.join(root, ".forge", "local")
        if not os.path.isdir(local):  # git would not ignore what we wrote
            return
        folder = os.path.join(local, "runs")
    from .session import Session

    Session(os.path.realpath(root), folder, startup_folder).watch()


def _work_tree(folder: str) -> str:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return ""
        folder = os.path.dirname(folder)
    return folder
