"""Where a project's JavaScript packages are installed."""

import os

from forge_hooks.core.config import Config
from forge_hooks.core.root import main_checkout

# A package manager rewrites one of these at each install, even of a scoped package.
# pnpm's `.modules.yaml` holds a date, and so differs on each of a CI's machines.
RECORDS = (".package-lock.json", ".pnpm/lock.yaml", ".yarn-state.yml", ".yarn-integrity")


def homes(root: str, config: Config, folder: str) -> list[str]:
    tops = filter(None, (root, main_checkout(root)))
    names = ("", *RECORDS)
    return [os.path.join(top, folder, "node_modules", name) for top in tops for name in names]
