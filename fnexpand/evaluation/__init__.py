"""The benchmark suites and their metrics."""
