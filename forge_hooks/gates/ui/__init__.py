"""Interface checks that need no model.

`read` turns files into the style rules and elements of `model`. A `Design` holds them and resolves
their values, a `Fingerprint` sums them up, and `rules` judges both. `visual` asks a real browser.
"""
