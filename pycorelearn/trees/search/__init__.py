"""Finding a node's best split on whole-number row counts, with CORElearn's answer at a fraction of its work."""
