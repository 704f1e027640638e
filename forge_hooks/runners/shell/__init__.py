"""Any shell command, and the recipes of make and CI, which may start any runner."""
