"""The compiled split search for estimators that score a table of class counts. It works on ranks, not on values."""
