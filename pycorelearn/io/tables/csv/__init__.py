"""Delimited text, as R, pandas and spreadsheets save it."""
