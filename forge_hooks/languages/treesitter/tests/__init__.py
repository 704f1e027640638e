"""The readers of Go, Java, JavaScript and Rust, each with `read(path, content)`.

Their grammars differ little, so they share most of the work: `nodes` hides the differences,
`claims` and `matchers` weigh an assertion, and `walker` follows a function from top to bottom.
A language's own module finds its tests, and says which calls assert, fail and skip.
"""
