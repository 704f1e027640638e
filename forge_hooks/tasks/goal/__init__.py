"""The goal loop: the `contract` in `loop.md`, the `rules` that work toward it, and its `spend`."""
