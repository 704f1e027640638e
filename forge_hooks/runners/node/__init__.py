"""The `test` script of a `package.json`, and Jest, Vitest, Mocha, Bun and `node --test`."""

import os

RECORDER = os.path.join(os.path.dirname(__file__), "preload", "recorder.js")
