"""Honest code whose names come from somewhere unusual, each beside a fault that still counts."""

import json

from tests.gates.symbols.languages import judge


def errors(repo, files):
    return sorted((f.path, f.symbol) for f in judge(repo, files).errors)


def test_methods_that_are_written_outside_their_class(repo):
    cart = """
        from fastcore.basics import patch, store_attr
        class Cart:
            def __init__(self): self.items = []
        class Till:
            def __init__(self, rate): store_attr()
        @patch
        def total(self: Cart): self.summed = True
        def plain(self: Cart): ...
        def use(cart: Cart, till: Till):
            return cart.total(), cart.summed, till.rate, cart.plain()
    """
    files = {"requirements.txt": "fastcore\n", "cart.py": cart}
    assert errors(repo, files) == [("cart.py", "plain")]


def test_a_folder_named_after_a_package_that_ros_declares(repo):
    files = {
        "rclpy/package.xml": "<package><exec_depend>rclpy</exec_depend></package>\n",
        "rclpy/setup.py": "",
        "tools/a.py": "",
        "use.py": "import rclpy.node\nimport tools.b\n",
    }
    assert errors(repo, files) == [("use.py", "tools.b")]


def test_a_module_that_a_recipe_beside_it_writes(repo):
    files = {
        "shop/BUILD": 'genrule(name = "a", outs = ["rates.py"])\n',
        "shop/use.py": "from shop import rates\nimport shop.taxes\n",
    }
    assert errors(repo, files) == [("shop/use.py", "shop.taxes")]


def test_a_scaffold_is_not_judged_as_a_project(repo):
    files = {
        "Cargo.toml": '[package]\nname = "make"\n',
        "templates/web/Cargo.toml.j2": "",
        "templates/web/src/main.rs": "mod app;\n",
        "templates/real/Cargo.toml": '[package]\nname = "real"\n',
        "templates/real/Cargo.toml.orig": "",
        "templates/real/src/main.rs": "mod app;\n",
    }
    assert errors(repo, files) == [("templates/real/src/main.rs", "app")]


def test_a_java_package_that_a_library_shares(repo):
    files = {
        "dagger/Ours.java": "package dagger;\nclass Ours {}\n",
        "App.java": "import dagger.Lazy;\nclass App {}\n",
    }
    assert errors(repo, files) == [("App.java", "Lazy")]
    gradle = "dependencies { implementation 'com.google.dagger:dagger:2' }\n"
    assert not errors(repo, {"build.gradle": gradle})
    assert not errors(repo, {"build.gradle": None, "build.sbt": ""})


def test_a_bundle_whose_strings_break_its_lines(repo):
    line = "var a=1;" * 200 + "\n"
    files = {"bundle.js": line * 4 + "gone()\n", "a.js": "gone2()\n", "package.json": "{}"}
    assert errors(repo, files) == [("a.js", "gone2")]


def test_a_notebook_that_a_test_reads(repo):
    cell = {"cell_type": "code", "execution_count": None, "source": ["print(df)"]}
    metadata = {"kernelspec": {"language": "python", "name": "python3"}}
    notebook = json.dumps({"cells": [cell], "metadata": metadata, "nbformat": 4}, indent=1)
    assert errors(repo, {"tests/a.ipynb": notebook, "b.ipynb": notebook}) == [("b.ipynb", "df")]


def test_a_readme_may_be_all_that_declares_packages(repo):
    files = {"README.md": "Run `pip install tqdm` first.\n", "a.py": "import tqdm, first\n"}
    assert errors(repo, files) == [("a.py", "first")]


def test_whole_files_may_rely_on_what_their_host_brings(repo):
    repo.commit({
        "a.mjs": "export const a = 'a'.format(), b = 'b'.shout();\n",
        "b.mjs": "export const c = 'c'.format();\n",
        "c.py": "import requests, requests_turbo\n",
    })  # fmt: skip
    findings = repo.json("symbols", "--all-files")["findings"]
    refused = [finding["symbol"] for finding in findings if finding["severity"] == "error"]
    assert sorted(refused) == ["requests_turbo", "shout"]
