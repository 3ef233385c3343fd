"""Scoring attributes and choosing a split on any set of rows, by any estimator, for classes or a numeric target."""
