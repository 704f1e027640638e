"""One module for each lens, with a `run` that turns a `Subject` into an `Opinion`."""
