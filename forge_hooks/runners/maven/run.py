"""Starting Maven."""

from __future__ import annotations

from forge_hooks.runners.driver import Launch, Request
from forge_hooks.runners.jvm.run import JvmDriver, reader, wrapper


class Maven(JvmDriver):
    def launch(self, request: Request) -> Launch:
        program = wrapper(request.folder, "mvnw", ".mvn/wrapper/maven", "~/.m2") or "mvn"
        return Launch([program, "test"], ["-B"], reader(request, "target/surefire-reports"))


DRIVER = Maven()
