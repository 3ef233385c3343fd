"""A whole R script, run on the real CORElearn and on ours."""
