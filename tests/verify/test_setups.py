"""Whatever the project's setup, a pass speaks for the code that is in the repository."""

import os
import sys
import sysconfig
import time

import pytest

from tests.scratch import need

TEST = "from {} import RATE\n\n\ndef test_rate():\n    assert RATE == 1\n"
# A build backend that needs no download. It packs all that is under `src`.
BACKEND = """
    import pathlib, zipfile

    def build_wheel(folder, *_, **__):
        paths = pathlib.Path("src").rglob("*.*")
        return pack(folder, {str(path.relative_to("src")): path.read_bytes() for path in paths})

    def build_editable(folder, *_, **__):
        return pack(folder, {"tax.pth": str(pathlib.Path("src").resolve())})

    def pack(folder, files):
        info, name = "tax-1.dist-info", "tax-1-py3-none-any.whl"
        files[f"{info}/METADATA"] = "Metadata-Version: 2.1\\nName: tax\\nVersion: 1\\n"
        files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n"
        files[f"{info}/RECORD"] = "".join(f"{path},,\\n" for path in [*files, f"{info}/RECORD"])
        with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
            for path, content in files.items():
                wheel.writestr(path, content)
        return name
"""
TAX = {
    ".gitignore": ".venv\n__pycache__\n*.so\n_version.py\n",
    "my tax/pyproject.toml": """
        [build-system]
        requires = []
        build-backend = "backend"
        backend-path = ["."]
    """,
    "my tax/backend.py": BACKEND,
    "my tax/src/tax/__init__.py": "RATE = 1\n",
    "app/pytest.ini": "",
    "app/test_app.py": TEST.format("tax"),
}
BREAK = {"my tax/src/tax/__init__.py": "RATE = 22\n"}
COMPILED = {"my tax/src/tax/fast.c": "", "my tax/src/tax/fast.so": ""}


def install(project, *options):
    """Into an environment of its own, which borrows our pytest."""
    environment = project.path / ".venv"
    project.run(sys.executable, "-m", "venv", "--without-pip", environment)
    (next(environment.glob("lib/*/site-packages")) / "ours.pth").write_text(
        sysconfig.get_path("purelib")
    )
    pip = (need("uv"), "pip", "install", "--offline", "--no-cache", "--reinstall")
    done = project.run(*pip, "--python", environment, *options, "./my tax")
    assert done.returncode == 0, done.stderr
    return {"VIRTUAL_ENV": str(environment)}


def later(project, files):
    time.sleep(0.02)  # a file system's clock is coarse
    return project.write(files)


def test_a_sibling_that_is_installed_as_a_copy_is_tested_from_its_source(project):
    project.commit(TAX)
    install(project)
    assert project.verify()["status"] == "PASS"
    assert project.write(BREAK).verify()["status"] == "FAIL"


def test_a_namespace_package_goes_ahead_of_an_installed_release(project):
    project.write({"pyproject.toml": '[project]\nname = "acme-tax"\n'})
    project.commit({"src/acme/tax/__init__.py": "RATE = 1", "test_a.py": TEST.format("acme.tax")})
    assert project.verify()["status"] == "PASS"


def test_an_installed_copy_with_an_extension_must_be_fresh(project):
    project.commit(TAX | COMPILED)
    install(project)
    stamped = next(project.path.glob(".venv/lib/*/site-packages/tax/__init__.py"))
    stamped.write_text("RATE = 1\nVERSION = 1\n")
    assert project.verify()["status"] == "PASS"
    assert "differs from the installed copy" in project.write(BREAK).verify()["incomplete"][0]
    install(project)
    assert project.verify()["status"] == "FAIL"


def test_an_extension_that_is_built_in_place_must_be_fresh(project):
    project.commit(TAX | COMPILED)
    install(project, "-e")
    report = later(project, {"my tax/src/tax/fast.c": "int a;"}).verify()
    assert "fast.c is newer" in report["incomplete"][0]
    assert later(project, {"my tax/src/tax/fast.so": "new"}).verify()["status"] == "PASS"


def test_a_worktree_may_use_the_environment_of_another(project):
    project.commit(TAX)
    first, second = project.worktree("../first"), project.worktree("../second")
    active = install(first, "-e")
    assert second.json("verify", env=active)["status"] == "PASS"
    assert second.write(BREAK).json("verify", env=active)["status"] == "FAIL"


