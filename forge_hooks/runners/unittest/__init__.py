"""unittest."""
