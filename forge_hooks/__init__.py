"""Verification gates for code that agents write."""

__version__ = "0.2.0"
