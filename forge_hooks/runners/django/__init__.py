"""Django's runner."""
