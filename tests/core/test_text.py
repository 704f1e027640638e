from forge_hooks.core.text import is_bundle


def test_a_bundle_is_mostly_long_lines():
    line = b"a=b(c);" * 200 + b"\n"
    assert is_bundle(b"// licence\n" + line * 2)
    assert not is_bundle(b"const image = '" + b"A" * 9000 + b"'\nshow(image)\n")
    assert not is_bundle(b"show(image)\n" * 300 + line * 2)
    assert not is_bundle(None)
