"""A folder for PYTHONPATH, from which Python loads `sitecustomize` as it starts."""
