"""The tests of a snapshot (`catalog`), and of a change (`revision`, `matching`, `real`)."""
