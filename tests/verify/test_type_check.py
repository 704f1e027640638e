"""The project's own compiler runs beside the tests, and only new errors count."""

import json
import os

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.evidence.standing import standings
from tests.scratch import need

OPTIONS = {"compilerOptions": {"strict": True, "lib": ["es5"], "types": []}, "include": ["src"]}
PACKAGE = {"scripts": {"test": "node --test"}, "devDependencies": {"typescript": "*"}}
PADDING = "Enough to show a rename. " * 9
OLD_FAULT = f"// {PADDING}\n" + "const shape = { a: 1 };\nexport const old = shape.missing;\n"


@pytest.fixture
def typed(project):
    project.commit(
        {
            ".gitignore": "node_modules\n",
            "package.json": json.dumps(PACKAGE),
            "tsconfig.json": json.dumps(OPTIONS),
            "src/old.ts": OLD_FAULT,
            "a.test.js": "require('node:test')('a', () => {})",
        }
    )
    return project


def errors(report):
    return [(f["path"], f["line"]) for f in report["findings"] if f["rule"] == "type-error"]


def test_only_new_errors_count(typed):
    os.makedirs(typed.path / "node_modules/.bin")
    os.symlink(need("tsc"), typed.path / "node_modules/.bin/tsc")
    typed.write({"src/old.ts": None, "src/moved.ts": OLD_FAULT.replace("1 }", "1, b: 2 }")})
    report = typed.stage().verify()
    assert (report["status"], report["types"][0]["old"]) == ("PASS", 1)
    assert all(s.is_verified for s in standings(WorkTree(typed.open()), Config({})).values())
    assert "types" not in typed.verify()
    typed.swap("src/moved.ts", "missing;\n", "missing;\nshape.missing;\n")
    report = typed.verify()
    assert (report["status"], errors(report)) == ("FAIL", [("src/moved.ts", 4)])
    assert typed.git("status", "--short").count("\n") <= 1


def test_a_compiler_that_is_not_installed_holds_only_a_change_to_its_sources(typed):
    need("node")
    assert typed.write({"b.js": ""}).verify()["status"] == "PASS"
    assert "is not installed" in typed.write({"src/new.ts": ""}).verify()["incomplete"][0]
