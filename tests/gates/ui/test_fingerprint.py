import pytest

from forge_hooks.core.errors import BadInput
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.fingerprint import Fingerprint
from forge_hooks.gates.ui.read import read


def fingerprint(files):
    return Fingerprint.of(Design(read(path, text.encode()) for path, text in files.items()))


CSS = ".a { color: #fff; padding: 16px; border-radius: 8px; font-size: 14px; font-weight: 700 }"
CLASSES = "text-white p-4 rounded-lg text-sm font-bold"


@pytest.mark.parametrize(
    "files",
    [
        {"a.css": ".a { COLOR: White; padding: 1rem; border-radius: .5rem; font: bold 14px icon}"},
        {"a.css": CSS.replace("#fff", "var(--x)"), "z.css": "html{--x:var(--y);--y:hsl(0 0 100)}"},
        {"a.css": f"main {{ @media (width > 1px) {{ & {CSS} }} }}".replace("16px", "calc(2*8px)")},
        {"a.css": f".a {{ @apply {CLASSES}; }}"},
        {"a.scss": f"// it's nested\n$x: 1;\nmain {{ {CSS} }}"},
        {"a.html": f"<style>{CSS}</style>"},
        {"a.html": f'<p style="{CSS[4:-1]}">'},
        {"a.vue": f"<template><p :class='a > b'/></template><style scoped>{CSS}</style>"},
        {"a.svelte": f'<p on:click={{() => a > 1}} class="{CLASSES}">x</p>'},
        {"a.tsx": f'const a = <p className={{cn("{CLASSES}", more)}}>R & D</p>'},
        {"a.jsx": "<p style={{color: '#FFF', padding: 16, borderRadius: 8, fontSize: 14,"
                  " fontWeight: 700}} />"},
    ],
)  # fmt: skip
def test_one_design_gives_the_same_bytes_however_it_is_written(files):
    expected = fingerprint({"a.css": CSS})
    assert expected.size == 5
    assert fingerprint(files).to_bytes() == expected.to_bytes()
    assert fingerprint(dict(reversed(files.items()))).to_bytes() == expected.to_bytes()


@pytest.mark.parametrize(
    "css",
    [
        ":root { --a: #111 } @media (prefers-color-scheme: dark) { :root { --a: #eee } }",
        ":root { --a: #111 } html[data-theme='dark'] { --a: #eee }",
        "p { color: #111; .dark & { color: #eee } }",
        "p { color: light-dark(#111, #eee) }",
    ],
)
def test_a_dark_scheme_has_its_own_palette(css):
    found = fingerprint({"a.css": css}).document()
    assert (found["palette"], found["darkPalette"]) == (["#111111"], ["#eeeeee"])


def test_tailwind_follows_the_projects_theme_and_version():
    page = {"a.html": '<p class="text-blue-500 bg-brand">'}
    config = "export default {theme: {extend: {colors: {brand: {DEFAULT: '#123456'}}}}}"
    theme = '@import "tailwindcss"; @theme { --color-brand: #654321 }'
    old, new = (page | more for more in ({"tailwind.config.js": config}, {"a.css": theme}))
    assert fingerprint(old).document()["palette"] == ["#123456", "#3b82f6"]
    assert fingerprint(new).document()["palette"] == ["#2b7fff", "#654321"]


def test_variables_that_loop_or_explode_are_unknown():
    doubling = "".join(f"--v{n}: {f'var(--v{n + 1}) ' * 9};" for n in range(11))
    css = f":root {{ --a: var(--a); {doubling} --v11: x }} p {{ color: var(--a); top: var(--v0) }}"
    assert fingerprint({"a.css": css}).size == 0


def test_a_saved_reference_reads_back():
    saved = fingerprint({"a.css": CSS + "b {font-family: Lora, serif; box-shadow: 0 1px red}"})
    assert Fingerprint.parse(saved.to_bytes()).to_bytes() == saved.to_bytes()


@pytest.mark.parametrize(
    "content",
    [b"{", b'{"version": 2}', b'{"version": 1, "palette": ["x"]}', b'{"version": 1, "radii": 4}'],
)
def test_a_damaged_reference_is_named(content):
    with pytest.raises(BadInput, match=r"design\.json"):
        Fingerprint.parse(content)


def test_the_system_fonts_of_two_kinds_are_listed_apart():
    css = "a { font-family: system-ui } b { font-family: monospace } i { font-family: Lora, serif }"
    listing = "\n".join(fingerprint({"a.css": css}).listing())
    assert "lora, system-ui (monospace), system-ui\n" in listing
