"""A manifest that is half written, or holds a value of the wrong type, never stops a query."""

import json
import random

import pytest

from forge_hooks import languages
from forge_hooks.languages.model.outline import Import
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.languages.rust.manifest import dependencies

ODD = [None, 1, True, "", "..", "/", "*", "a\0", [], [1], [{}], [[""]], {}, {"": 1}, {"path": 1}]
PACKAGE = {
    "name": "shop",
    "version": "1.0.0",
    "main": "dist/index.js",
    "exports": {".": {"import": "./dist/index.js"}, "./*": "./dist/*.js"},
    "imports": {"#cart": "./src/cart.ts"},
    "dependencies": {"shop": "^1.0.0", "near": "file:../near"},
}
TSCONFIG = {
    "extends": ["./tsconfig.json", "shop/base"],
    "compilerOptions": {"baseUrl": ".", "pathsFolder": ".", "paths": {"@/*": ["src/*"]}},
}
CARGO = {
    "package": {"name": "shop", "autotests": False},
    "lib": {"path": "src/lib.rs", "name": "shop"},
    "bin": [{"path": "src/tool.rs"}],
    "target": {"unix": {"dependencies": {"libc": "1"}}},
    "dependencies": {"serde": "1"},
}


def damaged(value, chance):
    """With one value, at any depth, replaced by an odd one or left out."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.25:
        return chance.choice(ODD)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = damaged(copy[key], chance)
    if chance.random() < 0.1:
        del copy[key]
    return copy


def as_toml(document):
    pairs = document.items() if isinstance(document, dict) else ()
    lines = (f"{json.dumps(k)} = {json.dumps(v, separators=(',', '='))}" for k, v in pairs)
    return "\n".join(lines)


def resolved(language, files, importer, modules):
    project = FileTree(files, lambda path: files[path].encode())
    items = (Import(module, "", "", 1) for module in modules)
    return {
        p
        for i in items
        for p, _ in getattr(languages, language.upper()).imports.resolve(i, importer, project)
    }


@pytest.mark.parametrize("seed", range(3))
def test_javascript(seed):
    chance, modules = (
        random.Random(seed),
        ["./cart", "shop", "shop/cart", "#cart", "@/cart", "near"],
    )
    for _ in range(100):
        files = {"src/index.ts": "", "src/cart.ts": ""}
        files["package.json"] = json.dumps(damaged(PACKAGE, chance))
        files["tsconfig.json"] = json.dumps(damaged(TSCONFIG, chance))
        assert "src/cart.ts" in resolved("javascript", files, "src/index.ts", modules)


@pytest.mark.parametrize("seed", range(3))
def test_rust(seed):
    chance, modules = random.Random(seed), ["crate::cart", "shop::cart", "super::x", "self::x"]
    for _ in range(100):
        files = dict.fromkeys(["src/lib.rs", "src/cart.rs", "src/tool.rs"], "")
        files["Cargo.toml"] = as_toml(damaged(CARGO, chance))
        assert "src/cart.rs" in resolved("rust", files, "src/cart.rs", modules)
        project = FileTree(files, lambda path, files=files: files[path].encode())
        assert "shop" not in dependencies(project, "Cargo.toml")


def test_go():
    chance, text = (
        random.Random(0),
        'module "a.b/shop" // c\nrequire (\n\tx.y/z v1\n)\nreplace ()\n',
    )
    for _ in range(300):
        at = chance.randrange(len(text))
        files = {
            "cart/cart.go": "",
            "go.mod": text[:at] + chance.choice('()"\n /') + text[at + 1 :],
        }
        assert resolved("go", files, "main.go", ["a.b/shop/cart", ""]) <= {"cart/cart.go"}
