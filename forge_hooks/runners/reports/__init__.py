"""One reader for each format in which runners report. Each gives a `Report`, or None for none."""
