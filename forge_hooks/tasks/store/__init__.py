"""The files that tasks live in: how they are read, and edits that happen whole or not at all."""
