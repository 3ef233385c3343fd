"""The R package: its sources, its installer, and the Python side of its calls. docs/r-package.md describes it."""
