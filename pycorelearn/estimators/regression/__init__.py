"""Estimators for a numeric target."""
