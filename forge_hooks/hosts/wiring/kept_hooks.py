"""A user's hook that cannot take our lines is kept under another name, and ours runs it."""

from __future__ import annotations

import os
from pathlib import Path

from forge_hooks.core.errors import BadInput
from forge_hooks.hosts.wiring.plan import WiringPlan

SHEBANG = "#!/bin/sh\n"
KEPT = ".before-forge"
MIRROR = ".forge"  # the ending of the folder that a kept hook runs from
# The mirror lies beside the hooks folder, so that a link such as '../../tools/hook' still resolves.
RUNNER = """\
# The earlier hook may go by its own name, or read files beside itself.
# So it runs under that name, in a folder of links to everything here.
hooks=$(CDPATH= cd "$(dirname "$0")" && pwd -P)
[ -x "$hooks/{hook}{kept}" ] || exit 0
mirror=$hooks{mirror}
mkdir -p "$mirror" && echo '*' > "$mirror/.gitignore" &&
  find "$hooks" -mindepth 1 -maxdepth 1 ! -name .gitignore -exec ln -sfn {{}} "$mirror/" \\; &&
  rm -f "$mirror/{hook}" && cp -Pp "$hooks/{hook}{kept}" "$mirror/{hook}" || exit 1
exec "$mirror/{hook}" "$@"
"""


def kept(path: Path) -> Path:
    return path.with_name(path.name + KEPT)


def runner(hook: str) -> str:
    """A script that runs the kept hook."""
    return SHEBANG + RUNNER.format(hook=hook, kept=KEPT, mirror=MIRROR)


def upgraded(text: str, hook: str) -> str:
    """The script with today's runner in place of the one that version 0.1.0 wrote."""
    old = f'earlier="$(dirname "$0")/{hook}{KEPT}"\n[ ! -x "$earlier" ] || exec "$earlier" "$@"\n'
    return text.replace(old, runner(hook).removeprefix(SHEBANG))


def keep(plan: WiringPlan, path: Path) -> None:
    """Plan to set the hook aside. An interrupted run may have copied it there already."""
    target = kept(path)
    if os.path.lexists(target) and plan.read(target) != plan.read(path):
        raise BadInput(f"{target} is in the way; merge it with {path} by hand")
    plan.move(path, target, f"keep the {path.name} hook that was there")


def restore(plan: WiringPlan, path: Path, file: Path, rest: str) -> bool:
    """Plan to put the kept hook back as `file`, if `rest` only runs it. Returns whether it does."""
    if upgraded(rest, path.name) != runner(path.name) or not os.path.lexists(kept(path)):
        return False
    plan.move(kept(path), file, f"put the earlier {path.name} hook back")
    mirror = Path(f"{path.parent.resolve()}{MIRROR}")
    if mirror.is_dir() and mirror not in plan.leftovers and _holds_only_ours(mirror, path.parent):
        plan.leftovers.append(mirror)
    return True


def _holds_only_ours(mirror: Path, hooks: Path) -> bool:
    """A hook may have written a file beside itself, such as a log."""
    return all(
        file.is_symlink() or file.name == ".gitignore" or os.path.lexists(kept(hooks / file.name))
        for file in mirror.iterdir()
    )
