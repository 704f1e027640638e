"""A suite depends on another project of its monorepo only if something in reach names it."""

import pytest

from forge_hooks.core.snapshot import WorkTree
from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.reach import unreachable

MONOREPO = {
    "api/go.mod": "module example.org/server\n",
    "api/a_test.go": 'package a\nconst url = "/web/index"\n',
    "web/package.json": '{"name": "@shop/front"}',
    "libs/tax/go.mod": "module example.org/levy\n",
    "README.md": "See ../web and libs/tax.",
}


@pytest.mark.parametrize(
    ("more", "apart"),
    [
        ({}, ["libs/tax", "web"]),
        ({"api/a.go": 'import "example.org/levy/rates"'}, ["web"]),
        ({"api/a.go": 'os.ReadFile("../web/schema.json")'}, ["libs/tax"]),
        ({"api/a.go": 'filepath.Join(top, "web", "schema.json")'}, ["libs/tax"]),
        ({"api/run.sh": "cat $TOP/libs/tax/x", "libs/tax/x": "npm ls @shop/front"}, []),
        ({"api/a.go": 'filepath.Walk("..", visit)'}, []),
        ({"api/inner/a.go": 'filepath.Walk("..", visit)'}, ["libs/tax", "web"]),
        ({"api/inner/a.go": 'filepath.Walk(filepath.Join("..", ".."), visit)'}, []),
        ({"shared/a.go": 'os.Open("../web/x")'}, ["libs/tax"]),
    ],
)
def test_what_a_suite_cannot_reach(repo, more, apart):
    tree = WorkTree(repo.write(MONOREPO | more).open())
    assert unreachable(Layout(tree, tree.entries, lambda _: False), Suite("go", "api")) == apart
