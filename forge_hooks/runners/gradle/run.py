"""Starting Gradle."""

from __future__ import annotations

import os

from forge_hooks.runners.driver import Launch, Request
from forge_hooks.runners.jvm.run import JvmDriver, reader, wrapper

GRADLE_OPTIONS = [
    "--continue",
    "--no-build-cache",
    "--console=plain",
    "-Porg.gradle.java.installations.auto-download=false",
]


class Gradle(JvmDriver):
    def launch(self, request: Request) -> Launch:
        home = os.environ.get("GRADLE_USER_HOME", "~/.gradle")
        program = wrapper(request.folder, "gradlew", "gradle/wrapper/gradle", home) or "gradle"
        read = reader(request, "build/test-results/*")
        return Launch([program, "cleanTest", "test"], GRADLE_OPTIONS, read)


DRIVER = Gradle()
