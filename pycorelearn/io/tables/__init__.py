"""Table files as DataFrames."""
