"""What a test is, in any language.

A `Module` holds `Function`s, the `Body` of each holds `Assertion`s, and those are made of `Atoms`.
"""
