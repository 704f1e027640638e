"""Where a project's Python packages are installed."""

from forge_hooks.core.config import Config
from forge_hooks.languages.python.environment import find_environment


def homes(root: str, config: Config, folder: str) -> list[str]:
    environment = find_environment(root, config, folder)
    return environment.site_packages if environment else []
