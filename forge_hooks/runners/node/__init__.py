"""The `test` script of a `package.json`, and Jest, Vitest, Mocha, Bun and `node --test`."""
