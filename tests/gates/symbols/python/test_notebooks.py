import json

from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.languages.python.undefined.cells import Notebook

SHOP = {"shop/__init__.py": "", "shop/rates.py": "def lookup(): ...\n"}


def cell(text, **fields):
    return {"cell_type": "code", "source": text.splitlines(keepends=True)} | fields


def notebook(*cells, language="python"):
    cells = [cell(item) if isinstance(item, str) else item for item in cells]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": cells, "metadata": metadata}, indent=1)


def said(symbols):
    """Each finding without its place, which must be a line that holds the name."""
    lines = symbols()
    assert all(f.symbol.rpartition(".")[2] in f.source for f in symbols.findings)
    return [line.partition(" ")[2] for line in lines]


def test_invented_names_and_imports(repo, symbols):
    repo.commit(SHOP)
    as_one_string = cell("", source="total = 1\nprint(totl)\n")
    imports = "from shop.rates import lookup, lokup\nimport shop.gone\nimport unheard_of\n"
    repo.stage({"docs/a.ipynb": notebook(imports, "%matplotlib inline\nplot()", as_one_string)})
    assert said(symbols) == [
        "error missing-import lokup",
        "error missing-module shop.gone",
        "warning undeclared-package unheard_of",
        "error undefined-name plot",
        "error undefined-name totl",
    ]


def test_what_a_kernel_may_supply(repo, symbols):
    shown = cell("on_purpose", outputs=[{"output_type": "error"}])
    honest = [
        notebook("print(later)", "later = 1", "display(In, _3)", "await later", shown),
        notebook(
            "files = !ls\n%time took = 1", "%%capture out\ninner = 1", "files, took, out, inner"
        ),
        notebook("cd /data", "ls", "len?", cell("prose(here)", cell_type="markdown")),
        notebook("%run helpers.py", "helper()"),
        notebook("from math import *", "tau"),
        notebook("%pip install extra\nimport extra"),
        notebook("try:\n    maybe\nexcept NameError:\n    pass"),
        notebook("plot(x)", language="R"),
        "{ damaged",
    ]
    repo.stage({f"{number}.ipynb": text for number, text in enumerate(honest)})
    assert symbols() == []


def test_a_deleted_cell_and_a_cell_that_has_run(repo, symbols):
    repo.commit({"a.ipynb": notebook("print(rate, old)", "rate = 1")})
    ran = cell("print(hidden)", execution_count=2)
    repo.stage({"a.ipynb": notebook("print(rate, old)", ran)})
    assert said(symbols) == ["error undefined-name rate", "warning undefined-name hidden"]


PIECES = ["x", " = ", "\n", "\r", "%", "!", "?", "(", ")", '"""', "\\", " ", "\0", "\x0c", "\ud800"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=4))
def test_every_line_of_code_has_a_row(texts):
    content = notebook(*texts)
    read = Notebook("a.ipynb", content.encode())
    for statement in read.source.tree.body:
        assert 1 <= read.row_of(statement.end_lineno) <= content.count("\n") + 1
