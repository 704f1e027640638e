"""Python, read with the standard library's own parser and resolved with the help of ty."""
