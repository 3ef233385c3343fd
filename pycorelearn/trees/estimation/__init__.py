"""Scoring attributes and choosing splits on any set of rows, by any classification estimator and with every option."""
