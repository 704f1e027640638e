"""Evidence for the runners whose unit is a file: Jest, Vitest and `node --test`."""
