"""The limits in Gradle's build file."""

from forge_hooks.runners.jvm.limits import read

__all__ = ["read"]