@pytest.mark.parametrize(("module", "status"), [("_version", "INCOMPLETE"), ("other", "FAIL")])
def test_a_worktree_lacks_what_a_build_wrote(project, module, status):
    project.write({"my tax/src/tax/_version.py": "RATE = 1"})
    project.commit(TAX | {"app/test_app.py": TEST.format(f"tax.{module}")})
    active = install(project, "-e")
    assert project.worktree("../linked").json("verify", env=active)["status"] == status


WORKSPACE = {
    ".gitignore": "node_modules\ndist\n",
    "package.json": '{"workspaces": ["tax", "app"], "scripts": {"test": "node --test"}}',
    "tax/package.json": '{"name": "@shop/tax", "main": "dist/index.js"}',
    "tax/src/index.js": "exports.rate = 1",
    "app/package.json": '{"name": "app"}',
    "app/a.test.js": "require('node:test')('a', () => {})",
}
DEPENDS = {"app/package.json": '{"name": "app", "dependencies": {"@shop/tax": "*"}}'}
BUILDS = '{"scripts": {"build": "true", "test": "npm run build && node --test"}}'
USES = {
    "a dependency": (DEPENDS, "INCOMPLETE"),
    "by path": ({"tax/a.test.js": "require('./dist/index.js')"}, "INCOMPLETE"),
    "unused": ({}, "PASS"),
    "an alias": (DEPENDS | {"tsconfig.json": '{"paths": {"@shop/*": ["*/src"]}}'}, "PASS"),
    "the script builds": (DEPENDS | {"package.json": BUILDS}, "PASS"),
}


@pytest.mark.parametrize(("files", "status"), USES.values(), ids=USES)
def test_a_packages_build_must_be_fresh_if_the_tests_load_it(project, files, status):
    need("npm")
    project.commit(WORKSPACE | files | {"tax/dist/index.js": "exports.rate = 1"})
    assert later(project, {"tax/src/index.js": "exports.rate = 2"}).verify()["status"] == status
    later(project, {"tax/dist/index.js": "exports.rate = 2"}).git("add", "-A")
    assert project.verify(project.staged(), force=True)["status"] == "PASS"


def test_a_scratch_copy_goes_through_gits_filters(project):
    for direction in ("clean", "smudge"):
        project.git("config", f"filter.hide.{direction}", "tr a-z n-za-m")
    test = "def test_data():\n    assert open('a.dat').read() == 'new'\n"
    project.commit({".gitattributes": "*.dat filter=hide", "test_a.py": test})
    project.stage({"a.dat": b"new"}).write({"a.dat": b"newer"})
    assert project.verify(project.staged())["status"] == "PASS"


def test_a_sparse_checkout_is_tested_whole(shop):
    shop.commit(
        {"web/pyproject.toml": "[tool.pytest.ini_options]", "web/test_a.py": "def test_a(): 0"}
    )
    shop.commit({"requirements/base.txt": "left-pad\n"})
    shop.git("sparse-checkout", "set", "--cone", "--sparse-index", "other")
    assert shop.verify()["tests"]["counts"]["passed"] == 3
    shop.swap("shop.py", "def total", "def later():\n    import left_pad\n\n\ndef total")
    assert shop.verify()["status"] == "PASS"
    shop.swap("shop.py", "100 - percent", "100 + percent")
    assert shop.verify()["status"] == "FAIL"
    assert not os.path.exists(shop.path / "tests")


def test_a_pass_does_not_speak_for_a_submodule_that_differs(shop):
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", shop.path, "vendor")
    shop.commit({"pytest.ini": "[pytest]\npythonpath = .\ntestpaths = tests\n"})
    assert shop.write({"vendor/litter.txt": ""}).verify()["status"] == "PASS"
    assert "changes of its own" in shop.write({"vendor/shop.py": ""}).verify()["incomplete"][0]
    shop.git("-C", "vendor", "commit", "-am", "empty")
    assert shop.verify()["status"] == "PASS"
    assert "another commit" in shop.verify(shop.staged())["incomplete"][0]


def test_jest_is_given_a_files_name_and_not_a_pattern(project):
    need("jest")
    project.commit(
        {
            "package.json": '{"scripts": {"test": "jest"}}',
            "app/(shop)/[id]/a.test.js": "it('a', () => {})",
            "app/b.test.js": "it('b', () => {})",
        }
    )
    project.swap("app/(shop)/[id]/a.test.js", "'a'", "'c'")
    assert project.verify(predicted=True)["tests"]["counts"]["passed"] == 1
